package broker

import (
	"context"
	"slices"
	"time"

	"tabwarden/broker/model"
)

const (
	tick       = 2 * time.Second
	pruneEvery = time.Minute
)

// keepHouse ends what has had its time.
func (b *Broker) keepHouse() {
	pruned := int64(-1)
	for ticks := 0; ; ticks++ {
		b.mu.Lock()
		b.ageSessions()
		b.ageTabs()
		lastEvent := b.lastEvent
		b.unlock()
		if ticks%int(pruneEvery/tick) == 1 {
			_ = b.locked(b.forgetOld)
			// An idle broker looks once an hour for rows that are past their age.
			if lastEvent != pruned || ticks%int(time.Hour/tick) == 1 {
				pruned = lastEvent
				logged(b.store.Prune(time.Now()))
			}
		}
		select {
		case <-time.After(tick):
		case <-b.ctx.Done():
			return
		}
	}
}

// ageSessions counts ticks rather than reading a clock, so that time asleep does not count. Locked.
func (b *Broker) ageSessions() {
	b.awake += tick
	for _, t := range b.tickets {
		if t.pause == "" || !t.durable() {
			t.session.lastCall = b.awake
		}
	}
	for _, s := range b.sessions {
		if s.connections == 0 && b.awake-s.lastCall > sessionLife {
			b.lapse(s)
		}
	}
}

// ageTabs detaches from idle tabs, closes long-lapsed ones and looks for their lost browsers. Locked.
func (b *Broker) ageTabs() {
	lost := map[*profile]bool{}
	for _, t := range b.tabs {
		if t.profile.conn == nil && t.profile.Kind != model.Personal && t.profile.transition == "" {
			lost[t.profile] = true
		}
		if len(t.calls) > 0 {
			continue
		}
		idle, lapsed := time.Since(t.lastUsed), t.holder() == ""
		if t.working && idle > workingFor {
			t.working = false
			b.notify()
		}
		if t.handle != nil && idle > restAfter && (lapsed || !t.handle.pinned && !t.handle.busy) {
			b.rest(t)
		}
		if w := t.workspace; w != nil && lapsed && now()-w.owner.LapsedAt > lapsedLife.Milliseconds() {
			if t.Activated || t.SharedSite != "" {
				b.release(t)
			} else {
				b.closeSoon(t)
			}
		}
	}
	for p := range lost {
		// Past the grace, only a call or a waiting ticket is worth another try.
		if time.Since(p.lostAt) < reconnectGrace || p.queued > 0 {
			b.spawn(func(ctx context.Context) error {
				b.rejoin(ctx, p)
				return nil
			})
		}
	}
}

// forgetOld deletes ended workspaces and lapsed sessions that are past their bounds. Locked.
func (b *Broker) forgetOld() error {
	oldest := now() - lapsedLife.Milliseconds()
	inUse := map[*session]bool{}
	for _, t := range b.tickets {
		inUse[t.session] = true
	}
	ended := 0
	for _, w := range slices.Backward(inRefOrder(b.workspaces)) {
		if w.Ending != "" {
			if ended++; ended > maxEndedWorkspaces || w.UpdatedAt < oldest {
				delete(b.workspaces, w.Ref)
				logged(b.erase(w.Workspace))
				continue
			}
		}
		inUse[w.owner] = true
	}
	lapsed := 0
	for _, s := range slices.Backward(inRefOrder(b.sessions)) {
		if s.live() || inUse[s] {
			continue
		}
		if lapsed++; lapsed > maxLapsedSessions || s.LapsedAt < oldest {
			delete(b.sessions, s.Ref)
			delete(s.client.sessions, s.Name)
			logged(b.erase(s.Session))
		}
	}
	return nil
}
