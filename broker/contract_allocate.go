package broker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

const maxTabAttempts = 3

// slot is one endpoint of an allocation.
type slot struct {
	profile    *profile
	window     string
	designated bool
}

// plan chooses the endpoints of an allocation, or refuses all of it. Locked.
func (t *Ticket) plan(args contract.AllocateArgs) ([]slot, error) {
	b, s := t.b, t.session
	slots, err := t.designatedSlots(args)
	if err != nil {
		return nil, err
	}
	load := map[*profile]int{}
	for _, w := range b.workspaces {
		if w.Ending == "" {
			load[w.profile]++
		}
	}
	// An endpoint where the lineage works already comes first, and one that needs a grant last.
	rank := func(p *profile) int {
		if w := b.findWorkspace(s, p, ""); w != nil && w.Ending == "" {
			return 0
		}
		if b.granted(s, p, model.MayUse) {
			return 1
		}
		return 2
	}
	free := b.profilesWhere(func(p *profile) bool {
		return condition(p) == "usable" && b.hold(s, p, nil) == nil && !slices.ContainsFunc(slots, func(taken slot) bool { return taken.profile == p })
	})
	if len(slots)+len(free) < args.Count {
		return nil, model.Fail(model.InsufficientEndpoints, "%d endpoints are usable, not %d. Open more profiles, or ask for fewer.", len(slots)+len(free), args.Count)
	}
	slices.SortFunc(free, func(x, y *profile) int {
		return cmp.Or(rank(x)-rank(y), load[x]-load[y], cmp.Compare(x.AssignedAt, y.AssignedAt), cmp.Compare(x.Name, y.Name))
	})
	for _, p := range free[:args.Count-len(slots)] {
		slots = append(slots, slot{profile: p})
	}
	return slots, nil
}

func (t *Ticket) designatedSlots(args contract.AllocateArgs) (slots []slot, err error) {
	for _, named := range args.Designated {
		p, err := t.b.endpointNamed(named.EndpointNickname)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(slots, func(taken slot) bool { return taken.profile == p })
		switch {
		case i < 0:
			slots = append(slots, slot{p, named.WindowRef, true})
		case slots[i].window == "":
			slots[i].window = named.WindowRef
		case named.WindowRef != "" && named.WindowRef != slots[i].window:
			return nil, model.Fail(model.InvalidArgument, "%s is named with two different windows. Name one.", p.Name)
		}
	}
	if len(slots) > args.Count {
		return nil, model.Fail(model.InvalidArgument, "%d endpoints are named for %d workspaces. Raise the count or name fewer.", len(slots), args.Count)
	}
	for _, named := range slots {
		p := named.profile
		if err := t.b.hold(t.session, p, nil); err != nil {
			return nil, err
		}
		if p.conn == nil && !p.openElsewhere {
			return nil, model.Fail(model.EndpointUnavailable, "%s is offline. Open its profile first.", p.Name)
		}
		if named.window != "" {
			if _, err := t.b.windowIn(p, named.window); err != nil {
				return nil, err
			}
		}
	}
	return slots, nil
}

func (t *Ticket) admitAllocation(args contract.AllocateArgs) error {
	if err := t.b.hold(t.session, nil, nil); err != nil {
		return err
	}
	_, err := t.plan(args)
	return err
}

func (t *Ticket) allocate(args contract.AllocateArgs) (contract.Facts, error) {
	b := t.b
	var slots []slot
	var err error
	// After a restart, the endpoints that made the plan possible need a moment to come back.
	ctx, cancel := context.WithTimeout(t.ctx, reconnectGrace)
	defer cancel()
	_ = b.waitUntil(ctx, func() bool {
		if slots, err = t.plan(args); err != nil {
			return !model.HasCode(err, model.EndpointUnavailable) && !model.HasCode(err, model.InsufficientEndpoints)
		}
		for _, chosen := range slots {
			b.lastAssigned = max(b.lastAssigned+1, now())
			chosen.profile.AssignedAt = b.lastAssigned
			b.note(chosen.profile.Profile)
		}
		return true
	})
	resolved, created := []contract.Facts{}, []any{}
	for _, chosen := range slots {
		var facts contract.Facts
		if facts, err = t.fillSlot(chosen); err != nil {
			break
		}
		resolved = append(resolved, facts)
		if facts["workspace_result"] != "resumed" {
			created = append(created, facts["workspace"])
		}
	}
	if err != nil {
		return contract.Facts{"created_workspaces": created}, err
	}
	return contract.Facts{"requested_workspace_count": args.Count, "resolved": resolved}, nil
}

// fillSlot gives the lineage its workspace in one endpoint: the one that it has, or a new one.
func (t *Ticket) fillSlot(chosen slot) (contract.Facts, error) {
	b, s, p := t.b, t.session, chosen.profile
	if err := t.authorizeIn(p); err != nil {
		return nil, err
	}
	if _, err := b.start(t.ctx, p); err != nil {
		return nil, err
	}
	if err := b.recheck(t.ctx, p); err != nil {
		return nil, err
	}
	facts := contract.Facts{
		"endpoint_nickname": b.rowOf(p).Name, "ended_workspace": nil, "workspace_result": "resumed",
		"allocation_source": "assigned", "window_selection": "most_recently_focused",
	}
	if chosen.designated {
		facts["allocation_source"] = "designated"
	}
	if chosen.window != "" {
		facts["window_selection"] = "designated"
	}
	var fresh bool
	w, err := try(b, func() (*workspace, error) {
		earlier := b.findWorkspace(s, p, "")
		if earlier != nil && earlier.Ending == "" {
			return earlier, nil
		}
		facts["workspace_result"] = "created"
		if earlier != nil && earlier.Ending == endedEmpty {
			facts["workspace_result"], facts["ended_workspace"] = "replaced_ended_workspace", b.workspaceObject(s, earlier)
		}
		win, err := b.eligibleWindow(p, chosen.window)
		if err != nil {
			return nil, err
		}
		w, err := b.workspaceFor(s, p, "")
		if fresh = err == nil; fresh {
			w.Window = win.info.ID
			w.opening++
		}
		return w, err
	})
	if fresh {
		_, _, err = t.openGrouped(w)
		b.update(func() { b.doneOpening(w) })
	}
	if err == nil {
		// A sibling's call may be opening its first tab.
		err = b.waitUntil(t.ctx, func() bool { return len(w.tabs) > 0 || w.Ending != "" })
	}
	if err != nil {
		return nil, err
	}
	return try(b, func() (contract.Facts, error) { return b.withTabs(s, w, facts), w.ended() })
}

// openGrouped opens a tab in a workspace's group. It tries again only where no tab can have appeared.
func (t *Ticket) openGrouped(w *workspace) (tb *tab, attempts int, err error) {
	for attempts = 1; ; attempts++ {
		if tb, err = t.b.openIn(t.ctx, w); err == nil {
			break
		}
		_, refused := errors.AsType[*browser.CDPError](err)
		noTab := refused || errors.Is(err, browser.ErrNotSent)
		if !noTab || attempts == maxTabAttempts {
			return nil, attempts, err
		}
		time.Sleep(exitPoll)
	}
	if conn := t.b.connOf(w.profile); conn != nil {
		row, _ := t.b.tabRow(tb)
		// The tab is the workspace's whether or not the browser shows it in the group.
		_ = t.b.addToGroup(t.ctx, conn, w, row.BrowserID)
	}
	return tb, attempts, nil
}

func (t *Ticket) createTab(contract.WorkspaceArgs) (contract.Facts, error) {
	if t.row.Begun > 0 {
		return nil, model.Fail(model.TabCreationFailed, "Tabwarden restarted while the tab was opening. Look at the workspace, then create one if it is missing.")
	}
	if err := t.authorize(); err != nil {
		return nil, err
	}
	if err := t.awaitClearance(t.markBegun); err != nil {
		return nil, err
	}
	tb, attempts, err := t.openGrouped(t.workspace)
	if err != nil {
		return contract.Facts{"creation_attempts": attempts}, err
	}
	return get(t.b, func() contract.Facts {
		return contract.Facts{
			"workspace_ref": t.workspace.Ref, "tab": t.b.tabObject(t.workspace.owner, tb),
			"creation_attempts": attempts, "reconciled_before_each_retry": true,
		}
	}), nil
}
