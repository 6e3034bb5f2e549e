package browser

import (
	"context"
	"encoding/json"
	"errors"
)

// Tab sends CDP to one tab and its frames. It attaches on the first command, and again on the first
// after a detach. An attachment can outlive a connection, so domains may be enabled already; an open
// dialog is then announced again. All methods are safe for concurrent use.
type Tab interface {
	// Start sends a command without waiting. Commands reach Chrome in the order of the Start calls.
	Start(Command) Pending
	// Listen calls hear for each event, in order, on the driver's read loop, so it must not wait for
	// a reply. An event that Chrome sent before a reply is heard before that reply is delivered.
	Listen(hear func(Event)) (stop func())
	// Download waits for the download that a Page.downloadWillBegin event announced, and returns
	// the path at which the browser stored it.
	Download(ctx context.Context, guid, url string) (path string, err error)
	// Detach ends the attachment, which removes Chrome's debugging bar. Listeners hear EventDetached.
	Detach(ctx context.Context) error
}

// Command is one CDP call.
type Command struct {
	// Session names a child session (a cross-site frame). Empty is the tab itself.
	Session string
	Method  string
	// Params is anything that marshals to a JSON object, or nil.
	Params any
	// Op, if set, is the key under which Browser.Outcome finds the result later.
	Op string
}

// Pending is a command under way. Nobody need wait for it.
type Pending interface {
	// Wait returns the raw result, or one of this package's errors, or the context's.
	Wait(ctx context.Context) (json.RawMessage, error)
}

// Event is one CDP event.
type Event struct {
	Session string
	Method  string
	Params  json.RawMessage
}

// EventDetached is heard when an attachment ends, with {"reason": …}. All CDP state is gone then.
// It is also the last event of a connection, so that nobody goes on waiting for another.
const EventDetached = "Inspector.detached"

// Send runs one command and decodes its result into out, unless out is nil.
func Send(ctx context.Context, tab Tab, command Command, out any) error {
	result, err := tab.Start(command).Wait(ctx)
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(result, out)
}

// Errors after which the command has certainly had no effect.
var (
	ErrNotSent     = errors.New("the browser is not connected")
	ErrTabGone     = errors.New("the tab is closed")
	ErrUnsupported = errors.New("this needs the Tabwarden extension in the profile")
	// ErrForeignFrame means that another extension's frame in the page makes Chrome refuse debugging.
	ErrForeignFrame = errors.New("another extension has a frame in the page")
	// ErrNotDebuggable covers chrome:// pages, the web store and tabs closed to us by policy.
	ErrNotDebuggable = errors.New("the browser does not allow debugging this page")
)

// Errors after which nobody can tell whether the command had its effect.
var (
	ErrDisconnected   = errors.New("the connection to the browser was lost")
	ErrDetached       = errors.New("the debugger was detached from the tab")
	ErrOutcomeUnknown = errors.New("the browser has no record of the command")
)

// CDPError is Chrome's own refusal of a command.
type CDPError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    string `json:"data,omitempty"`
}

func (e *CDPError) Error() string { return e.Message }
