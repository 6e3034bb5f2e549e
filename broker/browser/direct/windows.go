package direct

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

func windowIn(result json.RawMessage) browser.WindowID {
	return browser.WindowID(gjson.GetBytes(result, "windowId").String())
}

// Inventory implements browser.Browser. CDP tells neither a window's type nor which was last focused.
func (b *Browser) Inventory(ctx context.Context) (browser.Inventory, error) {
	var all struct{ TargetInfos []target }
	if err := b.send(ctx, "Target.getTargets", object{"filter": []object{{"type": "page"}, {"type": "tab"}}}, &all); err != nil {
		return browser.Inventory{}, err
	}
	targets := slices.DeleteFunc(all.TargetInfos, func(t target) bool { return !t.isTab() && !t.EmbedderData.TabActive })
	windows := make([]browser.Pending, len(targets))
	for i, t := range targets {
		windows[i] = b.Start("Browser.getWindowForTarget", object{"targetId": t.TargetID})
	}

	var inventory browser.Inventory
	var active []browser.TabInfo
	for i, t := range targets {
		result, err := windows[i].Wait(ctx)
		if _, inNoWindow := errors.AsType[*browser.CDPError](err); inNoWindow {
			continue
		} else if err != nil {
			return browser.Inventory{}, err
		}
		info := browser.TabInfo{ID: t.TargetID, Window: windowIn(result), Opener: t.OpenerID, URL: t.URL, Title: t.Title}
		if !t.isTab() {
			active = append(active, info)
			continue
		}
		inventory.Tabs = append(inventory.Tabs, info)
		if window := (browser.WindowInfo{ID: info.Window, Normal: true}); !slices.Contains(inventory.Windows, window) {
			inventory.Windows = append(inventory.Windows, window)
		}
	}
	for _, strip := range active {
		markActive(inventory.Tabs, strip)
	}
	return inventory, nil
}

// markActive finds the page of an active tab. CDP lists the two under unrelated IDs, so they are
// matched by what they show, and none is marked if several would fit.
func markActive(tabs []browser.TabInfo, active browser.TabInfo) {
	fits := func(t browser.TabInfo) bool {
		return t.Window == active.Window && t.URL == active.URL && t.Title == active.Title
	}
	if i := slices.IndexFunc(tabs, fits); i >= 0 && !slices.ContainsFunc(tabs[i+1:], fits) {
		tabs[i].Active = true
	}
}

// bounds is browser.Placement in CDP's words.
type bounds struct {
	Left   *int   `json:"left,omitempty"`
	Top    *int   `json:"top,omitempty"`
	Width  int    `json:"width,omitempty"`
	Height int    `json:"height,omitempty"`
	State  string `json:"windowState,omitempty"`
}

// PlaceWindow implements browser.Browser.
func (b *Browser) PlaceWindow(ctx context.Context, window browser.WindowID, to browser.Placement) (browser.Placement, error) {
	id := json.Number(window)
	if to != (browser.Placement{}) {
		if err := b.send(ctx, "Browser.setWindowBounds", object{"windowId": id, "bounds": bounds(to)}, nil); err != nil {
			return browser.Placement{}, err
		}
	}
	var now struct{ Bounds bounds }
	err := b.send(ctx, "Browser.getWindowBounds", object{"windowId": id}, &now)
	return browser.Placement(now.Bounds), err
}
