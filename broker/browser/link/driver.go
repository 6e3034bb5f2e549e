package link

import (
	"bytes"
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"tabwarden/broker/browser"
)

// displayEvery spaces out views, so that busy agents do not spend the link on redrawing badges.
const displayEvery = 100 * time.Millisecond

// args are the named parameters of a call. extension/worker/calls.js lists the calls.
type args map[string]any

// driver is the browser.Browser of one connection.
type driver struct {
	*conn
	info      browser.Info
	listeners listeners
	changes   browser.Changes

	view        atomic.Pointer[browser.View]
	viewChanged chan struct{}
}

func newDriver(socket *websocket.Conn) *driver {
	d := &driver{conn: newConn(socket), viewChanged: make(chan struct{}, 1)}
	d.listeners.byTab = map[browser.TabID]*audience{}
	go func() {
		d.readLoop(d.hear)
		d.listeners.end()
	}()
	go d.writeLoop()
	go d.heartbeat()
	go d.displayLoop()
	return d
}

func (d *driver) hear(m message) {
	if m.notice == "" {
		d.listeners.tell(m.tab, browser.Event{Session: m.session, Method: m.method, Params: m.body})
		return
	}
	n := notice{kind: m.notice}
	if json.Unmarshal(m.body, &n) == nil {
		d.changes.Report(n.tell)
	}
}

func (d *driver) Info() browser.Info { return d.info }

func (d *driver) Observe(observer browser.Observer) { d.changes.Observe(observer) }

func (d *driver) Inventory(ctx context.Context) (inventory browser.Inventory, err error) {
	err = d.call(ctx, "inventory", nil, &inventory)
	return inventory, err
}

func (d *driver) OpenTab(ctx context.Context, window browser.WindowID) (tab browser.TabInfo, err error) {
	err = d.call(ctx, "openTab", args{"window": window}, &tab)
	return tab, err
}

func (d *driver) CloseTabs(ctx context.Context, tabs ...browser.TabID) error {
	return d.call(ctx, "closeTabs", args{"tabs": orEmpty(tabs)}, nil)
}

func (d *driver) ShowTab(ctx context.Context, tab browser.TabID) error {
	return d.call(ctx, "showTab", args{"tab": tab}, nil)
}

func (d *driver) GroupTabs(ctx context.Context, group browser.Group, tabs ...browser.TabID) (id browser.GroupID, err error) {
	err = d.call(ctx, "groupTabs", args{"group": group, "tabs": orEmpty(tabs)}, &id)
	return id, err
}

func (d *driver) UngroupTabs(ctx context.Context, tabs ...browser.TabID) error {
	return d.call(ctx, "ungroupTabs", args{"tabs": orEmpty(tabs)}, nil)
}

func (d *driver) OpenWindow(ctx context.Context) (tab browser.TabInfo, err error) {
	err = d.call(ctx, "openWindow", nil, &tab)
	return tab, err
}

func (d *driver) PlaceWindow(ctx context.Context, window browser.WindowID, to browser.Placement) (now browser.Placement, err error) {
	err = d.call(ctx, "placeWindow", args{"window": window, "to": to}, &now)
	return now, err
}

func (d *driver) Tab(id browser.TabID) browser.Tab { return tab{d, id} }

func (d *driver) Outcome(ctx context.Context, op string) (json.RawMessage, error) {
	return d.start("outcome", args{"op": op}).Wait(ctx)
}

func (d *driver) Chrome(ctx context.Context, function string, arguments ...any) (json.RawMessage, error) {
	return d.start("chrome", args{"name": function, "args": orEmpty(arguments)}).Wait(ctx)
}

func (d *driver) Display(view browser.View) {
	d.view.Store(&view)
	signal(d.viewChanged)
}

// displayLoop sends the latest view whenever it differs from the last one sent.
func (d *driver) displayLoop() {
	var shown json.RawMessage
	for {
		select {
		case <-d.viewChanged:
		case <-d.done:
			return
		}
		view, err := json.Marshal(d.view.Load())
		if err != nil || bytes.Equal(view, shown) {
			continue
		}
		shown = view
		_ = d.call(context.Background(), "display", shown, nil) // It fails only with the connection.
		select {
		case <-time.After(displayEvery):
		case <-d.done:
		}
	}
}

// orEmpty makes a nil slice travel as [] and not as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
