package broker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/extra"
	"tabwarden/broker/page"
	"tabwarden/broker/rawcdp"
)

// handle is our way into one tab over one connection. Its parts are made on first use, outside the
// broker's lock, because a driver may be calling us while we call it.
type handle struct {
	conn  browser.Browser
	cdp   func() browser.Tab
	page  func() *page.Page
	close func()
	// extraInUse holds the tab's recordings and emulation, once an extra tool has asked for them.
	extraInUse atomic.Pointer[extra.Tab]
	extra      func() *extra.Tab
	stream     *rawcdp.Stream
	// resting is set while it is detached. Raw commands pin it, and recordings and emulation keep it
	// busy, since a detach would undo them.
	resting, pinned, busy bool
	// gateClear is when a raw command last found no verification page in it.
	gateClear time.Time
	// mask hides the secrets that its page has seen, and waits for nothing. It is nil until there is a page.
	mask func(string) string
}

// handleOf returns the handle of a tab whose profile is connected, or nil. Locked.
func (b *Broker) handleOf(t *tab) *handle {
	conn := t.profile.conn
	if t.handle != nil || conn == nil || t.gone {
		return t.handle
	}
	t.lastUsed = time.Now()
	id, nextRef := t.BrowserID, t.NextRef
	h := &handle{conn: conn, stream: rawcdp.NewStream()}
	h.cdp = sync.OnceValue(func() browser.Tab { return conn.Tab(id) })
	var stopListening func()
	h.page = sync.OnceValue(func() *page.Page {
		stopListening = h.cdp().Listen(func(event browser.Event) {
			b.followNavigation(t, event)
			h.stream.Hear(event)
		})
		pg := page.New(h.cdp(), host{b, t}, nextRef)
		pg.SetWatched(get(b, func() bool {
			h.mask = pg.Mask
			return t.active
		}))
		return pg
	})
	ref := t.Ref
	h.extra = sync.OnceValue(func() *extra.Tab {
		h.extraInUse.Store(extra.NewTab(ref, id, h.cdp(), h.page(), func() bool { return get(b, func() bool { return b.ownerMaySee(t) }) }))
		return h.extraInUse.Load()
	})
	h.close = sync.OnceFunc(func() {
		if recorder := h.extraInUse.Load(); recorder != nil {
			recorder.Close()
		}
		h.page().Close()
		stopListening()
		h.stream.End()
	})
	t.handle = h
	return h
}

// disconnected reports whether the handle's connection has ended.
func (h *handle) disconnected() bool {
	select {
	case <-h.conn.Done():
		return true
	default:
		return false
	}
}

// wake returns the handle of a tab that is about to be used, or nil, and puts off its rest. Locked.
func (b *Broker) wake(t *tab) *handle {
	h := b.handleOf(t)
	if h != nil {
		h.resting, t.lastUsed = false, time.Now()
	}
	return h
}

// followNavigation keeps a tab's URL current. The browser's own report can come after the next
// step has been ruled on; this event cannot.
func (b *Broker) followNavigation(t *tab, event browser.Event) {
	if event.Method != "Page.frameNavigated" || event.Session != "" {
		return
	}
	if frame := gjson.GetBytes(event.Params, "frame"); !frame.Get("parentId").Exists() {
		url := frame.Get("unreachableUrl").String()
		if url == "" {
			url = frame.Get("url").String() + frame.Get("urlFragment").String()
		}
		b.update(func() {
			t.url = t.masked(url)
			if t.handle != nil {
				t.handle.gateClear = time.Time{}
			}
			b.restIfShutOut(t)
		})
	}
}

// dropHandle lets go of a tab's handle, whose connection or tab has gone. Locked.
func (b *Broker) dropHandle(t *tab) {
	if h := t.handle; h != nil {
		t.handle = nil
		// This may be the driver's read loop, which closing could wait for.
		go h.close()
	}
}

// retire detaches from a tab and lets go of its handle, so that nothing of one holder's is left
// for the next. Locked.
func (b *Broker) retire(t *tab) {
	if h := t.handle; h != nil {
		t.handle = nil
		b.detach(t, h, h.close)
	}
}

// rest detaches from a tab, so that Chrome's debugging bar goes away. Locked.
func (b *Broker) rest(t *tab) {
	if h := t.handle; h != nil && !h.resting {
		h.resting, h.pinned, h.busy = true, false, false
		b.detach(t, h, func() {})
	}
}

// detach ends an attachment in the background. Calls wait for that, or it would end theirs. Locked.
func (b *Broker) detach(t *tab, h *handle, then func()) {
	t.detaching++
	b.spawn(func(ctx context.Context) error {
		h.page().Rest(ctx)
		then()
		b.update(func() { t.detaching-- })
		return nil
	})
}

// restIfShutOut detaches, once no step runs in it, from a killed profile's tab or a shared one that
// has left its site. Locked.
func (b *Broker) restIfShutOut(t *tab) {
	switch {
	case len(t.calls) > 0:
	case t.staysShared(t.url) != nil:
		// Its logs and events go too, since they tell of the other site.
		b.retire(t)
	case t.profile.Killed:
		b.rest(t)
	}
}

// rulesChanged has a tab's page ask again whether its documents are guarded. Locked.
func (b *Broker) rulesChanged(t *tab) {
	if h := t.handle; h != nil {
		b.later(func() { h.page().RulesChanged() })
	}
}
