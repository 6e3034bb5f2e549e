package broker

import (
	"cmp"

	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// stillOwns fails if the ticket's workspace has ended or changed hands since it was admitted. Locked.
func (t *Ticket) stillOwns() error {
	if w := t.workspace; w.Ending != "" || !t.session.owns(w) {
		return errRaceLost(w)
	}
	return nil
}

func errRaceLost(w *workspace) error {
	return model.Fail(model.ControlRaceLost, "Another call ended or took workspace %s first. Look at it again.", w.Ref)
}

// setStopped stores the agent's own stop of a workspace. Locked.
func (b *Broker) setStopped(w *workspace, stopped bool) error {
	before := w.Stopped
	w.Stopped = stopped
	err := b.saveWorkspace(w)
	if err != nil {
		w.Stopped = before || stopped
	}
	return err
}

func (t *Ticket) stopWorkspace(contract.WorkspaceArgs) (contract.Facts, error) {
	return try(t.b, func() (contract.Facts, error) {
		if err := t.stillOwns(); err != nil {
			return nil, err
		}
		err := t.b.setStopped(t.workspace, true)
		return contract.Facts{"workspace": t.b.workspaceObject(t.session, t.workspace), "pause_reason": workspaceStopped}, err
	})
}

func (t *Ticket) resumeWorkspace(contract.WorkspaceArgs) (contract.Facts, error) {
	if err := t.b.recheck(t.ctx, t.profile); err != nil {
		return nil, err
	}
	return try(t.b, func() (contract.Facts, error) {
		if err := cmp.Or(t.stillOwns(), t.b.personHold(t.session, t.profile, t.workspace)); err != nil {
			return nil, err
		}
		err := t.b.setStopped(t.workspace, false)
		return contract.Facts{"workspace": t.b.workspaceObject(t.session, t.workspace), "cleared_pause_reason": workspaceStopped, "reconciled": true}, err
	})
}

// admitKill admits a kill of an endpoint, or its resume.
func (t *Ticket) admitKill(args contract.EndpointArgs) error {
	p, err := t.b.endpointNamed(args.EndpointNickname)
	if err != nil {
		return err
	}
	t.bindProfile(p)
	if t.row.Tool == contract.ResumeEndpoint {
		if err := t.b.personHold(t.session, p, nil); err != nil {
			return err
		}
		if !p.KilledByAgent && p.frozen == 0 {
			return model.Fail(model.EndpointNotKilled, "%s is not killed, so there is nothing to resume.", p.Name)
		}
	}
	if err := t.ownsEndpoint(); err != nil {
		return err
	}
	t.freezeIfKilling()
	return nil
}

// freezeIfKilling holds commands and takeovers in the endpoint until a kill or its resume ends. Locked.
func (t *Ticket) freezeIfKilling() {
	if p, tool := t.profile, t.row.Tool; p != nil && (tool == contract.KillEndpoint || tool == contract.ResumeEndpoint) {
		p.frozen++
		t.cleanups = append(t.cleanups, func() { p.frozen-- })
	}
}

func (t *Ticket) ownsEndpoint() error {
	for _, w := range t.b.workspacesIn(t.profile) {
		if !t.session.owns(w) {
			return model.Fail(model.WorkspaceNotOwned, "Another session has a workspace in %s. Stop your own workspace instead.", t.profile.Name)
		}
	}
	return nil
}

func (t *Ticket) killEndpoint(contract.EndpointArgs) (contract.Facts, error) {
	if err := t.authorize(); err != nil {
		return nil, err
	}
	return t.setKilled(true, "paused_workspaces")
}

func (t *Ticket) resumeEndpoint(contract.EndpointArgs) (contract.Facts, error) {
	if err := t.authorize(); err != nil {
		return nil, err
	}
	// A browser that has closed has nothing to recheck, and must not stay killed for that.
	if err := t.b.recheck(t.ctx, t.profile); err != nil && get(t.b, func() bool { return len(t.profile.tabs) > 0 }) {
		return nil, err
	}
	return t.setKilled(false, "reconciled_workspaces")
}

func (t *Ticket) setKilled(killed bool, listName string) (contract.Facts, error) {
	b, p := t.b, t.profile
	return try(b, func() (contract.Facts, error) {
		row := p.Profile
		row.KilledByAgent = killed
		if err := t.ownsEndpoint(); err != nil {
			return nil, err
		}
		if err := b.save(row); err != nil {
			return nil, err
		}
		p.KilledByAgent = killed
		endpoint := b.endpointObject(p)
		endpoint.Frozen = p.frozen > 1
		return contract.Facts{"endpoint": endpoint, listName: b.workspaceObjects(t.session, b.workspacesIn(p))}, nil
	})
}

func (t *Ticket) admitTakeOver(args contract.TakeOverArgs) error {
	w, err := t.b.activeWorkspace(args.WorkspaceRef)
	if err != nil {
		return err
	}
	if p, _ := t.b.profileNamed(args.EndpointNickname); p != w.profile || w.Owner != args.PreviousOwner {
		return model.Fail(model.TakeoverMismatch, "Workspace %s does not have that endpoint and owner. Look it up with the window view.", w.Ref)
	}
	t.bindWorkspace(w)
	return t.mayTakeOver()
}

func (t *Ticket) mayTakeOver() error {
	if t.profile.frozen > 0 {
		return model.Fail(model.OwnershipFrozen, "A kill or resume of %s is under way. Try again when it has finished.", t.profile.Name)
	}
	// Neither may a paused session move to other work, nor a paused client pass its work on.
	return cmp.Or(t.b.personHold(t.session, t.profile, t.workspace), t.b.pauseInAnyWorkspace(t.session), t.b.personHold(t.workspace.owner, nil, nil))
}

func (t *Ticket) takeOver(args contract.TakeOverArgs) (contract.Facts, error) {
	b, s, w := t.b, t.session, t.workspace
	if err := t.authorize(); err != nil {
		return nil, err
	}
	q := get(b, func() *question {
		if w.owner.client == s.client || !w.owner.live() {
			return nil
		}
		return &question{Confirmation: t.about(control.AskTakeover, w.owner.Client), why: "taking over workspace " + w.Ref + " from " + w.owner.Client}
	})
	if q != nil {
		if _, err := b.ask(t.ctx, t, *q); err != nil {
			return nil, err
		}
	}
	return try(b, func() (contract.Facts, error) {
		if w.Ending != "" || w.terminating || w.Owner != args.PreviousOwner && w.owner != s {
			return nil, errRaceLost(w)
		}
		if err := t.mayTakeOver(); err != nil {
			return nil, err
		}
		if err := b.handTo(w, s); err != nil {
			return nil, err
		}
		return b.withTabs(s, w, contract.Facts{
			"previous_owner_session_ref": args.PreviousOwner, "new_owner_session_ref": s.Ref, "ticket_access_transferred": true,
		}), nil
	})
}
