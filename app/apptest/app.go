// Package apptest runs the real tabwarden executable for end-to-end tests: in a throwaway home,
// with real Chromium, driven by real MCP clients.
package apptest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
)

// Options set up an App. The zero value has headless browsers.
type Options struct {
	// Headed gives it an Xvfb of its own.
	Headed bool
	// Env are more variables, as NAME=value.
	Env []string
}

// App is one person's Tabwarden. Nothing runs until a command, an agent or Client starts the broker.
type App struct {
	// Program is the executable.
	Program string
	// Dir is the person's HOME and every command's working folder. Home lies inside it.
	Dir  string
	Home home.Home
	// Env is the whole environment of every process.
	Env []string
	// Display is the X display of a headed App.
	Display string

	stopDisplay func()
}

// New returns an App that is closed with the test.
func New(t testing.TB, options Options) *App {
	t.Helper()
	a, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(a.logs())
		}
		a.Close()
	})
	return a
}

// Start is New for a TestMain, which must call Close.
func Start(options Options) (*App, error) {
	program, err := Binary()
	if err != nil {
		return nil, err
	}
	// The path is short because Chromium keeps a socket in TMPDIR.
	dir, err := os.MkdirTemp("", "tw")
	if err != nil {
		return nil, err
	}
	a := &App{Program: program, Dir: dir, Home: home.Home(filepath.Join(dir, "home")), stopDisplay: func() {}}
	a.Env = []string{
		"PATH=" + filepath.Dir(program) + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + dir, "TMPDIR=" + dir, "LANG=C.UTF-8",
		home.EnvHome + "=" + string(a.Home),
		"TABWARDEN_BROWSER=" + browsertest.Executable(),
		"TABWARDEN_BROWSER_ARGS=" + browsertest.BrowserArgs(),
		// No test reaches the credential store of whoever runs it.
		"DBUS_SESSION_BUS_ADDRESS=disabled:",
	}
	if options.Headed {
		if a.Display, a.stopDisplay, err = browsertest.StartXvfb(); err != nil {
			return nil, errors.Join(err, os.RemoveAll(dir))
		}
		a.Env = append(a.Env, "DISPLAY="+a.Display)
	}
	a.Env = append(a.Env, options.Env...)
	return a, nil
}

// Close ends every process of the App and removes its files.
func (a *App) Close() {
	a.killAll()
	a.stopDisplay()
	_ = os.RemoveAll(a.Dir)
}

func (a *App) logs() string {
	var all strings.Builder
	files, _ := filepath.Glob(a.Home.Path("logs", "*.log"))
	for _, file := range files {
		if text, _ := os.ReadFile(file); len(text) > 0 {
			fmt.Fprintf(&all, "\n%s ends:\n%s", file, text[max(0, len(text)-4000):])
		}
	}
	return all.String()
}

// Command returns a tabwarden command that has not started yet.
func (a *App) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, a.Program, args...)
	cmd.Dir, cmd.Env = a.Dir, slices.Clone(a.Env)
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Try runs a tabwarden command that may fail.
func (a *App) Try(t testing.TB, args ...string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := a.Command(browsertest.Context(t), args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs a tabwarden command that must succeed, and returns what it printed.
func (a *App) Run(t testing.TB, args ...string) string {
	t.Helper()
	result := a.Try(t, args...)
	if result.Code != 0 {
		t.Fatalf("tabwarden %q exited with %d: %s", args, result.Code, cmp.Or(result.Stderr, result.Stdout))
	}
	return result.Stdout
}

// Client connects to the broker, which it starts if none runs. It does not survive a restart.
func (a *App) Client(t testing.TB) *client.Client {
	t.Helper()
	c, err := client.Connect(browsertest.Context(t), a.Home)
	if err != nil {
		a.Run(t, "start")
		if c, err = client.Connect(browsertest.Context(t), a.Home); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(c.Close)
	return c
}

// Do runs an operation of the control API that must succeed.
func Do[In, Out any](t testing.TB, a *App, op control.Op[In, Out], in In) Out {
	t.Helper()
	broker := a.Client(t)
	defer broker.Close()
	out, err := client.Do(browsertest.Context(t), broker, op, in)
	if err != nil {
		t.Fatalf("%s: %v", op, err)
	}
	return out
}

// State returns what the person sees now.
func (a *App) State(t testing.TB) control.State {
	t.Helper()
	return Do(t, a, control.Status, control.None{})
}

// Await returns the first state of which holds is true.
func (a *App) Await(t testing.TB, what string, holds func(control.State) bool) (state control.State) {
	t.Helper()
	browsertest.Eventually(t, what, func() bool {
		state = a.State(t)
		return holds(state)
	})
	return state
}

// Confirmation waits until the person is asked something, and returns the first question.
func (a *App) Confirmation(t testing.TB) control.Confirmation {
	t.Helper()
	return a.Await(t, "the person is asked", func(s control.State) bool { return len(s.Confirmations) > 0 }).Confirmations[0]
}
