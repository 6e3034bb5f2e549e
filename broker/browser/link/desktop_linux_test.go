package link_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
)

func (f fixture) onDesktop(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+f.Display, "XDG_CACHE_HOME="+f.Dir)
	return cmd
}

// start runs a program on the desktop until the test ends.
func (f fixture) start(program string, args ...string) {
	cmd := f.onDesktop(program, args...)
	f.must(cmd.Start())
	f.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func (f fixture) xdotool(args ...string) string {
	out, _ := f.onDesktop("xdotool", args...).Output()
	return strings.TrimSpace(string(out))
}

// awaitInFront waits until the window that has the keyboard shows the page of this title.
func (f fixture) awaitInFront(title string) {
	f.Helper()
	browsertest.Eventually(f, title+" is in front", func() bool {
		return strings.HasPrefix(f.xdotool("getactivewindow", "getwindowname"), title+" ")
	})
}

func TestOnADesktop(t *testing.T) {
	t.Parallel()
	// The window manager must be there first, or the browser's idea of the focus is off.
	display, stop, err := browsertest.StartXvfb()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	desktop := fixture{T: t, Chromium: &browsertest.Chromium{Display: display, Dir: t.TempDir()}}
	desktop.start("openbox", "--startup", "xdotool set_num_desktops 7")
	browsertest.Eventually(t, "windows are managed", func() bool { return desktop.xdotool("get_num_desktops") == "7" })
	f := launch(t, browsertest.Options{Headed: true, Args: []string{"--test-type"}, Env: []string{"DISPLAY=" + display}})
	f.Display = display
	seen, mine := f.observe(), f.open("/mine")
	f.must(f.Browser.Tab(mine).Detach(browsertest.Context(t)))
	f.must(f.Browser.ShowTab(browsertest.Context(t), mine))
	f.awaitInFront("/mine")

	f.run("opening, grouping and closing leave the person's tab in front", func(f fixture) {
		ctx, changes := browsertest.Context(f), len(seen.changed.all())
		elsewhere, err := f.Browser.OpenWindow(ctx)
		f.must(err)
		for _, tab := range []browser.TabID{f.open("/agent"), elsewhere.ID} {
			window := f.chrome("tabs.get", number(tab)).Get("windowId").Raw
			group, err := f.Browser.GroupTabs(ctx, browser.Group{ID: "12345", Title: "Task", Color: "blue"}, tab)
			f.must(err)
			if got := f.chrome("tabGroups.get", number(group)); got.Get("title").Str != "Task" || got.Get("windowId").Raw != window {
				f.Errorf("the group of a tab in window %s is %s", window, got)
			}
			f.awaitInFront("/mine")
			browsertest.Eventually(f, "the group is reported", func() bool { return seen.latest(tab).Group == group })
			f.must(f.Browser.CloseTabs(ctx, tab))
			// No API lists saved groups, but Chrome saves only one that still has a tab as it closes.
			browsertest.Eventually(f, "the tab left its group first", func() bool { return seen.latest(tab).Group == "" })
		}
		for _, change := range seen.changed.all()[changes:] {
			if change.ID == mine && !change.Active {
				f.Error("the person's tab was put behind")
			}
		}
	})

	for name, opening := range map[string]string{
		"link":   `Object.assign(document.createElement("a"), {href: "/child", target: "_blank"}).click()`,
		"tab":    `void open("/child")`,
		"window": `void open("/child", "", "width=400,height=300")`,
	} {
		f.run("a background page's "+name+" is put behind again", func(f fixture) {
			opener, before := f.open("/agent"), len(seen.opened.all())
			f.evaluate(opener, opening)
			browsertest.Eventually(f, "the child is reported", func() bool { return len(seen.opened.all()) > before })
			child := seen.opened.all()[before]
			if child.Opener != opener {
				f.Errorf("%+v was opened by %s", child, opener)
			}
			f.awaitTitle(child.ID, "/child")
			f.awaitInFront("/mine")
			f.must(f.Browser.CloseTabs(browsertest.Context(f), child.ID))
		})
	}

	f.run("Cancel on the debugging bar is one gesture, and detaches every tab", func(f fixture) {
		first, second := f.listen(f.open("/"), browser.EventDetached), f.listen(f.open("/"), browser.EventDetached)
		// The bar is the last pane before the page, and Cancel its first control.
		browsertest.Eventually(f, "Cancel is pressed", func() bool {
			f.xdotool("key", "alt+shift+a", "space")
			return len(seen.gestures.all()) > 0
		})
		first.first(f)
		second.first(f)
		if got := seen.gestures.all(); len(got) != 1 || got[0].Kind != browser.Cancel {
			f.Errorf("heard %+v", got)
		}
	})
}
