package broker

import (
	"context"

	"tabwarden/broker/model"
)

// awaitClearance waits out stops, kills and outages, showing each as the ticket's pause. Then, under
// the same hold of the lock that found the way clear, it runs proceed.
func (t *Ticket) awaitClearance(proceed func() error) (err error) {
	waitErr := t.b.waitUntil(t.ctx, func() bool {
		if err = t.deadEnd(); err != nil {
			return true
		}
		t.setPause(t.holdReason())
		if !t.wayIsClear() {
			return false
		}
		err = proceed()
		return true
	})
	if waitErr != nil {
		return context.Cause(t.ctx)
	}
	return err
}

// wayIsClear reports whether nothing holds the ticket back, and no control goes before it. Locked.
func (t *Ticket) wayIsClear() bool {
	if t.b.closing || t.tab != nil && t.tab.detaching > 0 {
		return false
	}
	return t.holdReason() == "" && t.workspace.controls == 0 && t.profile.frozen == 0
}

// deadEnd returns why a broker tool's ticket can never go on, or nil. Locked.
func (t *Ticket) deadEnd() error {
	w := t.workspace
	switch {
	case t.ctx.Err() != nil:
		return context.Cause(t.ctx)
	case t.tab != nil && t.tab.gone && w.Ending != endedTerminated:
		return errTabClosed(t.tab.Ref)
	case w.Ending != "":
		return w.ended()
	case t.tab != nil && t.tab.workspace != w:
		return model.Fail(model.TabWorkspaceMismatch, "Tab %s has left workspace %s. Use another tab.", t.tab.Ref, w.Ref)
	case !t.permitted():
		return errGrantTaken(t.profile)
	case t.tab != nil:
		return t.tabObstacle(t.tab)
	}
	return nil
}

// markBegun records that the ticket's one effect is about to be sent. Locked.
func (t *Ticket) markBegun() error {
	t.markRunning()
	t.row.Begun = 1
	err := t.record()
	if err != nil {
		t.row.Begun = 0
	}
	return err
}

// holdReason names the stop, kill or outage that keeps the ticket from being sent, or is empty. Locked.
func (t *Ticket) holdReason() string {
	switch reasons := t.b.pauseReasons(t.workspace); {
	case len(reasons) > 0:
		return reasons[0]
	case t.session.client.Paused:
		return workspaceStopped
	case t.profile.conn == nil:
		return disconnected
	}
	return ""
}
