package broker

import (
	"context"
	"maps"
	"slices"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// window is a browser window under a ref of ours.
type window struct {
	ref       string
	profile   *profile
	info      browser.WindowInfo
	focusedAt int64
}

// windowRef needs no record: it follows from the browser's run and its own ID. Locked.
func (b *Broker) windowRef(p *profile, id browser.WindowID) string {
	return "n" + b.shortDigest(p.Ref, p.Run, string(id))
}

// noteWindows takes in the browser's list of windows. Locked.
func (b *Broker) noteWindows(p *profile, listed []browser.WindowInfo) {
	before := maps.Clone(p.windows)
	clear(p.windows)
	for _, info := range listed {
		w := &window{ref: b.windowRef(p, info.ID), profile: p, info: info}
		if info.LastFocused {
			w.focusedAt = now()
		} else if earlier := before[info.ID]; earlier != nil {
			w.focusedAt = earlier.focusedAt
		}
		p.windows[info.ID] = w
	}
}

// windowNamed finds a window in any connected profile. Locked.
func (b *Broker) windowNamed(ref string) (*window, error) {
	for _, p := range b.profiles {
		for _, w := range p.windows {
			if w.ref == ref && p.conn != nil {
				return w, nil
			}
		}
	}
	return nil, model.Fail(model.WindowNotFound, "There is no window %.40q. List an endpoint's with the windows view.", ref)
}

// windowIn finds a window that must be one of a profile's. Locked.
func (b *Broker) windowIn(p *profile, ref string) (*window, error) {
	w, err := b.windowNamed(ref)
	if err == nil && w.profile != p {
		return nil, model.Fail(model.WindowMismatch, "Window %s belongs to %s, not to %s. Name one of its own.", ref, w.profile.Name, p.Name)
	}
	return w, err
}

// defaultWindow returns the normal window that had the focus last, or nil if nobody can tell.
func defaultWindow(p *profile) *window {
	normal := slices.DeleteFunc(slices.Collect(maps.Values(p.windows)), func(w *window) bool { return !w.info.Normal })
	if len(normal) == 0 {
		return nil
	}
	latest := slices.MaxFunc(normal, func(a, b *window) int { return int(a.focusedAt - b.focusedAt) })
	if latest.focusedAt == 0 && len(normal) > 1 {
		return nil
	}
	return latest
}

// eligibleWindow returns the named window, or else the default one, if it can hold a workspace. Locked.
func (b *Broker) eligibleWindow(p *profile, ref string) (w *window, err error) {
	if w = defaultWindow(p); ref != "" {
		if w, err = b.windowIn(p, ref); err != nil {
			return nil, err
		}
	}
	if w == nil || !w.info.Normal {
		return nil, model.Fail(model.WindowUnavailable, "%s has no normal window that is known to be the right one. Designate one from the windows view.", p.Name)
	}
	return w, nil
}

// refresh reads a profile's windows and tabs anew.
func (b *Broker) refresh(ctx context.Context, conn browser.Browser, p *profile) (browser.Inventory, error) {
	ctx, cancel := context.WithTimeout(ctx, choreTimeout)
	defer cancel()
	// A tab that opens while the browser answers is missing from the answer without being gone.
	before := get(b, func() map[browser.TabID]*tab { return maps.Clone(p.tabs) })
	inventory, err := conn.Inventory(ctx)
	if err != nil {
		return inventory, browserProblem(err)
	}
	b.update(func() {
		if p.conn != conn {
			return
		}
		b.noteWindows(p, inventory.Windows)
		for _, info := range inventory.Tabs {
			// A tab that we are attached to tells us of its navigations sooner.
			if t := before[info.ID]; t != nil && t.handle == nil {
				t.url, t.title = info.URL, info.Title
			}
			delete(before, info.ID)
		}
		for id, t := range before {
			if t.BrowserID == id {
				b.dropTab(t)
			}
		}
	})
	return inventory, nil
}

// recheck makes sure that a profile's browser is there, and that we agree with it.
func (b *Broker) recheck(ctx context.Context, p *profile) error {
	conn, err := b.reach(ctx, p)
	if err == nil {
		_, err = b.refresh(ctx, conn, p)
	}
	return err
}

// awaitWindow waits for a browser that has just started to show its first window.
func (b *Broker) awaitWindow(ctx context.Context, p *profile) error {
	for deadline := time.Now().Add(choreTimeout); ; time.Sleep(exitPoll / 4) {
		if err := b.recheck(ctx, p); err != nil {
			return err
		}
		if get(b, func() bool { return len(p.windows) > 0 }) || time.Now().After(deadline) {
			return nil
		}
	}
}

// windowIsGone reports whether a window can no longer take a new tab.
func (b *Broker) windowIsGone(ctx context.Context, conn browser.Browser, p *profile, id browser.WindowID) bool {
	inventory, err := b.refresh(ctx, conn, p)
	return err == nil && !slices.ContainsFunc(inventory.Windows, func(w browser.WindowInfo) bool { return w.ID == id && w.Normal })
}
