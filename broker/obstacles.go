package broker

import (
	"context"

	"tabwarden/broker/model"
)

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
