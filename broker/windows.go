package broker

import (
	"context"
	"maps"
	"slices"
	"time"

	"tabwarden/broker/browser"
)

// window is a browser window under a ref of ours.
type window struct {
	ref       string
	profile   *profile
	info      browser.WindowInfo
	focusedAt time.Time
}

// noteWindows takes in the browser's list of windows. Locked.
func (b *Broker) noteWindows(p *profile, listed []browser.WindowInfo) {
	maps.DeleteFunc(p.windows, func(id browser.WindowID, _ *window) bool {
		return !slices.ContainsFunc(listed, func(info browser.WindowInfo) bool { return info.ID == id })
	})
	for _, info := range listed {
		w := b.windowOf(p, info.ID)
		if w.info = info; info.LastFocused {
			w.focusedAt = time.Now()
		}
	}
}

// windowOf returns a window, giving it a ref at first sight. Locked.
func (b *Broker) windowOf(p *profile, id browser.WindowID) *window {
	if p.windows[id] == nil {
		p.windows[id] = &window{ref: b.newRef(windowRef), profile: p, info: browser.WindowInfo{ID: id}}
	}
	return p.windows[id]
}

// refresh reads a profile's windows and tabs anew.
func (b *Broker) refresh(ctx context.Context, conn browser.Browser, p *profile) (browser.Inventory, error) {
	ctx, cancel := context.WithTimeout(ctx, choreTimeout)
	defer cancel()
	inventory, err := conn.Inventory(ctx)
	if err == nil {
		b.update(func() { b.noteWindows(p, inventory.Windows) })
	}
	return inventory, browserProblem(err)
}

// windowIsGone reports whether a window can no longer take a new tab.
func (b *Broker) windowIsGone(ctx context.Context, conn browser.Browser, p *profile, id browser.WindowID) bool {
	inventory, err := b.refresh(ctx, conn, p)
	return err == nil && !slices.ContainsFunc(inventory.Windows, func(w browser.WindowInfo) bool { return w.ID == id && w.Normal })
}
