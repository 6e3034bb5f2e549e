package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/extension"
)

// The titles of the app's windows.
const (
	mainTitle  = "Tabwarden"
	popupTitle = "Tabwarden needs you"
)

var installFolder string

func TestMain(m *testing.M) {
	m.Run()
	os.RemoveAll(installFolder)
}

// install puts both executables side by side, as the installer does.
var install = sync.OnceValue(func() (err error) {
	if installFolder, err = os.MkdirTemp("", "tabwarden"); err != nil {
		return err
	}
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", installFolder, ".", "../tabwarden").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
})

// desk is a person's desktop: an X server with a window manager and a tray, used through the mouse
// and keyboard. Every process on it ends with the test.
type desk struct {
	*apptest.App
	t testing.TB
}

func newDesk(t testing.TB, env ...string) *desk {
	must(t, install())
	cache, err := os.UserCacheDir()
	must(t, err)
	// The shared cache spares each window the indexing of the system's fonts.
	d := &desk{apptest.New(t, apptest.Options{Headed: true, Env: append(env, "XDG_CACHE_HOME="+cache, "FYNE_SCALE=1")}), t}
	d.Program = filepath.Join(installFolder, "tabwarden")
	must(t, d.Home.Create())
	must(t, d.Home.SaveConfig(home.Config{Theme: "light", Headless: true}))
	d.launch("openbox", "--startup", "trayer --edge bottom --align right --height 32 --SetPartialStrut true --transparent true --alpha 0 --tint 0xe9ebf2")
	d.window("panel")
	return d
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (d *desk) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = d.Dir, d.Env
	return cmd
}

// launch starts a program, and returns a channel that tells how it ended.
func (d *desk) launch(program string, args ...string) <-chan error {
	cmd, ended := d.command(program, args...), make(chan error, 1)
	must(d.t, cmd.Start())
	go func() { ended <- cmd.Wait() }()
	return ended
}

func (d *desk) launchTray(args ...string) <-chan error {
	return d.launch(filepath.Join(installFolder, "tabwarden-tray"), args...)
}

// startTray returns once the tray runs the broker.
func (d *desk) startTray(args ...string) <-chan error {
	ended := d.launchTray(args...)
	d.until("the tray runs the broker", func() bool {
		broker, err := client.Connect(d.t.Context(), d.Home)
		if err != nil {
			return false
		}
		defer broker.Close()
		state, _ := client.Do(d.t.Context(), broker, control.Status, control.None{})
		return state.Tray
	})
	return ended
}

// startOwnBrowser starts Chromium as the person would, with the extension in it, and returns its profile.
func (d *desk) startOwnBrowser() string {
	folder, err := extension.Install(d.Home)
	must(d.t, err)
	d.launch(browsertest.Executable(), append(browsertest.Flags(),
		"--headless", "--user-data-dir="+filepath.Join(d.Dir, ".config", "chromium"), "--load-extension="+folder, "about:blank")...)
	personal := func(p control.Profile) bool { return p.Kind == model.Personal && p.State == model.Running }
	profiles := d.Await(d.t, "the browser connects", func(s control.State) bool { return slices.ContainsFunc(s.Profiles, personal) }).Profiles
	return profiles[slices.IndexFunc(profiles, personal)].Name
}

func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	browsertest.Eventually(d.t, what, holds)
}

// repeat does something until it has had its effect. The app ignores a click on what has just appeared.
func (d *desk) repeat(what string, action func(), worked func() bool) {
	d.t.Helper()
	var last time.Time
	d.until(what, func() bool {
		if worked() {
			return true
		}
		if time.Since(last) > 400*time.Millisecond {
			action()
			last = time.Now()
		}
		return false
	})
}

// output returns what a program prints, which is nothing if it fails, as for a window that has gone.
func (d *desk) output(program string, args ...any) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	printed, _ := d.command(program, words...).Output()
	return strings.TrimSpace(string(printed))
}

// area is a window and its place on the screen.
type area struct {
	id                  string
	x, y, width, height int
}

func (a area) geometry() string { return fmt.Sprintf("%dx%d+%d+%d", a.width, a.height, a.x, a.y) }

// windows returns the visible windows with that title, leaving out the tiny ones that toolkits keep.
func (d *desk) windows(title string) (found []area) {
	for id := range strings.FieldsSeq(d.output("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$")) {
		w, facts := area{id: id}, d.output("xwininfo", "-id", id)
		for label, value := range map[string]*int{"Absolute upper-left X:": &w.x, "Absolute upper-left Y:": &w.y, "Width:": &w.width, "Height:": &w.height} {
			_, rest, _ := strings.Cut(facts, label)
			_, _ = fmt.Sscan(rest, value)
		}
		if w.width > 100 {
			found = append(found, w)
		}
	}
	return found
}

func (d *desk) shows(title string) bool { return len(d.windows(title)) > 0 }

func (d *desk) window(title string) area {
	d.t.Helper()
	var found []area
	d.until(title+" is on the screen", func() bool { found = d.windows(title); return len(found) > 0 })
	return found[0]
}

func (d *desk) click(x, y int) { d.output("xdotool", "mousemove", x, y, "sleep", 0.05, "click", 1) }

// answer clicks one of the buttons that share the foot of the pop-up, until nothing waits.
func (d *desk) answer(button, of int) {
	d.t.Helper()
	d.repeat("the request is answered", func() {
		for _, w := range d.windows(popupTitle) {
			d.click(w.x+w.width*(2*button-1)/(2*of), w.y+w.height-25)
		}
	}, func() bool { return len(d.State(d.t).Confirmations) == 0 })
	d.until("the pop-up closes", func() bool { return !d.shows(popupTitle) })
}

// menus returns the open menu and its submenu, which GTK names after the program.
func (d *desk) menus() []area {
	open := d.windows("tabwarden-tray")
	slices.SortFunc(open, func(a, b area) int { return b.x - a.x })
	return open
}

func (d *desk) closeMenus() {
	d.repeat("the menu closes", func() { d.click(5, 5) }, func() bool { return len(d.menus()) == 0 })
}

func (d *desk) openMenu() {
	panel := d.window("panel")
	d.closeMenus()
	d.repeat("the menu opens", func() { d.click(panel.x+panel.width-16, panel.y+16) }, func() bool { return len(d.menus()) > 0 })
}

// line is a place in a menu of so many lines, counted from 1.
type line struct{ number, of int }

// point opens the menu and moves the mouse along a path of lines. It reports whether it got there.
func (d *desk) point(path ...line) bool {
	d.openMenu()
	for depth, at := range path {
		var open []area
		for deadline := time.Now().Add(2 * time.Second); len(open) <= depth; open = d.menus() {
			if time.Now().After(deadline) {
				return false
			}
		}
		menu := open[depth]
		d.output("xdotool", "mousemove", menu.x+menu.width/2, menu.y+menu.height*(2*at.number-1)/(2*at.of), "sleep", 0.05, "mousemove_relative", 1, 0)
	}
	return true
}

// choose clicks a line of the tray's menu, again if the app found the click too early.
func (d *desk) choose(what string, worked func() bool, path ...line) {
	d.t.Helper()
	d.repeat(what, func() {
		if d.point(path...) && !worked() {
			d.output("xdotool", "click", 1)
		}
	}, worked)
	d.closeMenus()
}
