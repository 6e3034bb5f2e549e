package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// world is our isolated world in one document. Page.mu guards children and late.
type world struct {
	session   string
	contextID int64
	// uniqueID is how the world is called, since another process may reuse contextID for a page's world.
	uniqueID string
	// children holds the frame ID for each frame key that the world has handed out.
	children map[int]string
	// late is set while the frame has yet to answer a call that timed out.
	late bool
	// document is a handle that documentComing brings, and inspected holds the nodes whose listeners the world has been told of.
	// Page.numbering guards these.
	documentComing browser.Pending
	document       string
	inspected      map[int64]bool
}

// refusal is the script's reason why something cannot be done.
type refusal struct {
	*model.Problem
	// Final is set if waiting would not help.
	Final bool `json:"final"`
}

func (r *refusal) Unwrap() error { return r.Problem }

// refuse makes a refusal that waiting may lift.
func refuse(code model.Code, format string, args ...any) error {
	return &refusal{Problem: model.Fail(code, format, args...)}
}

// answer is what the script's callMethod returns.
type answer struct {
	Value      json.RawMessage
	Refusal    *refusal
	URL, Title string
	NextRef    int
	// Inspect is set if the call met elements that the debugger has not looked into.
	Inspect bool
	// PutOff is set if the method did not run, and wants the inspection first.
	PutOff bool
	// Sizeless is set in a tab that was discarded and then loaded without being shown.
	Sizeless bool
}

const (
	// frameTimeout is how long a child frame may take, so that a busy advert cannot hold up the page.
	frameTimeout = 3 * time.Second
	callSource   = `function (...args) { return Object.hasOwn(globalThis, 'tabwarden') ? tabwarden.call(...args) : null }`
)

// addWorld needs p.mu. Attaching again may add a second world to a document; the first has the refs.
func (a *attachment) addWorld(session string, created gjson.Result) {
	if created.Get("name").Str != worldName() {
		return
	}
	frameID, id := created.Get("auxData.frameId").Str, created.Get("id").Int()
	if first := a.worlds[frameID]; first == nil || first.session != session || id < first.contextID {
		a.worlds[frameID] = &world{
			session: session, contextID: id, uniqueID: created.Get("uniqueId").Str,
			children: map[int]string{}, inspected: map[int64]bool{},
		}
	}
}

func (a *attachment) forgetWorlds(gone func(*world) bool) {
	maps.DeleteFunc(a.worlds, func(_ string, w *world) bool { return gone(w) })
}

// worldOf returns the world of a frame's present document.
func (p *Page) worldOf(ctx context.Context, f *frame) (*world, error) {
	var w *world
	exists := func(a *attachment) bool {
		w = a.worlds[a.idOf(f)]
		return w != nil
	}
	if inspectState(p, exists) {
		return w, nil
	}
	frameID := inspectState(p, func(a *attachment) string { return a.idOf(f) })
	if frameID == "" {
		return nil, browser.ErrDetached
	}
	session := inspectState(p, func(a *attachment) string { return a.sessionOf(f) })
	if _, err := p.awaitIn(ctx, f, p.post(session, "Page.createIsolatedWorld", object{"frameId": frameID, "worldName": worldName()})); err != nil {
		return nil, err
	}
	if !inspectState(p, exists) {
		return nil, errDocumentGone
	}
	return w, nil
}

func (p *Page) awaitIn(ctx context.Context, f *frame, pending browser.Pending) (json.RawMessage, error) {
	if f.parent == nil {
		return p.await(ctx, pending)
	}
	return p.awaitFor(ctx, pending, frameTimeout)
}

// call runs a method that the script exposes in a frame, and decodes its value into out unless that is nil.
func (p *Page) call(ctx context.Context, f *frame, out any, method string, args ...any) error {
	w, err := p.worldOf(ctx, f)
	if err != nil {
		return err
	}
	reply, err := p.ask(ctx, f, w, 0, method, args)
	if err != nil {
		return err
	}
	return reply.decode(out)
}

// callNumbering is call for a method that may hand out refs. The method is run again if the debugger
// then finds closed shadow roots or listeners on elements that it met, so it must change nothing.
func (p *Page) callNumbering(ctx context.Context, f *frame, out any, method string, args ...any) error {
	w, err := p.worldOf(ctx, f)
	if err != nil {
		return err
	}
	select {
	case p.numbering <- struct{}{}:
		defer func() { <-p.numbering }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	p.askForDocument(f, w)
	for depth := 0; ; depth++ {
		reply, err := p.ask(ctx, f, w, p.nextRef, method, args)
		if err != nil {
			return err
		}
		if reply.Inspect && depth < maxInspections {
			if found, err := p.inspect(ctx, f, w); err != nil {
				return err
			} else if found || reply.PutOff {
				continue
			}
		}
		if reply.NextRef > p.nextRef {
			p.nextRef = reply.NextRef
			p.host.ReserveRefs(p.nextRef)
			p.postCall(w, 0, "keepBatch", nil)
		}
		return reply.decode(out)
	}
}

func (p *Page) postCall(w *world, firstRef int, method string, args []any) browser.Pending {
	return p.post(w.session, "Runtime.callFunctionOn", object{
		"functionDeclaration": callSource, "uniqueContextId": w.uniqueID, "returnByValue": true, "awaitPromise": true,
		"arguments": []object{{"value": method}, {"value": append([]any{}, args...)}, {"value": firstRef}},
	})
}

func (p *Page) ask(ctx context.Context, f *frame, w *world, firstRef int, method string, args []any) (*answer, error) {
	if err := p.blocked(); err != nil {
		return nil, err
	}
	if inspectState(p, func(*attachment) bool { return w.late }) {
		return nil, errUnresponsive
	}
	return p.answerTo(ctx, f, w, method, p.postCall(w, firstRef, method, args))
}

func (p *Page) answerTo(ctx context.Context, f *frame, w *world, method string, pending browser.Pending) (*answer, error) {
	raw, err := p.awaitIn(ctx, f, pending)
	if errors.Is(err, errUnresponsive) {
		p.markLate(w, pending)
	}
	if err != nil {
		return nil, err
	}
	var reply struct {
		Result           struct{ Value *answer }
		ExceptionDetails json.RawMessage
	}
	if err := json.Unmarshal(raw, &reply); err != nil {
		return nil, err
	}
	if reply.ExceptionDetails != nil {
		return nil, fmt.Errorf("%s failed in the page: %s", method, Quote(exceptionText(gjson.ParseBytes(reply.ExceptionDetails))))
	}
	if reply.Result.Value == nil {
		return nil, p.install(ctx, w)
	}
	if f.parent == nil && p.giveSize(ctx, w, reply.Result.Value.Sizeless) {
		return nil, errDocumentGone
	}
	p.noteChallenge(reply.Result.Value.Refusal)
	return reply.Result.Value, p.admitAnswer(f, reply.Result.Value)
}

// install puts the script into a document that Chrome made without it, and has the caller start again.
func (p *Page) install(ctx context.Context, w *world) error {
	reply, err := p.send(ctx, w.session, "Runtime.evaluate", object{"expression": worldScript(), "uniqueContextId": w.uniqueID})
	if err != nil {
		return err
	}
	if failure := reply.Get("exceptionDetails"); failure.Exists() {
		return fmt.Errorf("the page script does not load: %s", exceptionText(failure))
	}
	return errDocumentGone
}

func (p *Page) markLate(w *world, pending browser.Pending) {
	p.update(func(*attachment) { w.late = true })
	go func() {
		_, _ = pending.Wait(p.life) // Any ending will do.
		p.update(func(*attachment) { w.late = false })
	}()
}

// admitAnswer notes where the tab is, and withholds what comes from a site that may not be read.
func (p *Page) admitAnswer(f *frame, reply *answer) error {
	address, _ := url.Parse(strings.TrimPrefix(reply.URL, "blob:"))
	// These documents have their parent's origin, or are Chrome's own word that a load failed.
	ownSite := address == nil || (address.Scheme != "about" && address.Scheme != "data" && address.Scheme != "chrome-error" && address.Scheme != "javascript")
	allowed := !ownSite || p.host.MayRead(strings.TrimPrefix(reply.URL, "blob:"))
	if f.parent == nil {
		p.mu.Lock()
		if !strings.HasPrefix(reply.URL, "chrome-error:") {
			p.url = reply.URL
		}
		if allowed {
			p.title = reply.Title
		}
		p.mu.Unlock()
	} else if strings.HasPrefix(reply.URL, "chrome-error:") {
		return model.Fail(model.NavigationFailed, "The frame could not be loaded.")
	}
	if !allowed {
		return model.Fail(model.SiteBlocked, "The person's site rules do not allow this page. Open another, or ask them.")
	}
	return nil
}

func (a *answer) decode(out any) error {
	if a.Refusal != nil {
		a.Refusal.Message = MaskCards(a.Refusal.Message)
		return a.Refusal
	}
	if out == nil || a.Value == nil {
		return nil
	}
	return json.Unmarshal(a.Value, out)
}

// handle runs a method that returns a node or another object, and returns Chrome's description of
// that. The caller releases its objectId.
func (p *Page) handle(ctx context.Context, w *world, options object, method string, args ...any) (gjson.Result, error) {
	params := object{
		"functionDeclaration": `function (method, args) { return tabwarden.methods[method](...args) }`,
		"uniqueContextId":     w.uniqueID,
		"arguments":           []object{{"value": method}, {"value": append([]any{}, args...)}},
	}
	maps.Copy(params, options)
	reply, err := p.send(ctx, w.session, "Runtime.callFunctionOn", params)
	if err == nil && reply.Get("exceptionDetails").Exists() {
		err = errDocumentGone
	}
	return reply.Get("result"), err
}

func (p *Page) release(w *world, handle gjson.Result) {
	p.post(w.session, "Runtime.releaseObject", object{"objectId": handle.Get("objectId").Str})
}

// describeNode returns the DOM domain's description of the node that a method returns.
func (p *Page) describeNode(ctx context.Context, w *world, method string, args ...any) (gjson.Result, error) {
	handle, err := p.handle(ctx, w, nil, method, args...)
	if err != nil {
		return gjson.Result{}, err
	}
	defer p.release(w, handle)
	reply, err := p.send(ctx, w.session, "DOM.describeNode", object{"objectId": handle.Get("objectId").Str})
	return reply.Get("node"), err
}

func exceptionText(details gjson.Result) string {
	for _, path := range []string{"exception.description", "exception.value"} {
		if text := details.Get(path).String(); text != "" {
			return text
		}
	}
	return details.Get("text").Str
}
