package page

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

type object = map[string]any

// replyTimeout is how long a page may take to answer a command.
const replyTimeout = 15 * time.Second

var (
	errUnresponsive = model.Fail(model.PageUnresponsive, "The page does not answer: it is busy, still loading, or was put to sleep. Try again, or reload it with browser_open.")
	errCrashed      = model.Fail(model.TabCrashed, "The tab has crashed. Reload it with browser_open.")
	// errDocumentGone means that the document was replaced before or during a call into it.
	errDocumentGone = errors.New("the document is gone")
)

// post sends a command, whose reply the caller may await or ignore. The empty session is the tab's.
func (p *Page) post(session, method string, params any) browser.Pending {
	pending := p.tab.Start(browser.Command{Session: session, Method: method, Params: params})
	if session != "" {
		return inFrame{pending}
	}
	return pending
}

// inFrame is a command to a cross-site frame, whose session ends when its document goes.
type inFrame struct{ browser.Pending }

func (c inFrame) Wait(ctx context.Context) (json.RawMessage, error) {
	reply, err := c.Pending.Wait(ctx)
	if errors.Is(err, browser.ErrDetached) {
		err = errDocumentGone
	}
	return reply, err
}

// send runs a command that the page has to answer.
func (p *Page) send(ctx context.Context, session, method string, params any) (gjson.Result, error) {
	// A command sent now would take effect later, when the dialog closes.
	if err := p.blocked(); err != nil {
		return gjson.Result{}, err
	}
	reply, err := p.await(ctx, p.post(session, method, params))
	return gjson.ParseBytes(reply), err
}

// blocked says why the page cannot answer at present, if so.
func (p *Page) blocked() error {
	return inspectState(p, func(a *attachment) error { return context.Cause(a.usable) })
}

// await waits for a reply, unless a dialog opens, the tab crashes or the page takes too long.
func (p *Page) await(ctx context.Context, pending browser.Pending) (json.RawMessage, error) {
	return p.awaitFor(ctx, pending, replyTimeout)
}

func (p *Page) awaitFor(ctx context.Context, pending browser.Pending, limit time.Duration) (json.RawMessage, error) {
	usable := inspectState(p, func(a *attachment) context.Context { return a.usable })
	for {
		waiting, stop := context.WithTimeout(ctx, limit)
		unhook := context.AfterFunc(usable, stop)
		reply, err := pending.Wait(waiting)
		gaveUp := err != nil && errors.Is(err, waiting.Err())
		unhook()
		stop()
		switch {
		case !gaveUp:
			return reply, err
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case usable.Err() != nil:
			return nil, context.Cause(usable)
		}
		// Chrome holds commands back during a navigation, and the person may take minutes to allow one.
		if inspectState(p, func(a *attachment) bool { return a.admitting == 0 }) {
			p.update(func(a *attachment) { a.timedOut = true })
			return nil, errUnresponsive
		}
	}
}

// isStuck reports whether a page that has once failed to answer is still caught in a script.
func (p *Page) isStuck(ctx context.Context, session string) bool {
	if !inspectState(p, func(a *attachment) bool { return a.timedOut }) {
		return false
	}
	_, err := p.awaitFor(ctx, p.post(session, "Runtime.evaluate", object{"expression": "0"}), frameTimeout)
	return errors.Is(err, errUnresponsive)
}

// isDocumentGone reports whether Chrome refused or dropped a command because its document went away.
func isDocumentGone(err error) bool {
	refusal, ok := errors.AsType[*browser.CDPError](err)
	if !ok {
		return errors.Is(err, errDocumentGone)
	}
	message := strings.ToLower(refusal.Message)
	for _, sign := range []string{"context", "navigated or closed", "session", "no frame", "could not find", "no node", "not attached to an active page", "promise was collected"} {
		if strings.Contains(message, sign) {
			return true
		}
	}
	return false
}

// explain turns a driver's error into a Problem, for a call that has had no effect.
func (p *Page) explain(ctx context.Context, err error) error {
	if errors.Is(err, browser.ErrDetached) {
		err = p.whyDetached(ctx)
	}
	if _, explained := errors.AsType[*model.Problem](err); explained || err == nil {
		return err
	}
	switch {
	case errors.Is(err, browser.ErrTabGone):
		return model.Fail(model.TabClosed, "The tab is closed. Open a new one with browser_open.")
	case errors.Is(err, browser.ErrForeignFrame):
		return model.Fail(model.ForeignFrame, "Another extension, such as a password manager, has put its frame into the page, and Chrome allows no automation while it is there. Try again once it has gone, or ask the person to close it.")
	case errors.Is(err, browser.ErrNotDebuggable):
		return model.Fail(model.NotDebuggable, "The browser allows no automation of this page. Open an http or https page in a new tab.")
	case errors.Is(err, browser.ErrNotSent), errors.Is(err, browser.ErrDisconnected):
		return model.Fail(model.EndpointUnavailable, "The connection to the browser was lost. Try again in a moment.")
	case errors.Is(err, browser.ErrDetached):
		return model.Fail(model.Interrupted, "The browser ended the debugging of this tab. Try again.")
	case isDocumentGone(err):
		return model.Fail(model.Interrupted, "The page kept navigating during the call. Try again.")
	case errors.Is(err, context.DeadlineExceeded):
		return model.Fail(model.Timeout, "The call ran out of time. Try again.")
	case errors.Is(err, context.Canceled):
		return model.Fail(model.Interrupted, "The call was stopped. Read the page before going on.")
	case strings.Contains(err.Error(), "crashed"):
		return errCrashed
	}
	return err
}

// whyDetached tells a closed tab from another extension's frame, for which Chrome gives the same reason.
func (p *Page) whyDetached(ctx context.Context) error {
	p.waitUntil(ctx, time.Second, func(*attachment) bool { return p.detachReason != "" })
	if inspectState(p, func(*attachment) string { return p.detachReason }) != "target_closed" {
		return browser.ErrDetached
	}
	// A tab that is closing may answer once more.
	for attempt := range 4 {
		pause(ctx, attempt+2)
		if _, err := p.post("", "Page.getNavigationHistory", nil).Wait(ctx); errors.Is(err, browser.ErrTabGone) {
			return err
		}
	}
	return browser.ErrForeignFrame
}

// look runs a call that changes nothing, again if the document is replaced under it, and makes its Result.
func (p *Page) look(ctx context.Context, read func() (body string, err error)) (Result, error) {
	var body string
	err := p.acrossDocuments(ctx, func() (err error) {
		body, err = read()
		return err
	})
	return p.result(body), p.explain(ctx, err)
}

// acrossDocuments attaches and runs something that may safely be run again in the next document.
func (p *Page) acrossDocuments(ctx context.Context, try func() error) (err error) {
	for attempt := range 8 {
		if err = p.attach(ctx); err == nil {
			err = try()
		}
		if !isDocumentGone(err) {
			return err
		}
		pause(ctx, attempt)
	}
	return err
}

// pause waits before another try: hardly at all at first, and never long.
func pause(ctx context.Context, attempt int) {
	select {
	case <-time.After(min(time.Millisecond<<min(attempt+1, 6), 50*time.Millisecond)):
	case <-ctx.Done():
	}
}
