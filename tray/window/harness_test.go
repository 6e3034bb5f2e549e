package window

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"tabwarden/app/daemon"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/tray/desktop"
	"tabwarden/tray/kit"
)

// desk is the views on Fyne's test driver, in front of a real broker. The test's goroutine is the
// interface's thread: posted work runs while the test waits.
type desk struct {
	t      testing.TB
	ui     *UI
	home   home.Home
	user   string
	broker *client.Client
	posted chan func()

	clipboard string
	// chosen is what the person picks in any file dialog.
	chosen string
}

func (d *desk) Post(work func())                                       { d.posted <- work }
func (d *desk) Choose(context.Context, desktop.Dialog) (string, error) { return d.chosen, nil }
func (d *desk) Copy(text string)                                       { d.clipboard = text }
func (d *desk) ShowWindow(w fyne.Window)                               { w.Show() }
func (d *desk) WindowClosed()                                          {}
func (d *desk) ShowPopup(w fyne.Window)                                { w.Show() }
func (d *desk) PlacePopup(fyne.Window)                                 {}

// newDesk shows only the states that the test gives it.
func newDesk(t testing.TB) *desk {
	d := &desk{t: t, user: t.TempDir(), posted: make(chan func(), 4096)}
	cache, _ := os.UserCacheDir()
	t.Setenv("XDG_CACHE_HOME", cache) // keeps the index of the system's fonts
	t.Setenv("HOME", d.user)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")                  // no test reaches a real credential store
	t.Setenv("TABWARDEN_BROWSER", filepath.Join(d.user, "no-browser")) // the views need none
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "HERMES_HOME"} {
		t.Setenv(name, "")
	}
	d.home = home.Home(filepath.Join(d.user, "tabwarden"))
	running, err := daemon.Start(daemon.Options{Home: d.home, Tray: true})
	must(t, err)
	t.Cleanup(func() { running.Close() })
	broker, err := client.Connect(t.Context(), d.home)
	must(t, err)
	d.broker = broker.WithToken(running.PersonToken())
	do(d, control.SetConfig, home.Config{Language: "en", Theme: "light"})
	d.ui = New(t.Context(), test.NewTempApp(t), d, d.home, d.broker, d.state())
	return d
}

// newLiveDesk follows the broker's state.
func newLiveDesk(t testing.TB, view View) *desk {
	d := newDesk(t)
	go func() { _ = d.broker.Watch(t.Context(), d.ui.Update) }()
	d.open(view)
	return d
}

func (d *desk) open(view View) {
	d.ui.Open(view)
	d.flush()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func do[In, Out any](d *desk, operation control.Op[In, Out], in In) Out {
	d.t.Helper()
	out, err := client.Do(d.t.Context(), d.broker, operation, in)
	must(d.t, err)
	return out
}

func (d *desk) state() control.State { return do(d, control.Status, control.None{}) }

func (d *desk) show(state control.State) {
	d.ui.Update(state)
	d.flush()
}

func (d *desk) flush() {
	for len(d.posted) > 0 {
		(<-d.posted)()
	}
}

func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	deadline := time.After(30 * time.Second)
	for d.flush(); !holds(); d.flush() {
		select {
		case work := <-d.posted:
			work()
		case <-time.After(20 * time.Millisecond):
		case <-deadline:
			d.t.Fatalf("waited in vain for %s; the screen says:\n%s", what, d.text())
		}
	}
}

// front is what the person would use: the pop-up, else a dialog, else the window.
func (d *desk) front() kit.Object {
	if d.ui.popup.window != nil {
		return d.ui.popup.window.Content()
	}
	if dialog := d.ui.window.Canvas().Overlays().Top(); dialog != nil {
		return dialog
	}
	return d.ui.window.Content()
}

func visible[T any](object kit.Object) (found []T) {
	if object == nil || !object.Visible() {
		return nil
	}
	if match, ok := object.(T); ok {
		found = append(found, match)
	}
	var children []kit.Object
	switch parent := object.(type) {
	case *fyne.Container:
		children = parent.Objects
	case fyne.Widget:
		children = test.WidgetRenderer(parent).Objects()
	}
	for _, child := range children {
		found = append(found, visible[T](child)...)
	}
	return found
}

func (d *desk) text() string {
	var lines []string
	for _, text := range visible[*kit.Text](d.front()) {
		lines = append(lines, text.Content)
	}
	return strings.Join(lines, "\n")
}

func (d *desk) see(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		d.until(text, func() bool { return strings.Contains(d.text(), text) })
	}
}

func (d *desk) button(label string) *kit.Button {
	buttons := visible[*kit.Button](d.front())
	if i := slices.IndexFunc(buttons, func(b *kit.Button) bool { return b.Label == label }); i >= 0 {
		return buttons[i]
	}
	return nil
}

// press taps each button in turn, as soon as it can be pressed.
func (d *desk) press(labels ...string) {
	d.t.Helper()
	for _, label := range labels {
		d.until("the button "+label, func() bool { return d.button(label) != nil && !d.button(label).Disabled() })
		test.Tap(d.button(label))
	}
}

// pick chooses from the first More menu.
func (d *desk) pick(label string) {
	d.t.Helper()
	d.press("More")
	for _, line := range visible[fyne.Tappable](d.front())[1:] {
		for _, text := range visible[*canvas.Text](line.(kit.Object)) {
			if text.Text == label && len(visible[fyne.Tappable](line.(kit.Object))) == 1 {
				test.Tap(line)
				return
			}
		}
	}
	d.t.Fatalf("the menu has no %q", label)
}

func (d *desk) fill(values ...string) {
	for i, value := range values {
		visible[*kit.Entry](d.front())[i].SetText(value)
	}
}
