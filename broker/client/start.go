package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
)

const (
	startTimeout = 30 * time.Second
	pollInterval = 10 * time.Millisecond
)

// ConnectOrStart connects to the home's broker, and starts it first if none runs: the tray app
// where there is one and a display, else "program serve". program is the tabwarden executable, as
// a path or a name on PATH. Any number of processes may call it at once; one broker starts.
//
// It starts nothing during an upgrade, or after the person chose Quit in the tray.
func ConnectOrStart(ctx context.Context, h home.Home, program string) (*Client, error) {
	if c, err := Connect(ctx, h); err == nil {
		return c, nil
	}
	if err := h.StartHeld(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout,
		model.Fail(model.BrokerNotReady, "Tabwarden did not start answering within %v. Run tabwarden doctor.", startTimeout))
	defer cancel()
	if err := errors.Join(h.Create(), os.MkdirAll(h.Path("logs"), 0o700)); err != nil {
		return nil, startFailed(err.Error())
	}
	turn := flock.New(h.Path("start.lock"))
	if _, err := turn.TryLockContext(ctx, pollInterval); err != nil {
		return nil, cmp.Or(context.Cause(ctx), startFailed(err.Error()))
	}
	defer turn.Close()
	return startAndConnect(ctx, h, launchers(program))
}

// startAndConnect tries each command in turn until a broker answers, whoever started it.
func startAndConnect(ctx context.Context, h home.Home, commands []*exec.Cmd) (*Client, error) {
	var ended <-chan error
	var failure error
	for {
		if c, err := Connect(ctx, h); err == nil {
			return c, nil
		}
		if ended == nil && !Locked(h) {
			if len(commands) == 0 {
				return nil, failure
			}
			ended, commands = launch(h, commands[0]), commands[1:]
		}
		select {
		case failure = <-ended:
			ended = nil
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func launchers(program string) []*exec.Cmd {
	serve := exec.Command(program, "serve")
	if !process.HasDisplay() {
		return []*exec.Cmd{serve}
	}
	for _, candidate := range []string{filepath.Join(filepath.Dir(serve.Path), process.Tray), process.Tray} {
		if tray, err := exec.LookPath(candidate); err == nil {
			return []*exec.Cmd{exec.Command(tray, "--background"), serve}
		}
	}
	return []*exec.Cmd{serve}
}

// launch starts a broker. The channel says why it ended, in the broker's own words if it left any.
func launch(h home.Home, cmd *exec.Cmd) <-chan error {
	ended := make(chan error, 1)
	log, err := os.Create(h.StartLog())
	if err == nil {
		defer log.Close()
		// Not the caller's folder, which Windows could not delete while the broker runs.
		cmd.Dir, cmd.Stderr = string(h), log
		cmd.Env = append(os.Environ(), home.EnvHome+"="+string(h))
		cmd.Path, err = filepath.Abs(cmd.Path)
	}
	if err == nil {
		err = process.StartDetached(cmd)
	}
	if err != nil {
		ended <- startFailed(err.Error())
		return ended
	}
	go func() {
		_ = cmd.Wait()
		said, _ := os.ReadFile(log.Name())
		said = bytes.TrimSpace(said[:min(len(said), 2000)])
		ended <- startFailed(cmp.Or(string(said), cmd.ProcessState.String()))
	}()
	return ended
}

func startFailed(reason string) error {
	return model.Fail(model.BrokerNotRunning, "Tabwarden could not start (%s). Run tabwarden doctor for the fix.", reason)
}

// Locked reports whether a broker holds the home, as it does from before it answers until it has ended.
func Locked(h home.Home) bool {
	lock := flock.New(h.BrokerLock(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Quit stops the home's broker, and with browsers its managed browsers. It returns once that broker
// has let go of the home, and reports whether there was one to stop.
func Quit(ctx context.Context, h home.Home, browsers bool) (bool, error) {
	var c *Client
	// A broker that is starting holds the home before it can be asked anything.
	if err := await(ctx, func() bool { c, _ = Connect(ctx, h); return c != nil || !Locked(h) }); c == nil {
		return false, err
	}
	defer c.Close()
	if _, err := Do(ctx, c, control.Quit, control.QuitRequest{Browsers: browsers}); err != nil && !errors.Is(err, ErrCutOff) {
		return true, err
	}
	return true, await(ctx, func() bool {
		// An agent's next call may already have started a successor.
		now, err := h.ReadRuntime()
		return !Locked(h) || err == nil && now.InstanceRef != c.runtime.InstanceRef
	})
}

func await(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
