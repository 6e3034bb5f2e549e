package extra

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

type arrangeArgs = model.ArrangeArgs

var arrangeActions = map[string]row[arrangeArgs]{
	"search":       {OnProfile, UseProfile, reads, "", search},
	"duplicate":    {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(duplicate)},
	"reload":       {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(reload)},
	"discard":      {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(discard)},
	"pin":          {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(update("pinned", "pinned", true))},
	"unpin":        {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(update("unpinned", "pinned", false))},
	"mute":         {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(update("muted", "muted", true))},
	"unmute":       {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(update("unmuted", "muted", false))},
	"move":         {OnTabs, UseProfile, mutates, "tabs", move},
	"group":        {OnTabs, UseProfile, mutates, "tabs title", group},
	"ungroup":      {OnTabs, UseProfile, mutates, "tabs", eachOwnTab(ungroup)},
	"zoom":         {OnTabs, UseProfile, mutates, "tabs zoom", eachOwnTab(zoom)},
	"new_window":   {OnProfile, UseProfile, mutates, "", newWindow},
	"place_window": {OnTabs, UseProfile, mutates, "tabs", eachOwnWindow(placeWindow)},
	"focus_window": {OnTabs, UseProfile, mutates, "tabs", eachOwnWindow(focusWindow)},
	"close_window": {OnTabs, UseProfile, mutates, "tabs", eachOwnWindow(closeWindow)},
	"tile":         {OnTabs, UseProfile, mutates, "tabs", tile},
}

// Arrange checks a call of browser_arrange.
func Arrange(args model.ArrangeArgs) (Action, error) {
	if hasBounds(args) && args.State != "" && args.State != "normal" {
		return Action{}, invalid("A %s window has no position or size. Give either those or the state.", args.State)
	}
	given := map[string]bool{"tabs": len(args.Tabs) > 0, "title": args.Title != "", "zoom": args.Zoom != 0}
	return plan(arrangeActions, args.Action, args, given, Action{Tabs: args.Tabs, Profile: args.Profile, cursor: args.Cursor})
}

// requireOwn refuses a call that names a tab which the person only shared.
func (c *call) requireOwn() error {
	own := c.OwnTabs()
	for _, tab := range c.tabs {
		if !slices.Contains(own, tab) {
			return model.Fail(model.NotYours, "%s is the person's tab, so it stays as it is. Arrange only tabs that you opened.", tab.ref)
		}
	}
	return nil
}

// each does one thing after another, stops at the first failure, and says what was done.
func each[T any](c *call, items []T, do func(T) (string, error)) (string, error) {
	var done []string
	for _, item := range items {
		if err := c.Proceed(); err != nil {
			return strings.Join(done, "\n"), err
		}
		line, err := do(item)
		if err != nil {
			return strings.Join(done, "\n"), err
		}
		done = append(done, line)
	}
	return strings.Join(done, "\n"), nil
}

type tabAction func(*call, *Tab, arrangeArgs) (string, error)

func eachOwnTab(do tabAction) func(*call, arrangeArgs) (string, error) {
	return func(c *call, args arrangeArgs) (string, error) {
		if err := c.requireOwn(); err != nil {
			return "", err
		}
		return each(c, c.tabs, func(tab *Tab) (string, error) {
			outcome, err := do(c, tab, args)
			return tab.ref + " " + outcome, err
		})
	}
}

// chromeTab calls a chrome.tabs function, whose first argument is the tab.
func (c *call) chromeTab(out any, function string, tab *Tab, args ...any) error {
	return c.chrome(out, "tabs."+function, append([]any{json.RawMessage(tab.id)}, args...)...)
}

// listed returns what the browser knows of each open tab.
func (c *call) listed() (map[browser.TabID]browser.TabInfo, error) {
	inventory, err := c.Browser().Inventory(c)
	tabs := map[browser.TabID]browser.TabInfo{}
	for _, info := range inventory.Tabs {
		tabs[info.ID] = info
	}
	return tabs, err
}

// adopt makes a new tab the session's own and loads the URL, if there is one.
func (c *call) adopt(info browser.TabInfo, url string) (*Tab, error) {
	tab, err := c.Adopt(c, info)
	if err != nil {
		_ = c.Browser().CloseTabs(c, info.ID)
		return nil, err
	}
	if url == "" {
		return tab, nil
	}
	if _, err := tab.page.Navigate(c, c.Host, url); err != nil {
		problem := model.AsProblem(err)
		return nil, model.Fail(problem.Code, "The new tab is %s, but it did not load. %s", tab.ref, problem.Message)
	}
	return tab, nil
}

// duplicate opens the same address again. Chrome's own duplicate would bring the copy to the front.
func duplicate(c *call, tab *Tab, _ arrangeArgs) (string, error) {
	listed, err := c.listed()
	if err != nil {
		return "", err
	}
	url, err := c.Admit(c, listed[tab.id].URL)
	if err != nil {
		return "", err
	}
	info, err := c.Browser().OpenTab(c, listed[tab.id].Window)
	if err != nil {
		return "", err
	}
	twin, err := c.adopt(info, url)
	if err != nil {
		return "", err
	}
	return "duplicated as " + twin.ref, nil
}

func reload(c *call, tab *Tab, args arrangeArgs) (string, error) {
	if args.BypassCache {
		if err := tab.send(c, "Network.setCacheDisabled", object{"cacheDisabled": true}, nil); err != nil {
			return "", err
		}
		defer tab.cdp.Start(browser.Command{Method: "Network.setCacheDisabled", Params: object{"cacheDisabled": false}})
	}
	_, err := tab.page.Navigate(c, c.Host, "reload")
	return "reloaded", err
}

func discard(c *call, tab *Tab, _ arrangeArgs) (string, error) {
	var state struct{ Active, Discarded bool }
	if err := c.chromeTab(&state, "get", tab); err != nil {
		return "", err
	}
	if state.Active {
		return "", model.Fail(model.BrowserRefused, "%s is the one on show in its window, so it cannot be discarded. Close it if you are done with it.", tab.ref)
	}
	if state.Discarded {
		return "discarded", nil
	}
	tab.page.Rest(c)
	return "discarded", c.chromeTab(nil, "discard", tab)
}

func update(outcome, property string, value bool) tabAction {
	return func(c *call, tab *Tab, _ arrangeArgs) (string, error) {
		return outcome, c.chromeTab(nil, "update", tab, object{property: value})
	}
}

func move(c *call, args arrangeArgs) (string, error) {
	to := object{"index": -1}
	if args.To != "" {
		own := c.OwnTabs()
		i := slices.IndexFunc(own, func(tab *Tab) bool { return tab.ref == args.To })
		if i < 0 {
			return "", model.Fail(model.TabNotFound, "You have no tab %q in this profile. List yours with the search action.", args.To)
		}
		var beside struct{ WindowID int }
		if err := c.chromeTab(&beside, "get", own[i]); err != nil {
			return "", err
		}
		to["windowId"] = beside.WindowID
	}
	return eachOwnTab(func(c *call, tab *Tab, args arrangeArgs) (string, error) {
		if args.Index != nil {
			to["index"] = *args.Index + slices.Index(c.tabs, tab)
		}
		var moved struct{ Index int }
		err := c.chromeTab(&moved, "move", tab, to)
		return fmt.Sprintf("moved to position %d", moved.Index), err
	})(c, args)
}

func group(c *call, args arrangeArgs) (string, error) {
	if err := c.requireOwn(); err != nil {
		return "", err
	}
	id, err := c.Browser().GroupTabs(c, browser.Group{Title: args.Title, Color: args.Color}, ids(c.tabs)...)
	if err != nil {
		return "", err
	}
	if id == "" {
		return "", browser.ErrUnsupported
	}
	return refs(c.tabs) + " grouped", nil
}

func ungroup(c *call, tab *Tab, _ arrangeArgs) (string, error) {
	return "ungrouped", c.chromeTab(nil, "ungroup", tab)
}

func zoom(c *call, tab *Tab, args arrangeArgs) (string, error) {
	// By default Chrome would zoom the person's tabs on the same site too, and for good.
	if err := c.chromeTab(nil, "setZoomSettings", tab, object{"scope": "per-tab"}); err != nil {
		return "", err
	}
	return fmt.Sprintf("zoomed to %.0f%% until it navigates", args.Zoom*100), c.chromeTab(nil, "setZoom", tab, args.Zoom)
}

func ids(tabs []*Tab) (all []browser.TabID) {
	for _, tab := range tabs {
		all = append(all, tab.id)
	}
	return all
}

func refs(tabs []*Tab) string {
	var all []string
	for _, tab := range tabs {
		all = append(all, tab.ref)
	}
	return strings.Join(all, ", ")
}
