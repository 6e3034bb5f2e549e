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
		lastEvent := get(b, func() int64 {
			b.ageSessions()
			b.ageTabs()
			b.seekLostBrowsers()
			return b.lastEvent
		})
		if ticks%int(pruneEvery/tick) == 1 {
			b.quietly(b.forgetOld)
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

// ageTabs detaches from idle tabs, and lets go of lapsed ones that are past their bounds. Locked.
func (b *Broker) ageTabs() {
	lapsed := map[*client][]*tab{}
	for _, t := range b.tabs {
		if len(t.calls) > 0 {
			continue
		}
		b.restIfIdle(t)
		if w := t.workspace; w != nil && !w.owner.live() {
			lapsed[w.owner.client] = append(lapsed[w.owner.client], t)
		}
	}
	for _, tabs := range lapsed {
		slices.SortFunc(tabs, func(a, b *tab) int { return compareRefs(b.Ref, a.Ref) })
		for newer, t := range tabs {
			switch {
			case newer < maxLapsedTabs && !t.workspace.owner.longLapsed():
			case t.Activated || t.SharedSite != "":
				b.release(t)
			default:
				b.closeSoon(t)
			}
		}
	}
}

// restIfIdle takes the marks of work off a tab that no call has used for a while. Locked.
func (b *Broker) restIfIdle(t *tab) {
	idle := time.Since(t.lastUsed)
	if t.working && idle > workingFor {
		t.working = false
		b.notify()
	}
	if t.handle == nil || idle <= restAfter {
		return
	}
	if needed := t.holder() != "" && (t.handle.pinned || t.handle.busy); !needed {
		b.rest(t)
	}
}

// seekLostBrowsers looks for the disconnected browsers in which we still have tabs. Locked.
func (b *Broker) seekLostBrowsers() {
	for _, p := range b.profiles {
		lost := p.conn == nil && len(p.tabs) > 0 && p.Kind != model.Personal && p.transition == ""
		// Past the grace, only a call or a waiting ticket is worth another try.
		if lost && (time.Since(p.lostAt) < reconnectGrace || p.queued > 0) {
			b.spawn(func(ctx context.Context) error {
				b.rejoin(ctx, p)
				return nil
			})
		}
	}
}

// forgetOld deletes ended workspaces and lapsed sessions that are past their bounds. Locked.
func (b *Broker) forgetOld() {
	oldest := now() - lapsedLife.Milliseconds()
	inUse := map[*session]bool{}
	for _, t := range b.tickets {
		inUse[t.session] = true
	}
	ended := 0
	for _, w := range slices.Backward(inRefOrder(b.workspaces)) {
		if w.Paused && w.owner.longLapsed() {
			w.Paused = len(w.tabs) > 0
			b.endIfEmpty(w)
		}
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
		if lapsed++; lapsed > maxLapsedSessions || s.longLapsed() {
			delete(b.sessions, s.Ref)
			delete(s.client.sessions, s.Name)
			logged(b.erase(s.Session))
		}
	}
}
