package extra_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
)

func (s *session) chromeSays(function string, tab *heldTab, field string) string {
	s.Helper()
	result, err := s.Browser().Chrome(s.ctx(), function, json.RawMessage(tab.id))
	s.must(err)
	return gjson.GetBytes(result, field).String()
}

func (s *session) info(tab *heldTab) (found browser.TabInfo) {
	inventory, err := s.Browser().Inventory(s.ctx())
	s.must(err)
	for _, info := range inventory.Tabs {
		if info.ID == tab.id {
			found = info
		}
	}
	return found
}

func TestSearchLooksInTitlesURLsAndText(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		s.open(site("a.test", "/mugs?text=A+blue+cup+(large)+at+@5"))
		s.open(site("a.test", "/plates"))
		s.evaluate(s.tabs["t2"], `document.body.append("Paid with 4242 4242 4242 4242")`)
		run(s, extra.Arrange, `'action':'search','find':'paid'`).says("Paid with").omits("4242 4242")
		run(s, extra.Arrange, `'action':'search','find':'CUP (l'`).says(`t1 http`, `"A blue cup (large) at \@5"`).omits("t2")
		run(s, extra.Arrange, `'action':'search','find':'plates'`).says("t2 " + site("a.test", "/plates")).omits("t1")
		run(s, extra.Arrange, `'action':'search','find':'forks'`).says("no match in 2 tabs")
		run(s, extra.Arrange, `'action':'search'`).says("t1 ", "t2 ")
		s.evaluate(s.tabs["t2"], `history.replaceState(null, "", "?password=hunter2"); document.title = "At " + location.href`)
		browsertest.Eventually(s.T, "the address and the title are masked", func() bool {
			text := run(s, extra.Arrange, `'action':'search'`).text
			return strings.Contains(text, `"At `) && strings.Count(text, "?password=[redacted]") == 2
		})
		run(s, extra.Arrange, `'action':'search','find':'hunter'`).says("no match")
		s.paused.Store(true)
		run(s, extra.Arrange, `'action':'search','find':'cup'`).says("t1 cannot be read now").omits("mugs")
	})
}

func TestDuplicateAndReloadStayInTheBackground(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		first := s.open(site("a.test", "/twice"))
		run(s, extra.Arrange, `'action':'duplicate','tabs':['t1','t1']`).says("t1 duplicated as t2").omits("t3")
		if twin := s.info(s.tabs["t2"]); twin.Active || twin.URL != site("a.test", "/twice") {
			s.Errorf("the copy is %+v", twin)
		}
		s.evaluate(first, "window.old = true")
		run(s, extra.Arrange, `'action':'reload','tabs':['t1']`).says("t1 reloaded")
		s.expect(first, "typeof old", "undefined")
		s.visit(first, site("a.test", "/echo"))
		run(s, extra.Arrange, `'action':'reload','tabs':['t1'],'bypass_cache':true`).says("t1 reloaded")
		s.expect(first, "document.body.innerText.includes('no-cache')", "true")
	})
}

func TestTabHousekeeping(t *testing.T) {
	s := newSession(t, browsertest.Extension)
	first, second := s.open(site("zoom.test", "/1")), s.open(site("zoom.test", "/2"))
	for _, c := range []struct{ call, function, field, want string }{
		{`'action':'pin'`, "tabs.get", "pinned", "true"},
		{`'action':'unpin'`, "tabs.get", "pinned", "false"},
		{`'action':'mute'`, "tabs.get", "mutedInfo.muted", "true"},
		{`'action':'unmute'`, "tabs.get", "mutedInfo.muted", "false"},
		{`'action':'move','index':1`, "tabs.get", "index", "1"},
		{`'action':'zoom','zoom':2`, "tabs.getZoom", "@this", "2"},
	} {
		run(s, extra.Arrange, c.call+`,'tabs':['t2']`).says("t2 ").omits(string(second.id))
		if got := s.chromeSays(c.function, second, c.field); got != c.want {
			t.Errorf("after %s, %s is %s", c.call, c.field, got)
		}
	}
	if got := s.chromeSays("tabs.getZoom", first, "@this"); got != "1" {
		t.Errorf("another tab of the site was zoomed to %s", got)
	}
	run(s, extra.Arrange, `'action':'group','tabs':['t1','t2'],'title':'Research','color':'cyan'`).says("t1, t2 grouped")
	run(s, extra.Arrange, `'action':'ungroup','tabs':['t2']`).says("t2 ungrouped")
	if s.info(first).Group == "" || s.info(second).Group != "" {
		t.Errorf("the groups are %+v and %+v", s.info(first), s.info(second))
	}

	run(s, extra.Arrange, `'action':'discard','tabs':['t1']`).says("t1 discarded")
	discarded, err := s.Browser().Chrome(s.ctx(), "tabs.query", map[string]any{"discarded": true})
	if s.must(err); gjson.GetBytes(discarded, "0.url").Str != site("zoom.test", "/1") {
		t.Errorf("discarded: %s", discarded)
	}
	s.must(s.Browser().CloseTabs(s.ctx(), browser.TabID(gjson.GetBytes(discarded, "0.id").String())))
}

func TestWhatNeedsTheExtensionSaysSo(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Direct)
	s.open(site("a.test", "/"))
	for action := range strings.FieldsSeq("pin mute move group ungroup zoom discard") {
		run(s, extra.Arrange, `'action':%q,'tabs':['t1'],'title':'x','zoom':2`, action).fails(model.Unsupported)
	}
	for action := range strings.FieldsSeq("history bookmarks downloads") {
		run(s, extra.Data, `'action':%q`, action).fails(model.Unsupported)
	}
}

func TestThePersonsTabsAndWindowsAreLeftAlone(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		s.open(site("a.test", "/beside-the-person"))
		for action := range strings.FieldsSeq("place_window focus_window close_window tile") {
			run(s, extra.Arrange, `'action':%q,'tabs':['t1'],'width':600`, action).fails(model.NotYours)
		}
		s.own = nil
		for action := range strings.FieldsSeq("duplicate reload discard pin mute move group ungroup zoom") {
			run(s, extra.Arrange, `'action':%q,'tabs':['t1'],'title':'x','zoom':2`, action).fails(model.NotYours)
		}
	})
}

func TestOwnWindows(t *testing.T) {
	aloneOnBothDrivers(t, func(s *session) {
		run(s, extra.Arrange, `'action':'new_window','url':%q`, site("blocked.test", "/")).fails(model.SiteBlocked)
		run(s, extra.Arrange, `'action':'new_window','url':%q,'left':0,'top':30,'width':800,'height':600`, site("a.test", "/own")).
			says("opened t1 in a new window", "normal, 800x600 at 0,30")
		s.expect(s.tabs["t1"], "location.pathname", "/own")
		run(s, extra.Arrange, `'action':'new_window'`).says("opened t2")
		run(s, extra.Arrange, `'action':'place_window','tabs':['t2'],'state':'maximized'`).says("t2 is maximized")
		run(s, extra.Arrange, `'action':'place_window','tabs':['t2'],'state':'minimized','width':500`).fails(model.InvalidArgument)

		for layout, want := range map[string][]string{
			"grid":    {"t1 is normal, 960x1080 at 0,0", "t2 is normal, 960x1080 at 960,0"},
			"rows":    {"1920x540 at 0,0", "1920x540 at 0,540"},
			"cascade": {"1880x1040 at 0,0", "1880x1040 at 40,40"},
		} {
			run(s, extra.Arrange, `'action':'tile','tabs':['t1','t2'],'layout':%q`, layout).says(want...)
		}
		run(s, extra.Arrange, `'action':'tile','tabs':['t1','t2'],'layout':'columns','left':100,'width':1200,'height':700`).says("600x700 at 700,0")
		run(s, extra.Arrange, `'action':'focus_window','tabs':['t1']`).says("focused")

		closed := "closed the window with t1"
		if s.driver == browsertest.Extension {
			run(s, extra.Arrange, `'action':'move','tabs':['t2'],'to':'t1'`).says("t2 moved to position 1")
			closed += ", t2"
		}
		run(s, extra.Arrange, `'action':'close_window','tabs':['t1']`).says(closed)
		if left := s.info(s.tabs["t1"]); left.ID != "" {
			s.Errorf("%+v is still open", left)
		}
	})
}

func TestUnderAWindowManagerOnlyFocusTakesTheFocus(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		display, stopXvfb, err := browsertest.StartXvfb()
		s.must(err)
		s.Cleanup(stopXvfb)
		onDisplay := func(name string, args ...string) *exec.Cmd {
			cmd := exec.Command(name, args...)
			cmd.Env = append(os.Environ(), "DISPLAY="+display, "XDG_CACHE_HOME="+s.folder)
			return cmd
		}
		manager := onDisplay("openbox")
		s.must(manager.Start())
		s.Cleanup(func() { _, _ = manager.Process.Kill(), manager.Wait() })
		browsertest.Eventually(s.T, "the window manager runs", func() bool { return onDisplay("xdotool", "get_num_desktops").Run() == nil })
		s.chromium, err = browsertest.Launch(browsertest.Options{Driver: s.driver, Display: display})
		s.must(err)
		s.Cleanup(s.chromium.Close)
		focusIsOn := func(title string) bool {
			out, _ := onDisplay("xdotool", "getactivewindow", "getwindowname").Output()
			return strings.Contains(string(out), title)
		}
		browsertest.Eventually(s.T, "the person's window has the focus", func() bool { return focusIsOn("about:blank") })

		run(s, extra.Arrange, `'action':'new_window','url':%q,'width':700,'height':500`, site("a.test", "/agent")).says("700x500")
		run(s, extra.Arrange, `'action':'tile','tabs':['t1'],'left':50,'top':50,'width':900,'height':600`).says("900x600")
		run(s, extra.Arrange, `'action':'place_window','tabs':['t1'],'state':'maximized'`).says("is maximized")
		if !focusIsOn("about:blank") {
			s.Error("the person lost the focus")
		}
		run(s, extra.Arrange, `'action':'focus_window','tabs':['t1']`).says()
		browsertest.Eventually(s.T, "the agent's window has the focus", func() bool { return focusIsOn("/agent") })
		run(s, extra.Arrange, `'action':'place_window','tabs':['t1'],'state':'minimized'`).says("is minimized")
	})
}
