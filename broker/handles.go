package broker

import (
	"context"
	"sync"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/page"
	"tabwarden/broker/rawcdp"
)

// handle is our way into one tab over one connection. Its parts are made on first use, outside the
// broker's lock, because a driver may be calling us while we call it.
type handle struct {
	conn   browser.Browser
	cdp    func() browser.Tab
	page   func() *page.Page
	close  func()
	stream *rawcdp.Stream
	// resting is set while it is detached. A pinned one holds state that a detach would lose.
	resting, pinned bool
}

// handleOf returns the handle of a tab whose profile is connected, or nil. Locked.
func (b *Broker) handleOf(t *tab) *handle {
	conn := t.profile.conn
	if t.handle != nil || conn == nil || t.gone {
		return t.handle
	}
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
		pg.SetWatched(get(b, func() bool { return t.active }))
		return pg
	})
	h.close = sync.OnceFunc(func() {
		h.page().Close()
		stopListening()
		h.stream.End()
	})
	t.handle = h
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
		b.update(func() { t.url = url })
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

// rest detaches from a tab, so that Chrome's debugging bar goes away. Locked.
func (b *Broker) rest(t *tab) {
	if h := t.handle; h != nil && !h.resting {
		h.resting, h.pinned = true, false
		b.spawn(func(ctx context.Context) error {
			h.page().Rest(ctx)
			return nil
		})
	}
}

// restIfKilled detaches from a killed profile's tab once no step runs in it. Locked.
func (b *Broker) restIfKilled(t *tab) {
	if t.profile.Killed && len(t.calls) == 0 {
		b.rest(t)
	}
}

// rulesChanged has a tab's page ask again whether its documents are guarded. Locked.
func (b *Broker) rulesChanged(t *tab) {
	if h := t.handle; h != nil {
		b.later(func() { h.page().RulesChanged() })
	}
}
