package browser

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
)

// Reply is the Pending that drivers hand out.
type Reply struct {
	once   sync.Once
	done   chan struct{}
	result json.RawMessage
	err    error
}

// NewReply returns a Reply that waits to be settled.
func NewReply() *Reply { return &Reply{done: make(chan struct{})} }

// Settle gives the Reply its outcome. The first one holds.
func (r *Reply) Settle(result json.RawMessage, err error) {
	r.once.Do(func() {
		r.result, r.err = result, err
		close(r.done)
	})
}

// Wait implements Pending.
func (r *Reply) Wait(ctx context.Context) (json.RawMessage, error) {
	select {
	case <-r.done:
		return r.result, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Listeners are those who hear one tab's events. The zero value is ready.
type Listeners struct {
	mu sync.Mutex
	// The slice is replaced and never changed, so a listener may stop itself while it is called.
	all []*func(Event)
}

// Listen implements Tab.Listen.
func (l *Listeners) Listen(hear func(Event)) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(slices.Clip(l.all), &hear)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.all = slices.DeleteFunc(slices.Clone(l.all), func(other *func(Event)) bool { return other == &hear })
	}
}

// Tell calls each listener.
func (l *Listeners) Tell(event Event) {
	l.mu.Lock()
	all := l.all
	l.mu.Unlock()
	for _, hear := range all {
		(*hear)(event)
	}
}

// Changes passes changes on to the Observer, and keeps them until there is one. The zero value is ready.
type Changes struct {
	mu       sync.Mutex
	observer Observer
	backlog  []func(Observer)
}

// maxBacklog bounds the changes kept for a connection that nobody observes. The oldest go first.
const maxBacklog = 4096

// Observe implements Browser.Observe.
func (c *Changes) Observe(observer Observer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observer = observer
	for _, change := range c.backlog {
		change(observer)
	}
	c.backlog = nil
}

// Report delivers one change.
func (c *Changes) Report(change func(Observer)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.observer != nil {
		change(c.observer)
		return
	}
	if len(c.backlog) == maxBacklog {
		c.backlog = c.backlog[1:]
	}
	c.backlog = append(c.backlog, change)
}
