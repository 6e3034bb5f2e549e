package broker

import (
	"context"
	"slices"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

func (t *Ticket) terminate(contract.WorkspaceArgs) (contract.Facts, error) {
	b, w := t.b, t.workspace
	err := b.locked(func() error {
		if err := t.stillOwns(); err != nil || w.terminating {
			return errRaceLost(w)
		}
		w.terminating = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	known := contract.Facts{"dispatched_work_reconciled": false, "archive_rename_confirmed": false}
	var title string
	if err = t.drainWorkspace(); err == nil {
		known["dispatched_work_reconciled"] = true
		title, err = t.archiveGroup()
	}
	return try(b, func() (contract.Facts, error) {
		w.terminating = false
		if err == nil {
			known["archive_rename_confirmed"] = true
			err = b.personHold(t.session, t.profile, w)
		}
		if b.closing && err != nil {
			return nil, err
		}
		if err != nil {
			logged(b.setStopped(w, true))
			return known, model.Fail(model.TerminationFailed, "Workspace %s stays, stopped. %s", w.Ref, model.AsProblem(err).Message)
		}
		w.Ending = endedTerminated
		logged(b.saveWorkspace(w))
		for _, tb := range w.tabs {
			if tb.SharedSite != "" {
				b.release(tb)
			} else {
				b.letGo(tb)
			}
		}
		return contract.Facts{
			"workspace": b.workspaceObject(t.session, w), "archived_tab_group_name": title, "agent_control_ended": true,
			"ticket_inspection_preserved": true, "workspace_requests_cursor_reset": true, "manual_close_required": true,
		}, nil
	})
}

// drainWorkspace fails the workspace's unsent work, and waits for what was sent.
func (t *Ticket) drainWorkspace() (err error) {
	w := t.workspace
	ended := model.Fail(model.WorkspaceTerminated, "Workspace %s was terminated before this was sent. Request a new one.", w.Ref)
	waitErr := t.b.waitUntil(t.ctx, func() bool {
		busy := false
		for _, other := range t.b.tickets {
			if !other.worksIn(w) {
				continue
			}
			if other.pause == outcomeUnknown {
				err = model.Fail(model.OutcomeUnknown, "The outcome of %s is unknown. Resolve it, then terminate again.", other.row.Ref)
			}
			busy = true
			if other.row.Begun == 0 {
				other.cancel(ended)
			}
		}
		return !busy || err != nil
	})
	if waitErr != nil {
		return context.Cause(t.ctx)
	}
	return err
}

// worksIn reports whether the ticket uses a workspace's tabs or adds one, unlike a control. Locked.
func (t *Ticket) worksIn(w *workspace) bool {
	if t.durable() {
		return t.workspace == w && (t.row.Tool == contract.SendCommand || t.row.Tool == contract.CreateTab)
	}
	return t.tab != nil && t.tab.workspace == w
}

// archiveGroup marks the workspace's tab group as finished, and looks that the browser shows it so.
func (t *Ticket) archiveGroup() (title string, err error) {
	b, w := t.b, t.workspace
	conn, err := b.reach(t.ctx, t.profile)
	if err != nil {
		return "", err
	}
	w.grouping.Lock()
	defer w.grouping.Unlock()
	var own []browser.TabID
	group := get(b, func() browser.Group {
		for _, tb := range w.tabs {
			if tb.SharedSite == "" && tb.window == w.Window {
				own = append(own, tb.BrowserID)
			}
		}
		return w.group()
	})
	group.Title += " archive"
	if group.ID == "" || len(own) == 0 {
		return group.Title, nil
	}
	if group.ID, err = conn.GroupTabs(t.ctx, group, own...); err != nil {
		return "", browserProblem(err)
	}
	inventory, err := b.refresh(t.ctx, conn, t.profile)
	if err == nil && !slices.ContainsFunc(inventory.Groups, func(g browser.Group) bool { return g.ID == group.ID && g.Title == group.Title }) {
		err = model.Fail(model.TerminationFailed, "The browser did not rename its tab group. Terminate it again.")
	}
	return group.Title, err
}
