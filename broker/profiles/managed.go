// Package profiles starts and stops the browsers of managed profiles. Each runs under a keeper, a small
// process of ours that holds the browser's debugging pipe, so that the browser outlives the broker.
package profiles

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
	"tabwarden/extension"
	"tabwarden/native"
)

// stopTimeout is longer than closeTimeout, after which the keeper kills the browser.
const stopTimeout = 30 * time.Second

// Managed runs the managed profiles of one home. What runs is on disk, so a new Managed takes over
// the browsers of an earlier one. It is safe for concurrent use.
type Managed struct {
	home   home.Home
	config func() home.Config
	// turns holds a *sync.Mutex per profile, under which it is started, stopped or removed.
	turns sync.Map
}

// NewManaged returns the managed profiles of a home. config is asked at every start.
func NewManaged(h home.Home, config func() home.Config) *Managed {
	return &Managed{home: h, config: config}
}

// Start launches the profile's browser, unless it runs. The extension then dials in with the token.
func (m *Managed) Start(ctx context.Context, id, launchToken string) error {
	return m.inTurn(id, func(f folder) error {
		if f.stopRequested() {
			if err := f.awaitExit(ctx); err != nil {
				return err
			}
		}
		if f.running() {
			return nil
		}
		keeper, err := m.prepare(f)
		if err != nil {
			return err
		}
		keeper.Dir = filepath.VolumeName(string(m.home)) + string(filepath.Separator) // Windows cannot delete a folder that a process stands in.
		keeper.Env = append(os.Environ(), home.EnvHome+"="+string(m.home), native.EnvLaunchToken+"="+launchToken)
		return startKeeper(ctx, keeper)
	})
}

// Stop closes the profile's browser as a person would, so that it saves its cookies, and waits for it.
func (m *Managed) Stop(ctx context.Context, id string) error {
	return m.inTurn(id, func(f folder) error {
		if !f.running() {
			return nil
		}
		if err := f.requestStop(); err != nil {
			return model.Fail(model.ProfileOperationFailed, "The browser could not be told to close: %v. Close its windows.", err)
		}
		return f.awaitExit(ctx)
	})
}

// StopAll stops every managed browser of the home. It needs no broker.
func (m *Managed) StopAll(ctx context.Context) error {
	entries, err := os.ReadDir(m.home.Path("profiles"))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	var stops errgroup.Group
	for _, entry := range entries {
		stops.Go(func() error { return m.Stop(ctx, entry.Name()) })
	}
	return errors.Join(err, stops.Wait())
}

// Running reports whether the profile's browser runs, whether or not it is connected.
func (m *Managed) Running(id string) bool {
	f, err := folderOf(m.home, id)
	return err == nil && f.running()
}

// Remove deletes all that a stopped profile has stored, its logins included.
func (m *Managed) Remove(id string) error {
	return m.inTurn(id, func(f folder) error {
		if f.running() {
			return model.Fail(model.ProfileInUse, "The profile's browser is running. Stop it first.")
		}
		if err := f.remove(); err != nil {
			return model.Fail(model.ProfileOperationFailed, "The profile's data could not be deleted: %v. Close what uses it and try again.", err)
		}
		return nil
	})
}

func (m *Managed) inTurn(id string, do func(folder) error) error {
	f, err := folderOf(m.home, id)
	if err != nil {
		return err
	}
	turn, _ := m.turns.LoadOrStore(id, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	return do(f)
}

// prepare puts in place all that the browser needs, and returns the command of its keeper.
func (m *Managed) prepare(f folder) (*exec.Cmd, error) {
	launch, err := planLaunch(m.config(), f.dataDir())
	if err != nil {
		return nil, err
	}
	extensionDir, installErr := extension.Install(m.home)
	program, programErr := native.Program()
	if err := errors.Join(installErr, programErr, f.prepare(launch.headless), native.RegisterIn(m.home, f.dataDir())); err != nil {
		return nil, model.Fail(model.ProfileStartFailed, "The profile could not be prepared: %v. Check that the disk has room and that %s is yours to write.", err, m.home)
	}
	return exec.Command(program, append([]string{keeperFlag, string(f), extensionDir}, launch.command...)...), nil
}

// startKeeper waits for the keeper's report, which comes once the extension is loaded or cannot be.
func startKeeper(ctx context.Context, keeper *exec.Cmd) error {
	reports, reporter, err := os.Pipe()
	if err != nil {
		return err
	}
	keeper.Stdout = reporter
	err = process.StartDetached(keeper)
	reporter.Close()
	if err != nil {
		reports.Close()
		return model.Fail(model.ProfileStartFailed, "%s could not be started: %v. Install Tabwarden again.", keeper.Path, err)
	}

	launched := make(chan error, 1)
	go func() {
		var r report
		switch {
		case json.NewDecoder(reports).Decode(&r) != nil:
			launched <- model.Fail(model.ProfileStartFailed, "The browser's keeper ended without a word. Try again, and then run tabwarden doctor.")
		case r.Problem != nil:
			launched <- r.Problem
		default:
			launched <- nil
		}
		reports.Close()
		_ = keeper.Wait() // Only so that it leaves no zombie.
	}()
	select {
	case err := <-launched:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
