package page

import (
	"context"
	"errors"
	"time"

	"tabwarden/broker/model"
)

// Gate is something in a page that only the person can get past.
type Gate int

// The gates.
const (
	NoGate Gate = iota
	// LoginGate is a visible password field.
	LoginGate
	// ChallengeGate is a human-verification challenge.
	ChallengeGate
)

// recentCall is how long after one script the next may go out beside its check for a challenge, and
// not after it.
const recentCall = time.Second

// Gate reports what the page is waiting for.
func (p *Page) Gate(ctx context.Context) (gate Gate, err error) {
	err = p.acrossDocuments(ctx, func() error {
		gate = NoGate
		return p.eachFrame(ctx, func(f *frame) error {
			var asks bool
			err := p.call(ctx, f, &asks, "asksForPassword")
			if asks {
				gate = LoginGate
			}
			return err
		})
	})
	if model.HasCode(err, model.Challenge) {
		return ChallengeGate, nil
	}
	return gate, p.explain(ctx, err)
}

// noteChallenge hears the script's refusals. It refuses in its own frame whenever it is asked to read
// or to aim, which costs no call; Go remembers, so that the other frames are barred too.
func (p *Page) noteChallenge(refused *refusal) {
	if refused != nil && refused.Code == model.Challenge {
		p.challenged.Store(true)
	}
}

// stopAtChallenge fails for as long as a challenge that was seen is still there.
func (p *Page) stopAtChallenge(ctx context.Context) error {
	if !p.challenged.Load() || p.openDialog() != nil {
		return nil
	}
	err := p.eachFrame(ctx, func(f *frame) error { return p.call(ctx, f, nil, "checkChallenge") })
	if err == nil {
		p.challenged.Store(false)
	}
	return err
}

// besideChallengeCheck runs an agent's script, which the page's own world cannot be trusted to refuse.
// The value of one that ran beside a check that then found a challenge is withheld.
func (p *Page) besideChallengeCheck(ctx context.Context, run func() (string, error)) (string, error) {
	w, err := p.worldOf(ctx, topFrame)
	if err != nil {
		return "", err
	}
	check := p.postCall(w, 0, "checkChallenge", nil)
	challenge := func() error {
		var refused *refusal
		if reply, err := p.answerTo(ctx, topFrame, w, "checkChallenge", check); err == nil && errors.As(reply.decode(nil), &refused) {
			return refused
		}
		return nil
	}
	if inspectState(p, func(*attachment) bool { return time.Since(p.lastScript) > recentCall }) {
		if err := challenge(); err != nil {
			return "", err
		}
		challenge = func() error { return nil }
	}
	value, err := run()
	p.update(func(*attachment) { p.lastScript = time.Now() })
	if refused := challenge(); refused != nil {
		return "", model.Fail(model.Challenge, "The script ran, but its value is withheld. %s", model.AsProblem(refused).Message)
	}
	return value, err
}

// arriveAtChallenge turns the refusal to show where a call has led into news, since the call itself worked.
func (p *Page) arriveAtChallenge(text string, err error) (string, error) {
	if !model.HasCode(err, model.Challenge) {
		return text, err
	}
	p.update(func(*attachment) {
		p.addNews("CHALLENGE: the page asks for human verification; hand the tab to the person with browser_user handover")
	})
	return "(not shown until the person has passed the verification)", nil
}
