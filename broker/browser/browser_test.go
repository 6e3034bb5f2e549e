package browser_test

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
)

var browserPromises = []promise{
	{"a new tab opens in the background and is active once shown", func(f *fixture) {
		tab := f.open("/first")
		browsertest.Eventually(f, "the title is listed", func() bool { return f.listed(tab.info.ID).Title == "/first" })
		if got := f.listed(tab.info.ID); got.Active || got.URL != f.site+"/first" || got.Window == "" || got.Window != tab.info.Window {
			f.Errorf("listed as %+v, opened as %+v", got, tab.info)
		}
		f.must(f.Browser.ShowTab(browsertest.Context(f), tab.info.ID))
		browsertest.Eventually(f, "it is active", func() bool { return f.listed(tab.info.ID).Active })
	}},
	{"a navigation is reported", func(f *fixture) {
		tab := f.open("/moved")
		f.seen.changed.await(f, "the URL is reported", func(info browser.TabInfo) bool {
			return info.ID == tab.info.ID && info.URL == f.site+"/moved" && info.Window == tab.info.Window
		})
	}},
	{"only a page's own new tab is reported, with its opener", func(f *fixture) {
		tab := f.open("/")
		tab.evaluate("void open('/child', '_blank', 'noopener')")
		child := f.seen.opened.await(f, "the child is reported", func(browser.TabInfo) bool { return true })
		if child.Opener != tab.info.ID || child.Window == "" {
			f.Errorf("reported %+v, opened by %s", child, tab.info.ID)
		}
		f.must(f.Browser.CloseTabs(browsertest.Context(f), child.ID))
	}},
	{"closing asks no page, is reported, and can be repeated", func(f *fixture) {
		clinging, asking := f.open("/"), f.open("/")
		clinging.evaluate("void addEventListener('beforeunload', event => event.preventDefault())")
		asking.Start(script("confirm('Sure?')"))
		asking.await("Page.javascriptDialogOpening")
		for range 2 {
			f.must(f.Browser.CloseTabs(browsertest.Context(f), clinging.info.ID, asking.info.ID))
		}
		for _, tab := range []*openTab{clinging, asking} {
			f.seen.closed.await(f, "the closing is reported", func(id browser.TabID) bool { return id == tab.info.ID })
			tab.await(browser.EventDetached)
			if _, err := tab.try(script("1")); !errors.Is(err, browser.ErrTabGone) {
				f.Errorf("a command to the closed tab gave %v", err)
			}
			if err := f.Browser.ShowTab(browsertest.Context(f), tab.info.ID); !errors.Is(err, browser.ErrTabGone) {
				f.Errorf("showing the closed tab gave %v", err)
			}
		}
	}},
	{"a new window can be placed", func(f *fixture) {
		ctx, before := browsertest.Context(f), len(f.inventory().Windows)
		tab, err := f.Browser.OpenWindow(ctx)
		f.must(err)
		if now := len(f.inventory().Windows); now != before+1 || f.listed(tab.ID).Window != tab.Window {
			f.Errorf("%d windows became %d, with %+v", before, now, tab)
		}
		for _, state := range []string{"maximized", "normal"} {
			if got, err := f.Browser.PlaceWindow(ctx, tab.Window, browser.Placement{State: state}); got.State != state {
				f.Errorf("asked for %s: %+v, %v", state, got, err)
			}
		}
		got, err := f.Browser.PlaceWindow(ctx, tab.Window, browser.Placement{Left: new(0), Top: new(40), Width: 700, Height: 500})
		f.must(err)
		if *got.Left != 0 || *got.Top != 40 || got.Width != 700 || got.Height != 500 || got.State != "normal" {
			f.Errorf("placed at %d,%d as %+v", *got.Left, *got.Top, got)
		}
		f.must(f.Browser.CloseTabs(ctx, tab.ID))
	}},
	// This comes last because it leaves the connection without its observer.
	{"a lost connection fails its commands, and the next finds the same run and tabs", func(f *fixture) {
		tab, before := f.open("/kept"), f.Browser.Info()
		pending := tab.Start(script(never))
		tab.evaluate("1")
		f.must(f.Reconnect())
		if _, err := pending.Wait(browsertest.Context(f)); !errors.Is(err, browser.ErrDisconnected) {
			f.Errorf("the open command ended with %v", err)
		}
		if _, err := tab.try(script("1")); !errors.Is(err, browser.ErrNotSent) {
			f.Errorf("a command on the old connection gave %v", err)
		}
		tab.await(browser.EventDetached)
		if after := f.Browser.Info(); after != before || after.Run == "" || after.Version == "" || !strings.Contains(after.Product, "Chrom") {
			f.Errorf("%+v became %+v", before, after)
		}
		result, err := f.Browser.Tab(tab.info.ID).Start(script("document.title")).Wait(browsertest.Context(f))
		if gjson.GetBytes(result, "result.value").Str != "/kept" {
			f.Errorf("the tab gave %s, %v", result, err)
		}
	}},
}
