package broker

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/policy"
	"tabwarden/broker/rawcdp"
)

// A raw command looks for a verification page at most this often, and this long: a page that is
// stuck would never answer. One whose agent holds its requests is stuck as a matter of course.
const (
	gateInterval    = time.Second
	gateTimeout     = 10 * time.Second
	heldGateTimeout = 500 * time.Millisecond
)

// checkScope refuses a command that reaches outside what the agent was given. Locked.
func (t *Ticket) checkScope(args contract.CommandArgs) error {
	if t.tab.SharedSite != "" && strings.Contains(args.Method, "History") {
		return model.Fail(model.CDPMethodOutOfScope, "The history of a shared tab is the person's own. Use Page.navigate.")
	}
	if args.SessionID != "" && t.profile.conn != nil {
		url, ok := t.b.streamOf(t.tab).FrameURL(args.SessionID)
		if !ok {
			return model.Fail(model.CDPSessionNotFound, "This tab has no such session. Send Target.setAutoAttach and read Target.attachedToTarget.")
		}
		if !t.b.mayRead(t.session, t.profile, url) {
			return model.Fail(model.CDPSessionOutOfScope, "That frame shows a site that is closed to agents. Leave it alone.")
		}
	}
	return t.b.refuseInterception(t.profile, args.Method)
}

// refuseInterception keeps Fetch for the site rules, which an agent could otherwise switch off. Locked.
func (b *Broker) refuseInterception(p *profile, method string) error {
	if strings.HasPrefix(method, "Fetch.") && b.restricts(p) {
		return model.Fail(model.CDPMethodOutOfScope, "The person's site rules use Fetch in this profile. Mock or block requests with browser_emulate.")
	}
	return nil
}

// ruleOnCommand applies to a raw command the rules that the page tools meet, asking the person where
// they say so. It returns the parameters to send.
func (t *Ticket) ruleOnCommand(h *handle, args contract.CommandArgs, method rawcdp.Method) (json.RawMessage, error) {
	b := t.b
	params, err := rawcdp.Check(args.Method, args.Params, rawcdp.Rules{
		File: func(name string) (string, error) { return t.uploadPath(t.ctx, name) },
		URL: func(raw string) (string, error) {
			url, err := policy.Address(raw)
			if err == nil && args.Method == "Page.navigate" {
				err = b.locked(func() error { return t.tab.staysShared(url) })
			}
			if err == nil {
				err = b.admitSite(t.ctx, t, t.session, t.profile, url)
			}
			return url, err
		},
	})
	if err != nil || method.Unblocks {
		return params, err
	}
	if err := h.page().Prepare(t.ctx); err != nil || args.Method == "Page.navigate" {
		return params, err
	}
	if err := b.admitSite(t.ctx, t, t.session, t.profile, get(b, func() string { return t.tab.url })); err != nil {
		return nil, err
	}
	if err := t.stopAtChallenge(h); err != nil {
		return nil, err
	}
	return params, t.approveInput(h, args)
}

func (t *Ticket) stopAtChallenge(h *handle) error {
	if get(t.b, func() bool { return time.Since(h.gateClear) < gateInterval }) {
		return nil
	}
	timeout := gateTimeout
	if h.stream.Enabled("Fetch") {
		timeout = heldGateTimeout
	}
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	if gate, _ := h.page().Gate(ctx); gate == page.ChallengeGate {
		return model.Fail(model.Challenge, "The page asks for human verification. Hand the tab to the person with browser_user.")
	}
	t.b.update(func() { h.gateClear = time.Now() })
	return nil
}

// approveInput runs the payment check on a raw click, tap or key.
func (t *Ticket) approveInput(h *handle, args contract.CommandArgs) error {
	activation, activates := rawcdp.Activates(args.Method, args.Params)
	if !activates || !get(t.b, func() bool { return t.checksPayments(t.tab.url) }) {
		return nil
	}
	if args.SessionID != "" {
		return model.Fail(model.CDPSessionOutOfScope, "In this profile, send input to the tab itself, without sessionId; it reaches frames too.")
	}
	look := func() (page.Target, error) {
		if activation.AtPoint {
			return h.page().TargetAt(t.ctx, activation.X, activation.Y)
		}
		return h.page().FocusTarget(t.ctx)
	}
	target, err := look()
	if err != nil {
		return err
	}
	if asked, err := (call{Ticket: t}).Approve(t.ctx, model.Step{}, target); err != nil || !asked {
		return err
	}
	if again, err := look(); err != nil || again != target {
		return model.Fail(model.Denied, "The page changed while the person was asked, so their answer is void. Look at it again.")
	}
	return nil
}
