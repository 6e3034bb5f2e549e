package link

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// request is what the broker asks of the extension. Each WebSocket message is an array of them.
type request struct {
	ID     int64  `json:"id"`
	Call   string `json:"call"`
	Params any    `json:"params,omitempty"`
}

// cdpParams are the parameters of the "cdp" call.
type cdpParams struct {
	Tab     browser.TabID `json:"tab"`
	Session string        `json:"session,omitempty"`
	Method  string        `json:"method"`
	Params  any           `json:"params,omitempty"`
	Op      string        `json:"op,omitempty"`
}

// message is what the extension sends, also in arrays: a reply (id), a CDP event (tab) or a notice.
type message struct {
	id      int64
	failure gjson.Result

	tab     browser.TabID
	session string
	method  string
	notice  string

	// body is the reply's result, or the parameters of the event or notice.
	body json.RawMessage
}

// eachMessage cuts a batch into messages. Bodies can be megabytes and are decoded by whoever wants
// them, so they are only skipped over here.
func eachMessage(batch string, handle func(message)) {
	gjson.Parse(batch).ForEach(func(_, fields gjson.Result) bool {
		var m message
		fields.ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "id":
				m.id = value.Int()
			case "failure":
				m.failure = value
			case "tab":
				m.tab = browser.TabID(value.Str)
			case "session":
				m.session = strings.Clone(value.Str) // or a listener that keeps it would keep the batch
			case "method":
				m.method = strings.Clone(value.Str)
			case "notice":
				m.notice = value.Str
			case "body":
				m.body = json.RawMessage(value.Raw)
			}
			return true
		})
		handle(m)
		return true
	})
}

// notice is a change that the extension reports unasked. Which fields are set depends on its kind.
type notice struct {
	kind        string
	Tab         browser.TabInfo `json:"tab"`
	ID          browser.TabID   `json:"id"`
	Replacement browser.TabID   `json:"replacement"`
	Gesture     browser.Gesture `json:"gesture"`
}

func (n notice) tell(observer browser.Observer) {
	switch n.kind {
	case "tabOpened":
		observer.TabOpened(n.Tab)
	case "tabChanged":
		observer.TabChanged(n.Tab)
	case "tabReplaced":
		observer.TabReplaced(n.ID, n.Replacement)
	case "tabClosed":
		observer.TabClosed(n.ID)
	case "gesture":
		observer.Gesture(n.Gesture)
	}
}

// chromeErrors maps Chrome's wording, which is all that extensions get, to the driver's errors.
var chromeErrors = []struct {
	text string
	err  error
}{
	{"No tab with", browser.ErrTabGone},
	{"URL of different extension", browser.ErrForeignFrame},
	{"Detached while handling command", browser.ErrDetached},
	{"Debugger is not attached", browser.ErrDetached},
	{"Cannot access", browser.ErrNotDebuggable},
	{"Cannot attach", browser.ErrNotDebuggable},
	{"cannot be scripted", browser.ErrNotDebuggable},
}

// failureError turns a reply's failure into an error. The kinds are those of extension/worker/failure.js.
func failureError(kind, text string) error {
	switch kind {
	case "unknown-outcome":
		return browser.ErrOutcomeUnknown
	case "unsupported":
		return fmt.Errorf("%w: %s", browser.ErrUnsupported, text)
	case "too-large":
		return tooLarge("The browser's reply")
	}
	if refusal := new(browser.CDPError); json.Unmarshal([]byte(text), refusal) == nil && refusal.Message != "" {
		return refusal
	}
	for _, known := range chromeErrors {
		if strings.Contains(text, known.text) {
			return known.err
		}
	}
	if kind == "attach" {
		return fmt.Errorf("%w: %s", browser.ErrNotDebuggable, text)
	}
	return &browser.CDPError{Code: serverErrorCode, Message: text}
}

// serverErrorCode is the code that CDP gives a refusal with no more exact one.
const serverErrorCode = -32000

func tooLarge(what string) error {
	return model.Fail(model.PayloadTooLarge, "%s is over the limit of %d MiB. Work in smaller parts.", what, model.MaxMessageBytes>>20)
}
