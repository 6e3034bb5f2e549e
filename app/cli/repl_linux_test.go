package cli_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/creack/pty"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
)

// terminal is a REPL on a pseudo-terminal.
type terminal struct {
	t *testing.T
	*os.File
}

func openREPL(t *testing.T, app *apptest.App) terminal {
	cmd := app.Command(browsertest.Context(t), "repl")
	cmd.Env = append(cmd.Env, "TERM=xterm")
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 120})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		file.Close()
		_ = cmd.Wait()
	})
	return terminal{t, file}
}

// typeAndSee types, and reads until each of the texts has appeared in turn.
func (term terminal) typeAndSee(keys string, texts ...string) {
	term.t.Helper()
	_, _ = io.WriteString(term, keys)
	for _, text := range texts {
		for screen, next := "", make([]byte, 1); !strings.HasSuffix(screen, text); screen += string(next) {
			if _, err := term.Read(next); err != nil {
				term.t.Fatalf("after %q, %q never appeared in %q", keys, text, screen)
			}
		}
	}
}

func TestTheREPLOnATerminal(t *testing.T) {
	t.Parallel()
	const prompt, up, interrupt = "tabwarden> ", "\x1b[A", "\x03"
	app := apptest.New(t, apptest.Options{})
	first := openREPL(t, app)
	first.typeAndSee("", prompt)
	first.typeAndSee("tabs\r", "This session has no tabs", prompt)
	first.typeAndSee("user ask --text 'a secret'\r", "pending r", "Working... 1 s")
	first.typeAndSee(interrupt, "INTERRUPTED", prompt)
	first.typeAndSee(up, "a secret")
	first.typeAndSee(interrupt, "^C", prompt)
	first.typeAndSee("use 7\r", "t7> ")

	second := openREPL(t, app)
	second.typeAndSee("", prompt)
	second.typeAndSee(up+"\r", "This session has no tabs")
	if history, _ := os.ReadFile(app.Home.Path("repl-history")); strings.Contains(string(history), "secret") {
		t.Errorf("typed text reached the disk: %q", history)
	}
}
