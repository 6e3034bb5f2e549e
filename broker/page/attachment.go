package page

import (
	"context"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// attachment is all that a detach voids. Page.mu guards it.
type attachment struct {
	// ready settles when the set-up has ended. It is nil until that has begun.
	ready *browser.Reply
	// topID is the ID of the top frame.
	topID string
	// sessions maps each cross-site frame to its session.
	sessions map[string]string
	worlds   map[string]*world
	loads    map[string]*load
	// documents counts the documents that the top frame has had, and loaderID names the last.
	documents int
	loaderID  string
	traffic   traffic
	// guarding is set if Chrome holds document requests.
	guarding bool
	// admitting counts the document requests that wait for the Host's ruling.
	admitting int
	// held has the timer that ends each mode that is on, and permanent marks those that stay on.
	held      map[*mode]*time.Timer
	permanent map[*mode]bool

	// timedOut is set if this document has ever failed to answer in time.
	timedOut bool
	dialog   *dialog
	crashed  bool
	ended    bool
	// usable is cancelled while a dialog or a crash keeps the page from answering.
	usable context.Context
	block  context.CancelCauseFunc
}

func newAttachment() *attachment {
	a := &attachment{
		sessions:  map[string]string{},
		worlds:    map[string]*world{},
		loads:     map[string]*load{},
		held:      map[*mode]*time.Timer{},
		permanent: map[*mode]bool{},
		traffic:   newTraffic(),
	}
	a.unblock()
	return a
}

func (a *attachment) unblock() {
	if a.usable == nil || a.usable.Err() != nil {
		a.usable, a.block = context.WithCancelCause(context.Background())
	}
}

// attach sets the tab up, unless that is done. The set-up outlives a caller that gives up.
func (p *Page) attach(ctx context.Context) error {
	p.mu.Lock()
	a := p.attachment
	if a.ready == nil {
		a.ready, p.detachReason = browser.NewReply(), ""
		go p.setUp(a, a.ready)
	}
	ready := a.ready
	p.mu.Unlock()
	_, err := p.await(ctx, ready)
	return err
}

func (p *Page) setUp(a *attachment, ready *browser.Reply) {
	// This makes Chrome say so if the tab has crashed.
	p.post("", "Inspector.enable", nil)
	frameTree := p.post("", "Page.getFrameTree", nil)
	commands := p.setUpSession("")
	tree, err := frameTree.Wait(p.life)
	for _, command := range commands {
		if err == nil {
			_, err = command.Wait(p.life)
		}
	}
	p.update(func(*attachment) {
		if err != nil {
			a.ready = nil
		} else if top := gjson.GetBytes(tree, "frameTree.frame"); a.topID == "" {
			a.topID, a.loaderID, p.url = top.Get("id").Str, top.Get("loaderId").Str, addressOf(top)
		}
	})
	if err == nil {
		// Sent with the rest to a pop-up that is on its way to another site, it crashes the opener's process.
		p.emulateFocus("")
	}
	ready.Settle(nil, err)
}

func (p *Page) emulateFocus(session string) {
	p.post(session, "Emulation.setFocusEmulationEnabled", object{"enabled": true})
}

// setUpSession readies the tab or a cross-site frame. The session may be one that an earlier broker
// left attached, so what announces contexts and frames is first turned off, to hear of them again.
func (p *Page) setUpSession(session string) []browser.Pending {
	return []browser.Pending{
		p.post(session, "Page.enable", nil),
		p.interceptRequests(session),
		p.post(session, "Runtime.disable", nil),
		p.post(session, "Runtime.enable", nil),
		p.post(session, "Runtime.addBinding", object{"name": signalBinding, "executionContextName": worldName()}),
		p.post(session, "Page.addScriptToEvaluateOnNewDocument", object{"source": worldScript(), "worldName": worldName(), "runImmediately": true}),
		p.post(session, "Network.enable", object{"maxTotalBufferSize": 20 << 20, "maxResourceBufferSize": 5 << 20, "maxPostDataSize": 1024}),
		p.post(session, "Log.enable", nil),
		p.post(session, fileChoosers.off.Method, fileChoosers.off.Params),
		p.post(session, "Target.setAutoAttach", object{"autoAttach": false, "waitForDebuggerOnStart": false, "flatten": true}),
		p.post(session, "Target.setAutoAttach", object{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}),
	}
}

func (p *Page) onAttached(parent string, params gjson.Result) {
	session, target := params.Get("sessionId").Str, params.Get("targetInfo")
	isFrame := target.Get("type").Str == "iframe"
	if isFrame {
		p.update(func(a *attachment) { a.sessions[target.Get("targetId").Str] = session })
		p.setUpSession(session)
		p.emulateFocus(session)
		if inspectState(p, func(a *attachment) bool { return a.held[fileChoosers] != nil }) {
			p.post(session, fileChoosers.on.Method, fileChoosers.on.Params)
		}
	}
	resumed := p.post(session, "Runtime.runIfWaitingForDebugger", nil)
	if !isFrame {
		go func() {
			if _, err := resumed.Wait(p.life); !errors.Is(err, context.Canceled) {
				p.post(parent, "Target.detachFromTarget", object{"sessionId": session})
			}
		}()
	}
}

// forgetSession needs p.mu.
func (a *attachment) forgetSession(session string) {
	for frameID, each := range a.sessions {
		if each == session {
			delete(a.sessions, frameID)
		}
	}
	a.forgetWorlds(func(w *world) bool { return w.session == session })
}

// allSessions needs p.mu.
func (a *attachment) allSessions() []string {
	sessions := []string{""}
	for _, session := range a.sessions {
		sessions = append(sessions, session)
	}
	return sessions
}

// onDetached needs p.mu.
func (p *Page) onDetached(a *attachment) {
	for _, timer := range a.held {
		timer.Stop()
	}
	a.ended = true
	p.attachment = newAttachment()
}
