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
	stored, err := try(c.b, func() (bool, error) { return c.recordStep(index) })
	if stored && c.job.key != "" {
		// Were a power cut to take the record, a repeat of the key would be told that the step did not run.
		return c.b.store.Sync()
	}
	return err
}

// recordStep stores that a step is about to take effect, unless it may not or that is stored already. Locked.
func (c call) recordStep(index int) (stored bool, err error) {
	if err := c.obstacle(); err != nil {
		return false, err
	}
	// History and the back-forward cache bring a document without a request to rule on.
	if c.tab != nil && !c.navigating && !c.b.mayRead(c.session, c.profile, c.tab.url) {
		return false, errBlocked(c.tab.url)
	}
	if c.opening || index < c.row.Begun {
		return false, nil
	}
	row := c.row
	row.State, row.Begun = model.TicketRunning, index+1
	if err := c.b.store.Put(row); err != nil {
		return false, err
	}
	c.row.State, c.row.Begun, c.recorded = row.State, row.Begun, true
	return true, nil
}

func (c call) UploadPath(ctx context.Context, name string) (string, error) {
	return c.uploadPath(ctx, name)
}

func (c call) Approve(ctx context.Context, step model.Step, target page.Target) (asked bool, err error) {
	payment := c.isPayment(target)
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

// isPayment reports whether activating a target is a payment that needs the person.
func (t *Ticket) isPayment(target page.Target) bool {
	if target == (page.Target{}) || !get(t.b, func() bool { return t.checksPayments(target.URL) }) {
		return false
	}
	return policy.LooksLikePayment(target.Role, target.Name, target.CardFields)
}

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

// filmStep gives a recording that takes a frame for each action its frame.
func (t *Ticket) filmStep() {
	if h := get(t.b, func() *handle { return t.tab.handle }); h != nil {
		if recorder := h.extraInUse.Load(); recorder != nil {
			recorder.Acted(t.ctx)
		}
	}
}
