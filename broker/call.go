package broker

import (
	"context"
	"strings"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/policy"
)

// call is the broker's side of a ticket while it is in a page.
type call struct {
	*Ticket
	// opening is set for the navigation that comes before the ticket's own steps.
	opening bool
}

func (c call) Proceed() error { return c.b.locked(c.obstacle) }

func (c call) Begin(index int) error {
	if index > 0 {
		c.filmStep()
	}
	return c.b.locked(func() error {
		if err := c.obstacle(); err != nil || c.opening {
			return err
		}
		row := c.row
		row.State, row.Begun = model.TicketRunning, max(row.Begun, index+1)
		if row == c.row {
			return nil
		}
		err := c.b.store.Put(row)
		if err == nil {
			c.row, c.recorded = row, true
		}
		return err
	})
}

func (c call) UploadPath(ctx context.Context, name string) (string, error) {
	return c.uploadPath(ctx, name)
}

func (c call) Approve(ctx context.Context, step model.Step, target page.Target) (asked bool, err error) {
	payment := target != page.Target{} && get(c.b, func() bool { return c.checksPayments(target.URL) }) &&
		policy.LooksLikePayment(target.Role, target.Name, target.CardFields)
	if !payment && step.Confirm == "" {
		return false, nil
	}
	q := get(c.b, func() question {
		if payment {
			return question{Confirmation: c.about(control.AskPayment, target.Name), why: "a payment"}
		}
		return question{Confirmation: c.about(control.AskStep, strings.TrimSpace(step.Do+" "+target.Name)), why: "a step marked for confirmation"}
	})
	q.Reason = clip(step.Confirm, maxReasonLength)
	_, err = c.b.ask(ctx, c.Ticket, q)
	return true, err
}

const maxReasonLength = 1000

// checksPayments reports whether a payment in a document at this URL needs the person. Locked.
func (t *Ticket) checksPayments(url string) bool {
	if t.profile.Creator == t.session.Client {
		return false
	}
	for _, address := range []string{url, t.tab.url} {
		if verdict, _ := t.b.ruleOn(t.session, t.profile, address); verdict == control.AllowPayments {
			return false
		}
	}
	return true
}

// about begins a confirmation with who asks, and where. Locked.
func (t *Ticket) about(kind control.ConfirmationKind, detail string) control.Confirmation {
	c := control.Confirmation{Kind: kind, Client: t.session.Client, Detail: detail}
	if t.profile != nil {
		c.Profile = t.profile.Name
	}
	if t.tab != nil {
		c.Tab, c.Site = t.tab.Ref, policy.Host(t.tab.url)
	}
	return c
}

// obstacle returns what keeps a page tool's ticket from going on now, or nil. Locked.
func (t *Ticket) obstacle() error {
	switch {
	case t.ctx.Err() != nil:
		return context.Cause(t.ctx)
	case t.b.closing:
		return errStopping()
	}
	err := t.b.hold(t.session, t.profile, nil)
	if err == nil && t.tab != nil {
		err = t.obstacleIn(t.tab)
	}
	if err == nil && !t.permitted() {
		err = errGrantTaken(t.profile)
	}
	return err
}

// obstacleIn returns what keeps a page tool's ticket out of a tab now, or nil. Locked.
func (t *Ticket) obstacleIn(tb *tab) error {
	if err := t.b.hold(t.session, tb.profile, tb.workspace); err != nil {
		return err
	}
	if !tb.gone && !t.session.owns(tb.workspace) {
		return model.Fail(model.TabHeld, "Tab %s has passed to someone else. Open a tab of your own.", tb.Ref)
	}
	return t.tabObstacle(tb)
}

func errGrantTaken(p *profile) error {
	return model.Fail(model.Denied, "The person took back your grant for %s. Stop, unless they ask you to go on.", p.Name)
}

// tabObstacle returns why the ticket may not use a tab as it is now, whoever holds it, or nil. Locked.
func (t *Ticket) tabObstacle(tb *tab) error {
	switch {
	case tb.gone:
		return errTabClosed(tb.Ref)
	case tb.HandedOver:
		return errHandedOver(tb)
	case tb.ReadOnly && (t.job.mutates || t.job.needs != model.MayUse):
		return model.Fail(model.ReadOnly, "The person showed you tab %s for reading only. Ask them to share it, or open its address in a tab of your own.", tb.Ref)
	default:
		return tb.staysShared(tb.url)
	}
}

// filmStep gives a recording that takes a frame for each action its frame.
func (t *Ticket) filmStep() {
	if h := get(t.b, func() *handle { return t.tab.handle }); h != nil {
		if recorder := h.extraInUse.Load(); recorder != nil {
			recorder.Acted(t.ctx)
		}
	}
}
