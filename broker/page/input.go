package page

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// verdict is the script's word on what became of input.
type verdict struct {
	ID          int
	State, Note string
	// Calm is set if the input left no timer, frame or transition pending.
	Calm bool
	// Final is set if waiting would not turn a failure into a success, and Ignored if a field took none of the text.
	Final, Ignored bool
}

// The states of a verdict.
const (
	// arrived is not final: the first event has reached the target.
	arrived = "arrived"
	done    = "done"
	// missed input was stopped before the page saw it, and unseen input was dropped by Chrome.
	missed = "missed"
	unseen = "unseen"
	// failed input reached the target without the effect that it should have.
	failed = "failed"
)

const (
	// verdictPatience is how long the script gets to send its verdict before it is asked for it.
	verdictPatience = 25 * time.Millisecond
	// effectPatience is how long a page that draws later than it hears gets to show an effect.
	effectPatience = 600 * time.Millisecond
	// requestsPatience is how much longer it gets while it is talking to its server.
	requestsPatience = 2 * time.Second
)

var errNoVerdict = model.Fail(model.Interrupted, "The page changed before the input was seen.")

// begin is called just before anything takes effect.
func (r *run) begin() error {
	if !r.begun {
		if err := r.call.Begin(r.index); err != nil {
			return err
		}
	}
	r.p.hold(fileChoosers, linger)
	r.p.update(func(*attachment) { r.effects.acted = true })
	r.begun, r.doubt, r.calm, r.waited = true, true, false, false
	return nil
}

func (r *run) setDelivering(delivering bool) {
	r.p.update(func(*attachment) { r.effects.delivering, r.effects.delivered = delivering, time.Now() })
}

// beforeInput is called with the element that is about to get input, once it is aimed at. For
// pointer input, at is in the top viewport; otherwise it is nil.
func (r *run) beforeInput(_ context.Context, _ aim, at *point) error {
	r.p.showPointer(at)
	if err := r.p.blocked(); err != nil {
		return err
	}
	return r.begin()
}

// dispatch sends input events together, since a hidden tab answers a lone mouse move only with its
// next frame, and waits until the page has handled them.
func (r *run) dispatch(ctx context.Context, events ...browser.Command) error {
	sent := make([]browser.Pending, len(events))
	for i, event := range events {
		sent[i] = r.p.tab.Start(event)
	}
	for i, pending := range sent {
		if _, err := r.p.await(ctx, pending); err != nil {
			unsent := errors.Is(err, browser.ErrNotSent) || errors.Is(err, browser.ErrTabGone) || errors.Is(err, browser.ErrForeignFrame)
			r.doubt = r.doubt && (i > 0 || !unsent)
			return err
		}
	}
	return nil
}

// deliver sends input to an element that is aimed at, and finds out what became of it.
func (r *run) deliver(ctx context.Context, a aim, at *point, send func() error) (verdict, error) {
	if err := r.beforeInput(ctx, a, at); err != nil {
		return verdict{}, err
	}
	r.frame = a.element.frame
	r.setDelivering(true)
	defer r.setDelivering(false)
	began := time.Now()
	sendErr := send()
	// On a busy machine the verdict is as slow as the input was, and asking for it would add to the load.
	v, err := r.judge(ctx, a, sendErr, verdictPatience+min(4*time.Since(began), effectPatience))
	if err != nil {
		return v, err
	}
	r.doubt, r.calm = false, v.Calm && r.frame == topFrame
	switch v.State {
	case missed:
		return v, refuse(model.NotStable, "The input was held back, because %s. Try again.", MaskCards(v.Note))
	case unseen:
		r.p.repaint()
		return v, refuse(model.NotApplied, "The input did not reach %s. Try again, or show the tab with browser_tabs.", a.Label)
	}
	return v, nil
}

// judge gets the verdict on input whose sending ended with sendErr.
func (r *run) judge(ctx context.Context, a aim, sendErr error, patience time.Duration) (v verdict, err error) {
	final := func(*attachment) bool {
		v = r.effects.verdict
		return v.State != "" && v.State != arrived
	}
	if err = sendErr; err == nil {
		if a.Concludes && r.p.waitUntil(ctx, patience, final) {
			return v, nil
		}
		var asked verdict
		if a.Concludes {
			// Chrome may be holding the page's tasks back until its next frame.
			r.p.keepPainting()
		}
		if err = r.p.call(ctx, a.element.frame, &asked, "concludeLater", a.id); err == nil && asked.State != "unknown" {
			return asked, nil
		}
	}
	// A dialog, a navigation or the tab's closing keeps the script from saying more. If the input
	// had arrived by then, that was its effect.
	if inspectState(r.p, final) {
		return v, nil
	}
	if v.State == arrived && (err == nil || isDocumentGone(err) || model.HasCode(err, model.DialogOpen) || r.leftPage(ctx, err)) {
		return verdict{State: done}, nil
	}
	return v, cmp.Or(err, error(errNoVerdict))
}

// leftPage reports whether an error comes of the tab's having closed or begun to navigate.
func (r *run) leftPage(ctx context.Context, err error) bool {
	if errors.Is(err, errUnresponsive) {
		return inspectState(r.p, func(a *attachment) bool { return a.loads[a.topID] != nil })
	}
	return model.HasCode(r.p.explain(ctx, err), model.TabClosed)
}

// apply has the script itself make a change that no input event could.
func (r *run) apply(ctx context.Context, a aim, out any, method string, args ...any) error {
	if err := r.beforeInput(ctx, a, nil); err != nil {
		return err
	}
	r.frame = a.element.frame
	r.setDelivering(true)
	defer r.setDelivering(false)
	err := r.p.call(ctx, a.element.frame, out, method, args...)
	if _, refused := errors.AsType[*refusal](err); refused || err == nil {
		r.doubt = false
	}
	// The page's handlers ran, or there would be no dialog.
	if model.HasCode(err, model.DialogOpen) {
		r.doubt, err = false, nil
	}
	return err
}

// confirm reads the step's effect back, giving the page a moment if the first verdict is not good.
func (r *run) confirm(ctx context.Context, v verdict) error {
	deadline := time.Now().Add(effectPatience)
	for attempt := 0; v.State != done; attempt++ {
		if v.State == failed {
			if v.Final || (time.Now().After(deadline) && !r.stirred()) || time.Since(deadline) > requestsPatience {
				return notApplied(v)
			}
			r.p.keepPainting()
			pause(ctx, attempt)
		}
		v = verdict{}
		err := r.p.call(ctx, r.frame, &v, "readBack")
		if isDocumentGone(err) || model.HasCode(err, model.DialogOpen) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	if v.Note != "" {
		r.note("%s", v.Note)
	}
	r.readsBack = true
	return nil
}

// readBackAgain catches a page that took a value and then, a moment later, put the old one back.
func (r *run) readBackAgain(ctx context.Context) error {
	var v verdict
	if err := r.p.call(ctx, r.frame, &v, "readBack"); err != nil || v.State != failed {
		return nil
	}
	return notApplied(v)
}

func notApplied(v verdict) error {
	return model.Fail(model.NotApplied, "The page got the input, but %s. Read the page for why before trying again.", escapeRefs(MaskCards(v.Note)))
}
