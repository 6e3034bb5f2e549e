// Package installer holds the MSI's source and the steps that the MSI runs.
package installer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"tabwarden/broker/client"
	"tabwarden/broker/home"
	"tabwarden/broker/process"
	"tabwarden/broker/profiles"
	"tabwarden/extension"
	"tabwarden/installer/autostart"
	"tabwarden/installer/mcpconfig"
	"tabwarden/installer/skill"
	"tabwarden/native"
)

// setupFlag and the names of the steps never change: a new MSI has the old version run its stop step.
const setupFlag = "--setup"

// stepTimeout bounds the wait for the broker or the browsers, so that the installer never hangs.
const stepTimeout = time.Minute

var steps = map[string]func(context.Context, home.Home) error{
	"install":   finishInstall,
	"open":      func(_ context.Context, h home.Home) error { return startTray(h) },
	"stop":      stop,
	"upgrade":   finishUpgrade,
	"uninstall": uninstall,
}

// IsSetupLaunch reports whether the MSI started this program.
func IsSetupLaunch(args []string) bool { return len(args) == 2 && args[0] == setupFlag }

// RunSetup runs the step that args name. The MSI shows no output, so a failure is also left in
// logs/setup.log, in place of the one before.
func RunSetup(args []string) error {
	step, known := steps[args[1]]
	if !known {
		return fmt.Errorf("there is no setup step %q", args[1])
	}
	h, err := home.Find()
	if err != nil {
		return err
	}
	if err := h.Create(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
	defer cancel()
	if err := step(ctx, h); err != nil {
		report := fmt.Appendf(nil, "%s %s: %v\n", time.Now().Format(time.RFC3339), args[1], err)
		return errors.Join(err, os.MkdirAll(h.Path("logs"), 0o700), home.WriteFile(h.Path("logs", "setup.log"), report, 0o600))
	}
	return nil
}

func finishInstall(_ context.Context, h home.Home) error {
	return errors.Join(reachBrowsers(h), autostart.Set(h, true), h.ReleaseStart())
}

// stop makes way for an upgrade, a repair or an uninstall. Agents and browsers keep running.
func stop(ctx context.Context, h home.Home) error {
	// First, so that neither an agent nor a browser starts one of our programs while they are replaced.
	err := native.Unregister(h)
	if h.Hold() != home.HoldQuit {
		err = errors.Join(err, h.HoldStart(home.HoldUpgrade))
	}
	_, quitErr := client.Quit(ctx, h, false)
	return errors.Join(err, quitErr, freeProgram(process.Console), freeProgram(process.Tray))
}

// finishUpgrade leaves the person's choices alone: start at login, and having quit.
func finishUpgrade(_ context.Context, h home.Home) error {
	err := reachBrowsers(h)
	if h.Hold() == home.HoldQuit {
		return err
	}
	return errors.Join(err, h.ReleaseStart(), startTray(h, "--background"))
}

// uninstall follows stop. It leaves the home as it is.
func uninstall(ctx context.Context, h home.Home) error {
	return errors.Join(autostart.Set(h, false), disconnectClients(), closeManagedBrowsers(ctx, h))
}

func disconnectClients() error {
	console, _ := process.Sibling(process.Console) // Entries for a missing program go in any case.
	var failures []error
	for _, program := range mcpconfig.Clients() {
		changes, err := program.RemoveFor(console)
		if err == nil && len(changes) > 0 {
			_, err = skill.Remove(program)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func reachBrowsers(h home.Home) error {
	_, err := extension.Install(h)
	return errors.Join(err, native.Register(h))
}

func startTray(h home.Home, args ...string) error {
	tray, err := process.Sibling(process.Tray)
	if err != nil {
		return err
	}
	cmd := exec.Command(tray, args...)
	cmd.Dir = string(h)
	return process.StartDetached(cmd)
}

func closeManagedBrowsers(ctx context.Context, h home.Home) error {
	managed := profiles.NewManaged(h, nil) // Only starting a browser needs the settings.
	folders, _ := os.ReadDir(h.Path("profiles"))
	var failures []error
	for _, folder := range folders {
		if managed.Running(folder.Name()) {
			failures = append(failures, managed.Stop(ctx, folder.Name()))
		}
	}
	return errors.Join(failures...)
}
