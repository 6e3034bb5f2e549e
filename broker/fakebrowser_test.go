package broker_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// fakeBrowser is a browser whose every answer and outage a test decides, which no real one allows.
// The end-to-end tests run the same rules against Chromium.
type fakeBrowser struct {
	mu       sync.Mutex
	info     browser.Info
	conn     *fakeConn
	windows  []browser.WindowInfo
	tabs     []browser.TabInfo
	groups   map[browser.GroupID]browser.Group
	lastID   int
	outcomes map[string]json.RawMessage
	// received are the agents' commands in the order of arrival. While slow is set, their replies wait in held.
	received []received
	slow     bool
	held     []func()
	// refusals counts the coming OpenTab calls that fail. stuckTitles makes groups keep their titles.
	refusals    int
	stuckTitles bool
}

type received struct {
	tab                browser.TabID
	method, expression string
}

func newFakeBrowser(launchToken string) *fakeBrowser {
	return &fakeBrowser{
		info:     browser.Info{Identity: rand.Text(), LaunchToken: launchToken, Run: rand.Text(), Product: "Fake", Version: "1"},
		windows:  []browser.WindowInfo{{ID: "main", Normal: true, LastFocused: true}},
		groups:   map[browser.GroupID]browser.Group{},
		outcomes: map[string]json.RawMessage{},
	}
}

func (f *fakeBrowser) with(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fakeBrowser) dial() *fakeConn {
	f.drop()
	conn := &fakeConn{fakeBrowser: f, done: make(chan struct{}), listeners: map[browser.TabID]*browser.Listeners{}}
	f.with(func() { f.conn = conn })
	return conn
}

func (f *fakeBrowser) current() (conn *fakeConn) {
	f.with(func() { conn = f.conn })
	return conn
}

func (f *fakeBrowser) drop() {
	if conn := f.current(); conn != nil {
		conn.Close()
	}
}

// answer lets the replies that were held back go.
func (f *fakeBrowser) answer() {
	var held []func()
	f.with(func() { held, f.held, f.slow = f.held, nil, false })
	for _, settle := range held {
		settle()
	}
}

func (f *fakeBrowser) expressions() (all []string) {
	f.with(func() {
		for _, command := range f.received {
			all = append(all, command.expression)
		}
	})
	return all
}

func (f *fakeBrowser) addTab(info browser.TabInfo) browser.TabInfo {
	f.with(func() {
		f.lastID++
		info.ID = browser.TabID(fmt.Sprint(f.lastID))
		f.tabs = append(f.tabs, info)
	})
	return info
}

func (f *fakeBrowser) openTabs() (tabs []browser.TabInfo) {
	f.with(func() { tabs = slices.Clone(f.tabs) })
	return tabs
}

// report tells the broker of a change, if it is connected.
func (f *fakeBrowser) report(change func(browser.Observer)) {
	if conn := f.current(); conn != nil {
		conn.changes.Report(change)
	}
}

func (f *fakeBrowser) closeTab(id browser.TabID) {
	f.with(func() { f.tabs = slices.DeleteFunc(f.tabs, func(tab browser.TabInfo) bool { return tab.ID == id }) })
	f.report(func(o browser.Observer) { o.TabClosed(id) })
}

func (f *fakeBrowser) emit(id browser.TabID, method, params string) {
	f.current().listenersOf(id).Tell(browser.Event{Method: method, Params: json.RawMessage(params)})
}

// fakeConn is one connection to a fakeBrowser.
type fakeConn struct {
	*fakeBrowser
	browser.Browser // what the broker never calls
	changes         browser.Changes
	listeners       map[browser.TabID]*browser.Listeners
	open            []*browser.Reply
	done            chan struct{}
}

func (c *fakeConn) Info() browser.Info               { return c.info }
func (c *fakeConn) Observe(o browser.Observer)       { c.changes.Observe(o) }
func (c *fakeConn) Display(browser.View)             {}
func (c *fakeConn) Done() <-chan struct{}            { return c.done }
func (c *fakeConn) Tab(id browser.TabID) browser.Tab { return fakeTab{c, id, c.listenersOf(id)} }

func (c *fakeConn) UngroupTabs(context.Context, ...browser.TabID) error { return c.alive() }
func (c *fakeConn) ShowTab(context.Context, browser.TabID) error        { return c.alive() }

func (c *fakeConn) alive() error {
	if c.current() != c {
		return browser.ErrNotSent
	}
	return nil
}

func (c *fakeConn) listenersOf(id browser.TabID) (listeners *browser.Listeners) {
	c.with(func() {
		if c.listeners[id] == nil {
			c.listeners[id] = &browser.Listeners{}
		}
		listeners = c.listeners[id]
	})
	return listeners
}

func (c *fakeConn) Close() error {
	c.with(func() {
		if c.conn == c {
			c.conn = nil
			close(c.done)
			for _, reply := range c.open {
				reply.Settle(nil, browser.ErrDisconnected)
			}
		}
	})
	return nil
}

func (c *fakeConn) Inventory(context.Context) (inventory browser.Inventory, err error) {
	c.with(func() {
		inventory.Windows, inventory.Tabs = slices.Clone(c.windows), slices.Clone(c.tabs)
		for _, group := range c.groups {
			inventory.Groups = append(inventory.Groups, group)
		}
	})
	return inventory, c.alive()
}

func (c *fakeConn) OpenTab(_ context.Context, window browser.WindowID) (browser.TabInfo, error) {
	err := c.alive()
	c.with(func() {
		if c.refusals > 0 {
			c.refusals--
			err = &browser.CDPError{Message: "Tabs cannot be edited right now"}
		}
	})
	if err != nil {
		return browser.TabInfo{}, err
	}
	if window == "" {
		window = "main"
	}
	return c.addTab(browser.TabInfo{Window: window, URL: "about:blank"}), nil
}

func (c *fakeConn) CloseTabs(_ context.Context, ids ...browser.TabID) error {
	for _, id := range ids {
		c.closeTab(id)
	}
	return nil
}

func (c *fakeConn) GroupTabs(_ context.Context, group browser.Group, _ ...browser.TabID) (browser.GroupID, error) {
	c.with(func() {
		if group.ID == "" {
			group.ID = browser.GroupID(rand.Text())
		} else if c.stuckTitles {
			return
		}
		c.groups[group.ID] = group
	})
	return group.ID, c.alive()
}

func (c *fakeConn) Outcome(_ context.Context, op string) (result json.RawMessage, err error) {
	if c.with(func() { result = c.outcomes[op] }); result == nil {
		return nil, browser.ErrOutcomeUnknown
	}
	return result, nil
}

type fakeTab struct {
	conn *fakeConn
	id   browser.TabID
	*browser.Listeners
}

func (t fakeTab) Detach(context.Context) error { return nil }

func (t fakeTab) Download(context.Context, string, string) (string, error) {
	return "", errors.ErrUnsupported
}

func (t fakeTab) Start(command browser.Command) browser.Pending {
	c, reply := t.conn, browser.NewReply()
	params, _ := json.Marshal(command.Params)
	expression := gjson.GetBytes(params, "expression").String()
	c.with(func() {
		switch {
		case c.conn != c:
			reply.Settle(nil, browser.ErrNotSent)
		case command.Method == "Page.getFrameTree":
			reply.Settle(json.RawMessage(`{"frameTree":{"frame":{"id":"top","url":"about:blank"}}}`), nil)
		case command.Method == "Page.createIsolatedWorld" || expression == "refuse":
			reply.Settle(nil, &browser.CDPError{Code: -32000, Message: "Refused"})
		case command.Op == "":
			reply.Settle(json.RawMessage("{}"), nil)
		default:
			result, _ := json.Marshal(map[string]string{"echo": expression})
			c.received, c.outcomes[command.Op] = append(c.received, received{t.id, command.Method, expression}), result
			if !c.slow || command.Method == "Page.handleJavaScriptDialog" {
				reply.Settle(result, nil)
				return
			}
			c.open, c.held = append(c.open, reply), append(c.held, func() { reply.Settle(result, nil) })
		}
	})
	return reply
}
