package direct

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"path"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"tabwarden/broker/browser"
)

// Browser is the browser.Browser that Dial returns.
type Browser struct {
	conn      *conn
	info      browser.Info
	changes   browser.Changes
	downloads recent[*browser.Reply]
	outcomes  recent[*browser.Reply]
	done      chan struct{}

	// mu guards these maps and every tab's fields. It is never held while others' code runs.
	mu       sync.Mutex
	tabs     map[browser.TabID]*tab
	sessions map[string]session
	// started is set once the tabs that were open before the connection are known.
	started bool
}

type object = map[string]any

func newBrowser(socket *websocket.Conn) *Browser {
	b := &Browser{
		conn:     newConn(socket),
		done:     make(chan struct{}),
		tabs:     map[browser.TabID]*tab{},
		sessions: map[string]session{},
	}
	go func() {
		b.conn.run(b.hear)
		b.endSessions("", "disconnected")
		close(b.done)
	}()
	return b
}

func (b *Browser) start(ctx context.Context, endpointPath string) error {
	discovered := browser.NewReply()
	b.call("Target.setDiscoverTargets", object{"discover": true, "filter": []object{{"type": "page"}}},
		func(result json.RawMessage, err error) {
			b.mu.Lock()
			b.started = true
			b.mu.Unlock()
			discovered.Settle(result, err)
		})
	// "default" turns on the events and leaves the person's download folder and prompts as they are.
	b.Start("Browser.setDownloadBehavior", object{"behavior": "default", "eventsEnabled": true})

	var version struct{ Product, UserAgent string }
	if err := b.send(ctx, "Browser.getVersion", nil, &version); err != nil {
		return err
	}
	b.info = describe(version.Product, version.UserAgent, endpointPath)
	_, err := discovered.Wait(ctx)
	return err
}

func describe(product, userAgent, endpointPath string) browser.Info {
	// Chrome ends its endpoint with an ID that it draws at each start.
	info := browser.Info{Run: path.Base(endpointPath)}
	if !strings.HasPrefix(endpointPath, "/devtools/browser/") {
		info.Run = rand.Text()
	}
	info.Product, info.Version, _ = strings.Cut(product, "/")
	if info.Product == "Edg" {
		info.Product = "Edge"
	}
	for marker, platform := range map[string]string{"Windows": "win", "Macintosh": "mac", "Linux": "linux"} {
		if strings.Contains(userAgent, marker) {
			info.Platform = platform
		}
	}
	return info
}

// call sends a command to the browser itself, and gives its outcome to then.
func (b *Browser) call(method string, params any, then settle) {
	command, err := encode(method, params)
	if err == nil {
		err = b.conn.send("", command, then)
	}
	if err != nil {
		then(nil, err)
	}
}

// Start sends a command to the browser itself, and not to one of its tabs.
func (b *Browser) Start(method string, params any) browser.Pending {
	reply := browser.NewReply()
	b.call(method, params, reply.Settle)
	return reply
}

func (b *Browser) send(ctx context.Context, method string, params, out any) error {
	result, err := b.Start(method, params).Wait(ctx)
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(result, out)
}

func (b *Browser) hear(event browser.Event) {
	if event.Session != "" {
		b.hearSession(event)
		return
	}
	switch event.Method {
	case "Target.targetCreated", "Target.targetInfoChanged":
		b.targetSeen(event.Params)
	case "Target.targetDestroyed":
		b.targetDestroyed(event.Params)
	case "Target.detachedFromTarget":
		b.endSessions(sessionIn(event.Params), "target_closed")
	case "Browser.downloadProgress":
		b.downloadProgressed(event.Params)
	}
}

// Info implements browser.Browser.
func (b *Browser) Info() browser.Info { return b.info }

// Observe implements browser.Browser.
func (b *Browser) Observe(observer browser.Observer) { b.changes.Observe(observer) }

// Outcome knows only the commands of this connection: Chrome keeps no record of an earlier one.
func (b *Browser) Outcome(ctx context.Context, op string) (json.RawMessage, error) {
	reply, known := b.outcomes.get(op)
	if !known {
		return nil, browser.ErrOutcomeUnknown
	}
	return reply.Wait(ctx)
}

// GroupTabs does nothing: CDP has no tab groups.
func (b *Browser) GroupTabs(context.Context, browser.Group, ...browser.TabID) (browser.GroupID, error) {
	return "", nil
}

// UngroupTabs does nothing: CDP has no tab groups.
func (b *Browser) UngroupTabs(context.Context, ...browser.TabID) error { return nil }

// Chrome returns browser.ErrUnsupported.
func (b *Browser) Chrome(context.Context, string, ...any) (json.RawMessage, error) {
	return nil, browser.ErrUnsupported
}

// Display does nothing: without the extension there is nowhere to show a view.
func (b *Browser) Display(browser.View) {}

// Done implements browser.Browser.
func (b *Browser) Done() <-chan struct{} { return b.done }

// Close implements browser.Browser.
func (b *Browser) Close() error {
	_ = b.conn.socket.Close()
	return nil
}
