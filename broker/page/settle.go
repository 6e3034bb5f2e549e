package page

import (
	"context"
	"time"

	"tabwarden/broker/model"
)

// pulse is the script's word on whether the page is still reacting.
type pulse struct {
	// Pending is set while timers, frames or transitions that the action set off are to come.
	Pending bool
	// Changed is set if the action has had a visible effect, and Busy if that says "wait".
	Changed, Busy bool
	// Loading is set in a document that the action opened.
	Loading bool
}

const (
	// settleLimit bounds the wait for a page that never comes to rest, apart from navigations.
	settleLimit = 5 * time.Second
	// maxRedirects is how many documents in a row start that wait anew.
	maxRedirects = 4
	pulseEvery   = 10 * time.Millisecond
	// checkEvery is how often a long wait asks whether the call may go on.
	checkEvery = 250 * time.Millisecond
)

// requestPatience is how long a request is waited for. One that takes longer may be a long poll.
func (b pulse) requestPatience() time.Duration {
	switch {
	case b.Busy:
		return 4 * time.Second
	case b.Loading:
		return 600 * time.Millisecond
	case b.Changed:
		return time.Second
	}
	return 2 * time.Second
}

// settler waits for what a call has set off, and no longer.
type settler struct {
	p       *Page
	call    Call
	effects *effects
	// frame is where the last input went.
	frame *frame
	// calm is set if the script has said that the last input left nothing pending.
	calm bool
	// waited is set if the page has had time to do more since the last input.
	waited bool
	// document is the one that the top frame had at the last look.
	document         document
	documentsAtStart int
}

func (p *Page) newSettler(call Call) (s *settler, stop func()) {
	effects, stop := p.watchEffects()
	s = &settler{p: p, call: call, effects: effects, frame: topFrame, document: p.document()}
	s.documentsAtStart = inspectState(p, func(a *attachment) int { return a.documents })
	return s, stop
}

// settle waits for navigations and requests and, if thorough, for timers and transitions too.
// An open dialog ends the wait with its error.
func (s *settler) settle(ctx context.Context, thorough bool) error {
	limit := time.Now().Add(settleLimit)
	for documents := 0; ; {
		if err := s.awaitLoads(ctx, limit); err != nil {
			return err
		}
		if document := s.p.document(); document != s.document {
			s.document, s.frame, s.calm = document, topFrame, false
			if documents++; documents < maxRedirects {
				limit = time.Now().Add(settleLimit)
			}
		}
		answered, waiting := s.takeAnswered()
		if !answered && !waiting && (s.calm || !thorough) {
			return nil
		}
		beat, err := s.pulse(ctx, answered, waiting)
		if err != nil && !isDocumentGone(err) {
			return err
		}
		s.calm = err == nil && !beat.Pending
		if time.Now().After(limit) {
			return nil
		}
		if err := s.awaitRequests(ctx, beat, thorough && !s.calm); err != nil {
			return err
		}
	}
}

// stirred reports whether a navigation or a request has begun since the page settled.
func (s *settler) stirred() bool {
	return inspectState(s.p, func(a *attachment) bool {
		left, _ := s.loadsLeft(a, time.Time{})
		return left > 0 || len(s.effects.requests) > 0 || s.effects.answered || document(a.loaderID) != s.document
	})
}

func (s *settler) takeAnswered() (answered, waiting bool) {
	s.p.mu.Lock()
	defer s.p.mu.Unlock()
	answered, s.effects.answered = s.effects.answered, false
	return answered, len(s.effects.requests) > 0
}

// pulse asks the frame that had the input, and then the top one, which a frame often tells of it.
func (s *settler) pulse(ctx context.Context, answered, waiting bool) (beat pulse, err error) {
	s.waited = true
	var inner pulse
	if s.frame != topFrame {
		if err := s.p.call(ctx, s.frame, &inner, "pulse", answered, waiting); unreadable(err) != "" {
			s.frame = topFrame
		}
	}
	err = s.p.call(ctx, topFrame, &beat, "pulse", answered, waiting)
	beat.Pending, beat.Changed, beat.Busy = beat.Pending || inner.Pending, beat.Changed || inner.Changed, beat.Busy || inner.Busy
	if beat.Pending || waiting {
		s.p.keepPainting()
	}
	return beat, err
}

// awaitRequests waits until a request ends or is given up, or for one beat if the page itself is pending.
func (s *settler) awaitRequests(ctx context.Context, beat pulse, pending bool) error {
	wait := time.Duration(0)
	s.p.mu.Lock()
	for id, r := range s.effects.requests {
		if left := time.Until(r.deadline(beat.requestPatience())); left > 0 {
			wait = sizedSilence
			continue
		}
		if r.heard.IsZero() && s.effects.acted && !beat.Loading {
			s.effects.unanswered[id] = r.label
		}
		s.effects.endRequest(id)
	}
	s.p.mu.Unlock()
	if pending {
		wait = pulseEvery
	}
	s.p.waitUntil(ctx, wait, func(a *attachment) bool { return s.effects.answered || a.usable.Err() != nil })
	return s.proceed(ctx)
}

func (s *settler) proceed(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := s.p.blocked(); err != nil {
		return err
	}
	return s.call.Proceed()
}

// awaitLoads waits for the navigations that began during the call. So that a page that reloads itself
// or its frames cannot hold the call for ever, it waits past the limit only for a server's first answer.
func (s *settler) awaitLoads(ctx context.Context, limit time.Time) error {
	for {
		var wait time.Duration
		var timedOut bool
		s.p.update(func(a *attachment) { wait, timedOut = s.loadsLeft(a, limit) })
		if timedOut {
			return errLoadTimeout
		}
		if wait <= 0 {
			return nil
		}
		s.calm = false
		s.p.waitUntil(ctx, min(wait, checkEvery), func(a *attachment) bool {
			left, _ := s.loadsLeft(a, limit)
			return left <= 0 || a.usable.Err() != nil
		})
		if err := s.proceed(ctx); err != nil {
			return err
		}
	}
}

// loadsLeft says how much longer the call's navigations are worth waiting for. It needs p.mu.
func (s *settler) loadsLeft(a *attachment, limit time.Time) (wait time.Duration, timedOut bool) {
	for frameID, l := range a.loads {
		top := frameID == a.topID
		if l.requested.Before(s.effects.began) {
			continue
		}
		awaitsServer := top && l.started && l.committed.IsZero()
		if awaitsServer && a.admitting > 0 {
			l.requested = time.Now()
		}
		left := time.Until(l.deadline(top))
		timedOut = timedOut || (awaitsServer && left <= 0)
		if awaitsServer || (top && a.documents-s.documentsAtStart < maxRedirects) || time.Now().Before(limit) {
			wait = max(wait, left)
		}
	}
	return wait, timedOut
}

var errLoadTimeout = model.Fail(model.Timeout, "The server has not answered within %d s. It may still have got the request: read the page later, and check before repeating it.", int(loadTimeout.Seconds()))
