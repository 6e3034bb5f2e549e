package link

import (
	"context"
	"encoding/json"
	"maps"
	"sync"

	"tabwarden/broker/browser"
)

// tab is only a name: the attachment lives in the extension, where it can outlast this connection.
type tab struct {
	driver *driver
	id     browser.TabID
}

func (t tab) Start(command browser.Command) browser.Pending {
	return t.driver.start("cdp", cdpParams{Tab: t.id, Session: command.Session, Method: command.Method, Params: command.Params, Op: command.Op})
}

func (t tab) Listen(hear func(browser.Event)) (stop func()) {
	return t.driver.listeners.add(t.id, hear)
}

func (t tab) Download(ctx context.Context, guid, _ string) (path string, err error) {
	err = t.driver.call(ctx, "download", args{"guid": guid}, &path)
	return path, err
}

func (t tab) Detach(ctx context.Context) error {
	return t.driver.call(ctx, "detach", args{"tab": t.id}, nil)
}

// listeners routes CDP events by tab. A tab has an entry only while somebody listens to it.
type listeners struct {
	mu    sync.Mutex
	byTab map[browser.TabID]*audience
}

type audience struct {
	browser.Listeners
	size int
}

func (l *listeners) add(id browser.TabID, hear func(browser.Event)) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byTab[id] == nil {
		l.byTab[id] = &audience{}
	}
	a := l.byTab[id]
	a.size++
	leave := a.Listen(hear)
	return sync.OnceFunc(func() {
		leave()
		l.mu.Lock()
		defer l.mu.Unlock()
		if a.size--; a.size == 0 {
			delete(l.byTab, id)
		}
	})
}

func (l *listeners) tell(id browser.TabID, event browser.Event) {
	l.mu.Lock()
	a := l.byTab[id]
	l.mu.Unlock()
	if a != nil {
		a.Tell(event)
	}
}

// end gives every listener the last event of the connection.
func (l *listeners) end() {
	l.mu.Lock()
	all := maps.Clone(l.byTab)
	l.mu.Unlock()
	for _, a := range all {
		a.Tell(browser.Event{Method: browser.EventDetached, Params: json.RawMessage(`{"reason":"disconnected"}`)})
	}
}
