package relaytest

import (
	"context"
	"net/http"
	"path"
	"slices"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/zalando/go-keyring"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/relay"
	"tabwarden/broker/remote"
)

// No test's pairing goes into the credential store of whoever runs it.
func init() { keyring.MockInitWithError(keyring.ErrUnsupportedPlatform) }

// Desktop is a real link with a small MCP server behind it. Its tool "echo" returns its text, and
// "hold" does so once Release has been called.
type Desktop struct {
	*remote.Link
	control.Paired
	ID   string
	Home home.Home
	// Questions receives each sign-in that the person is asked about.
	Questions chan Question
	Release   func()

	mu      sync.Mutex
	handler http.Handler
	state   control.Remote
	calls   []string
	client  string
}

// Question is a pop-up. Withdrawn is closed when it goes away.
type Question struct {
	App, Code string
	Answer    chan<- bool
	Withdrawn <-chan struct{}
}

// NewDesktop starts a desktop on a home, which may hold a pairing already.
func NewDesktop(t testing.TB, h home.Home) *Desktop {
	released := make(chan struct{})
	d := &Desktop{Home: h, Questions: make(chan Question, 1), Release: sync.OnceFunc(func() { close(released) })}
	tools := server.NewMCPServer("desktop", "1")
	for _, name := range []string{"echo", "hold"} {
		tools.AddTool(mcp.NewTool(name), func(_ context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text := call.GetString("text", "")
			d.locked(func() { d.calls = append(d.calls, text) })
			if name == "hold" {
				<-released
			}
			return mcp.NewToolResultText(text), nil
		})
	}
	d.handler = server.NewStreamableHTTPServer(tools, server.WithStateLess(true))
	d.Link = remote.Start(remote.Options{Home: h, Serve: d.serve, Approve: d.approve, Changed: func(state control.Remote) {
		d.locked(func() { d.state = state })
	}})
	t.Cleanup(d.Release)
	t.Cleanup(d.Close)
	return d
}

// Pair starts a desktop that dials origin, and waits until the relay holds it.
func Pair(t testing.TB, admin relay.Admin, origin, name string) *Desktop {
	t.Helper()
	invitation, err := admin.Invite(t.Context(), name)
	Must(t, err)
	d := NewDesktop(t, home.Home(t.TempDir()))
	d.Paired, err = d.Pair(t.Context(), control.Pairing{URL: origin, Code: invitation.Code})
	Must(t, err)
	d.ID = path.Base(d.URL)
	browsertest.Eventually(t, "the device is connected", func() bool {
		devices, _ := admin.Devices(t.Context())
		return slices.ContainsFunc(devices, func(device relay.Device) bool { return device.ID == d.ID && device.Connected })
	})
	return d
}

func (d *Desktop) locked(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f()
}

func (d *Desktop) serve(app string) (handler http.Handler) {
	d.locked(func() { d.client, handler = app, d.handler })
	return handler
}

func (d *Desktop) approve(ctx context.Context, app, code string) bool {
	answer := make(chan bool, 1)
	d.Questions <- Question{App: app, Code: code, Answer: answer, Withdrawn: ctx.Done()}
	select {
	case allowed := <-answer:
		return allowed
	case <-ctx.Done():
		return false
	}
}

// Handle puts another handler in the place of the MCP server.
func (d *Desktop) Handle(handler http.HandlerFunc) { d.locked(func() { d.handler = handler }) }

// State is what the link last reported.
func (d *Desktop) State() (state control.Remote) {
	d.locked(func() { state = d.state })
	return state
}

// Calls returns the text of every tool call that has arrived.
func (d *Desktop) Calls() (texts []string) {
	d.locked(func() { texts = slices.Clone(d.calls) })
	return texts
}

// Client is the name under which the latest request was served.
func (d *Desktop) Client() (name string) {
	d.locked(func() { name = d.client })
	return name
}
