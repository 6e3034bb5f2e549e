// Package wire is what a desktop and a relay agree on.
//
// The desktop dials a WebSocket and then serves HTTP/2 inside it, with the relay as the client.
// HTTP/2 gives each call its own stream, flow control and cancellation, so that a large reply or a
// slow reader holds up no other call.
package wire

import (
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"tabwarden/broker/model"
)

// The relay's routes for desktops.
const (
	// RoutePair takes a Claim and answers with a Pairing.
	RoutePair = "/pair"
	// RouteDevice needs the device token. GET opens the tunnel and DELETE ends the pairing.
	RouteDevice = "/device"
)

// The desktop's routes inside the tunnel. All are POST.
const (
	// RouteCall is one MCP request of the App in its query.
	RouteCall = "/call"
	// RouteApprove asks the person about the App in its query, showing the code in its body. It
	// answers 204 for yes, 403 for no, and 429 while another such question is open.
	RouteApprove = "/approve"
	// RouteMove asks the desktop to dial again while the calls on this tunnel finish.
	RouteMove = "/move"
)

// The WebSocket close codes by which a relay says why it ends a tunnel.
const (
	CloseReplaced = 4001
	CloseRevoked  = 4003
)

// MaxCalls is how many requests one tunnel carries at once.
const MaxCalls = 64

// Claim redeems a pairing code.
type Claim struct {
	Code string `json:"code"`
	// Name is what the relay's administrator sees, unless they gave the code a name.
	Name string `json:"name"`
}

// Pairing is all that a new device gets. The relay keeps only digests of the tokens.
type Pairing struct {
	DeviceToken string `json:"device_token"`
	MCPToken    string `json:"mcp_token"`
	MCPURL      string `json:"mcp_url"`
}

// App is a remote agent program.
type App struct {
	// ID is chosen by the relay and is new for each approval.
	ID string
	// Label is what the app calls itself, so it proves nothing.
	Label string
}

// Query returns the query parameters that name the app.
func (a App) Query() url.Values { return url.Values{"app": {a.ID}, "label": {a.Label}} }

// AppOf reads what Query wrote.
func AppOf(query url.Values) App { return App{ID: query.Get("app"), Label: query.Get("label")} }

// Label makes a stranger's text fit to show as a name: one line of at most limit visible characters.
func Label(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	runes := []rune(strings.Join(words, " "))
	return strings.TrimSpace(string(runes[:min(len(runes), limit)]))
}

// CopyHeaders copies the headers that MCP needs, in either direction. Credentials, cookies and the
// client's name are not among them.
func CopyHeaders(to, from http.Header) {
	for name, values := range from {
		switch name {
		case "Accept", "Content-Type", "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name",
			model.HeaderSession, model.HeaderParentSession:
			to[name] = values
		}
	}
}
