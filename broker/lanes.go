package broker

import (
	"context"
	"slices"
)

// bindTab ties the ticket to a tab and, if it mutates, puts it at the end of the tab's lane. Locked.
func (t *Ticket) bindTab(tb *tab) {
	t.bindProfile(tb.profile)
	t.tab, t.row.Tab = tb, tb.Ref
	if !t.job.mutates || t.job.skipsLane {
		return
	}
	t.turn = make(chan struct{})
	if tb.lane = append(tb.lane, t); len(tb.lane) == 1 {
		close(t.turn)
	}
	t.cleanups = append(t.cleanups, t.leaveLane)
}

// leaveLane lets the next ticket have its turn. Locked.
func (t *Ticket) leaveLane() {
	tb := t.tab
	i := slices.Index(tb.lane, t)
	if tb.lane = slices.Delete(tb.lane, i, i+1); i == 0 && len(tb.lane) > 0 {
		close(tb.lane[0].turn)
	}
}

// awaitTurn returns when all earlier mutations of the tab have ended.
func (t *Ticket) awaitTurn() error {
	if t.turn == nil {
		return nil
	}
	select {
	case <-t.turn:
		return nil
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}
