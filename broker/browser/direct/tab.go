package direct

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// tab is one page target. Browser.mu guards the fields below listeners.
type tab struct {
	b         *Browser
	id        browser.TabID
	listeners browser.Listeners
	closed    chan struct{}

	info browser.TabInfo
	// session is empty while the tab is not attached.
	session string
	// waiting holds, in order, the commands that wait for an attachment under way.
	waiting []command
}

type command struct {
	child   string
	encoded []byte
	reply   *browser.Reply
}

// session is the attachment to a tab or, if it has a parent, to one of its frames or workers.
type session struct {
	tab    *tab
	parent string
}

// errNoSession is what Chrome says of a session that has ended.
var errNoSession = &browser.CDPError{Code: -32001, Message: "Session with given id not found."}

// Tab implements browser.Browser.
func (b *Browser) Tab(id browser.TabID) browser.Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.tabs[id]; t != nil {
		return t
	}
	return &tab{b: b, id: id}
}

func (t *tab) Listen(hear func(browser.Event)) (stop func()) { return t.listeners.Listen(hear) }

func (t *tab) Start(c browser.Command) browser.Pending {
	reply := browser.NewReply()
	if c.Op != "" {
		t.b.outcomes.keep(c.Op, reply)
	}
	encoded, err := encode(c.Method, c.Params)
	if err != nil {
		reply.Settle(nil, err)
		return reply
	}
	next := command{c.Session, encoded, reply}

	t.b.mu.Lock()
	gone, attached, first := t.b.tabs[t.id] != t, t.session != "", len(t.waiting) == 0
	switch {
	case gone:
		reply.Settle(nil, browser.ErrTabGone)
	case attached:
		t.send(next)
	default:
		t.waiting = append(t.waiting, next)
	}
	t.b.mu.Unlock()

	if !gone && !attached && first {
		t.b.call("Target.attachToTarget", object{"targetId": t.id, "flatten": true}, t.attached)
	}
	return reply
}

// send needs Browser.mu, which keeps the commands in order.
func (t *tab) send(c command) {
	target := t.session
	if c.child != "" {
		// One socket carries every tab's sessions, and a command must not reach another tab's.
		if t.b.sessions[c.child].tab != t {
			c.reply.Settle(nil, errNoSession)
			return
		}
		target = c.child
	}
	if err := t.b.conn.send(target, c.encoded, c.reply.Settle); err != nil {
		c.reply.Settle(nil, err)
	}
}

func (t *tab) attached(result json.RawMessage, err error) {
	t.b.mu.Lock()
	defer t.b.mu.Unlock()
	waiting := t.waiting
	t.waiting = nil
	if err != nil {
		for _, c := range waiting {
			c.reply.Settle(nil, attachFailure(err))
		}
		return
	}
	t.session = sessionIn(result)
	t.b.sessions[t.session] = session{tab: t}
	for _, c := range waiting {
		t.send(c)
	}
}

func attachFailure(err error) error {
	switch {
	case isTargetGone(err):
		return browser.ErrTabGone
	case errors.Is(err, browser.ErrDisconnected), errors.Is(err, browser.ErrNotSent):
		return browser.ErrNotSent
	}
	return browser.ErrNotDebuggable
}

func (t *tab) Detach(ctx context.Context) error {
	t.b.mu.Lock()
	id := t.session
	t.b.mu.Unlock()
	if id == "" {
		return nil
	}
	err := t.b.send(ctx, "Target.detachFromTarget", object{"sessionId": id}, nil)
	if _, endedAlready := errors.AsType[*browser.CDPError](err); endedAlready {
		return nil
	}
	return err
}

func (b *Browser) hearSession(event browser.Event) {
	b.mu.Lock()
	from, known := b.sessions[event.Session]
	if known && event.Method == "Target.attachedToTarget" {
		b.sessions[sessionIn(event.Params)] = session{tab: from.tab, parent: event.Session}
	}
	b.mu.Unlock()
	// Chrome does not announce every ending, so endSessions does it for all.
	if !known || event.Method == browser.EventDetached {
		return
	}
	if from.parent == "" {
		event.Session = ""
	}
	from.tab.listeners.Tell(event)
	if event.Method == "Target.detachedFromTarget" {
		b.endSessions(sessionIn(event.Params), "")
	}
}

// endSessions ends a session and those below it. The empty ID is the browser's, above all others.
func (b *Browser) endSessions(id, reason string) {
	var children []string
	b.mu.Lock()
	ended, known := b.sessions[id]
	delete(b.sessions, id)
	wholeTab := known && ended.parent == ""
	if wholeTab {
		ended.tab.session = ""
	}
	for child, s := range b.sessions {
		if s.parent == id {
			children = append(children, child)
		}
	}
	b.mu.Unlock()

	for _, child := range children {
		b.endSessions(child, reason)
	}
	if wholeTab {
		params, _ := json.Marshal(object{"reason": reason})
		ended.tab.listeners.Tell(browser.Event{Method: browser.EventDetached, Params: params})
	}
	if known {
		b.conn.abandon(id)
	}
}

func sessionIn(params json.RawMessage) string { return gjson.GetBytes(params, "sessionId").Str }
