package broker_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

func (a agent) tabs(action string, refs ...string) string {
	return a.r.pageTool(a.r.Tabs(a.caller, model.TabsArgs{Action: action, Tabs: refs}))
}

func wantIn(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is missing from %q", part, text)
	}
}

func TestALeaseLastsWhileConnectedAndTenMinutesAfterTheLastCall(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("work")
		first, next, stranger := r.agent("a", "first"), r.agent("a", "next"), r.agent("b", "")
		disconnect := r.Connect(first.caller)
		s := first.workspaceIn("work")
		time.Sleep(time.Hour)
		wantIn(t, next.tabs("claim", s.tab), "TAB_HELD")

		first.tabs("list")
		disconnect()
		time.Sleep(9 * time.Minute)
		wantIn(t, next.tabs("claim", s.tab), "TAB_HELD")
		time.Sleep(2 * time.Minute)
		wantIn(t, stranger.tabs("claim", s.tab), "TAB_NOT_FOUND")
		wantIn(t, next.tabs("list"), "lapsed")
		wantIn(t, next.tabs("claim", s.tab), "tab "+s.tab+" (work)")
		wantIn(t, first.tabs("claim", s.tab), "TAB_HELD")
	})
}

func TestLapsedTabsCloseAfterADayUnlessThePersonLookedAtThem(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		own := f.addTab(browser.TabInfo{Window: "main", URL: "https://mail.example/"})
		a.anotherTab(a.anotherTab(a.workspaceIn("work")))
		looked := f.openTabs()[2]
		looked.Active = true
		f.report(func(o browser.Observer) { o.TabChanged(looked) })

		time.Sleep(23 * time.Hour)
		if len(f.openTabs()) != 4 {
			t.Fatalf("tabs closed early: %v", f.openTabs())
		}
		time.Sleep(2 * time.Hour)
		if left := f.openTabs(); len(left) != 2 || left[0].ID != own.ID || left[1].ID != looked.ID || len(r.State().Workspaces) > 0 {
			t.Errorf("left open: %v, in %v", left, r.State().Workspaces)
		}
	})
}

func TestAClientThatKeepsDyingLeavesABoundedNumberOfTabs(t *testing.T) {
	withRig(t, func(r *rig) {
		f := r.browser("work")
		for run := range 70 {
			a := r.agent("a", fmt.Sprint("run ", run))
			a.anotherTab(a.anotherTab(a.workspaceIn("work")))
		}
		newest := f.openTabs()[10:]
		time.Sleep(11 * time.Minute)
		if left := f.openTabs(); len(left) != 200 || left[0].ID != newest[0].ID {
			t.Errorf("%d tabs are left, from %v on", len(left), left[0])
		}
	})
}

func TestRefsAreNeverReusedAndARestartedBrowserEndsItsTabs(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		before := a.workspaceIn("work")
		r.restart()
		// The new run of the browser gives its first tab the same ID.
		f.info.Run = "another run"
		r.reconnect(f)
		a.submit(contract.SendCommand, before.evaluate("x")).rejected(model.WorkspaceTerminated)
		if after := a.workspaceIn("work"); after.tab == before.tab || after.workspace == before.workspace {
			t.Errorf("%v came again as %v", before, after)
		}
		r.wantSent(f)
	})
}

func TestASharedTabHasOneHolderAndIsHiddenOffItsSite(t *testing.T) {
	withRig(t, func(r *rig) {
		f := r.browser("work")
		first, second := r.agent("first", ""), r.agent("second", "")
		remote := agent{r, model.Caller{Client: "cloud", Remote: true}}
		mail := f.addTab(browser.TabInfo{Window: "main", URL: "https://www.mail.example/inbox", Title: "Inbox"})
		f.report(func(o browser.Observer) { o.Gesture(browser.Gesture{Kind: browser.Share, Tab: &mail}) })

		wantIn(t, first.tabs("list"), `tab t1 (work) https://www.mail.example/inbox "Inbox" shared, free`)
		wantIn(t, remote.tabs("claim", "t1"), "TAB_NOT_FOUND")
		first.tabs("claim", "t1")
		wantIn(t, second.tabs("claim", "t1"), "TAB_HELD: Tab t1 is held by another session of first")
		wantIn(t, first.tabs("close", "t1"), "READ_ONLY")

		mail.URL, mail.Title = "https://bank.example/", "Bank"
		f.report(func(o browser.Observer) { o.TabChanged(mail) })
		wantIn(t, first.tabs("list"), `tab t1 (work) hidden ""`)
		wantIn(t, r.pageTool(r.Read(first.caller, model.ReadArgs{Tab: "t1"})), "SITE_BLOCKED")

		first.tabs("release", "t1")
		wantIn(t, second.tabs("list"), "shared, free")
		f.report(func(o browser.Observer) { o.Gesture(browser.Gesture{Kind: browser.Unshare, Tab: &mail}) })
		wantIn(t, second.tabs("list"), "No tabs")
	})
}
