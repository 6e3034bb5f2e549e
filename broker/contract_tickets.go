package broker

import (
	"context"
	"encoding/json"
	"time"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// ticketTool is a broker tool that returns a ticket. It works from its stored arguments alone, so
// that a ticket can be taken up after a restart.
type ticketTool struct {
	needs model.Permission
	// admit refuses the call or binds its ticket, once, when it is submitted. Locked.
	admit func(*Ticket, json.RawMessage) error
	run   func(*Ticket, json.RawMessage) (contract.Facts, error)
}

func defineTicketTool[A any](needs model.Permission, admit func(*Ticket, A) error, run func(*Ticket, A) (contract.Facts, error)) ticketTool {
	return ticketTool{
		needs: needs,
		admit: func(t *Ticket, raw json.RawMessage) error {
			var args A
			if err := json.Unmarshal(raw, &args); err != nil {
				return err
			}
			return admit(t, args)
		},
		run: func(t *Ticket, raw json.RawMessage) (contract.Facts, error) {
			var args A
			if err := json.Unmarshal(raw, &args); err != nil {
				return nil, err
			}
			return run(t, args)
		},
	}
}

func ticketToolNamed(name string) ticketTool {
	switch name {
	case contract.CreateProfile:
		return defineTicketTool(model.MayUse, (*Ticket).admitCreateProfile, (*Ticket).createProfile)
	case contract.OpenProfile:
		return defineTicketTool(model.MayUse, (*Ticket).admitProfile, (*Ticket).openProfile)
	case contract.StopProfile:
		return defineTicketTool(model.MayUse, (*Ticket).admitProfile, (*Ticket).stopProfile)
	case contract.RequestWorkspace:
		return defineTicketTool(model.MayUse, (*Ticket).admitAllocation, (*Ticket).allocate)
	case contract.CreateTab:
		return defineTicketTool(model.MayUse, (*Ticket).admitWorkspace, (*Ticket).createTab)
	case contract.SendCommand:
		return defineTicketTool(model.MayScript, (*Ticket).admitCommand, (*Ticket).sendCommand)
	case contract.TakeOver:
		return defineTicketTool(model.MayUse, (*Ticket).admitTakeOver, (*Ticket).takeOver)
	case contract.Terminate:
		return defineTicketTool(model.MayUse, (*Ticket).admitLoosening, (*Ticket).terminate)
	case contract.Resolve:
		return defineTicketTool(model.MayUse, (*Ticket).admitResolution, (*Ticket).resolve)
	case contract.StopWorkspace:
		return defineTicketTool(model.MayUse, (*Ticket).admitWorkspace, (*Ticket).stopWorkspace)
	case contract.ResumeWorkspace:
		return defineTicketTool(model.MayUse, (*Ticket).admitLoosening, (*Ticket).resumeWorkspace)
	case contract.KillEndpoint:
		return defineTicketTool(model.MayUse, (*Ticket).admitKill, (*Ticket).killEndpoint)
	}
	return defineTicketTool(model.MayUse, (*Ticket).admitKill, (*Ticket).resumeEndpoint)
}

// durableJob is the job of a broker tool with these stored arguments.
func durableJob(name string, arguments json.RawMessage) job {
	tool := ticketToolNamed(name)
	return job{
		tool: name, event: eventAct, detail: name, needs: tool.needs, mutates: true, args: arguments,
		admit: func(t *Ticket) error {
			t.row.Arguments = string(arguments)
			return tool.admit(t, arguments)
		},
		run: func(t *Ticket) (Reply, error) {
			select {
			case <-t.delivered:
			case <-t.ctx.Done():
				return Reply{}, context.Cause(t.ctx)
			}
			if name != contract.SendCommand {
				t.b.update(t.markRunning)
			}
			facts, err := tool.run(t, arguments)
			return Reply{facts: facts}, err
		},
	}
}

func (t *Ticket) markRunning() {
	if t.row.State == model.TicketQueued {
		t.row.State, t.row.StartedAt = model.TicketRunning, now()
	}
}

// Submission is a broker tool's call that has been accepted or rejected.
type Submission struct {
	b      *Broker
	caller model.Caller
	ticket *Ticket
	// reply is set if there is no new ticket.
	reply contract.Envelope
}

// Submit admits and stores the call of a ticket tool. Nothing happens until it is delivered.
func (b *Broker) Submit(caller model.Caller, tool string, args any) Submission {
	submission := Submission{b: b, caller: caller}
	submission.reply = b.answer(caller, args, func(s *session) (contract.Envelope, error) {
		arguments, err := json.Marshal(args)
		if err != nil {
			return contract.Envelope{}, err
		}
		j := durableJob(tool, arguments)
		if create, ok := args.(contract.CreateProfileArgs); ok {
			j.key = create.IdempotencyKey
		}
		t, repeated, err := b.admit(s, j)
		switch {
		case err != nil:
			return contract.Envelope{}, err
		case repeated && t.row.FinishedAt != 0:
			return b.repeatedCreation(s, t.row)
		case !repeated:
			t.begin()
		}
		submission.ticket = t
		return t.envelope(contract.Accepted), nil
	})
	return submission
}

// Reply returns the envelope. With a wait, the ticket counts as delivered, and the reply waits for it
// to finish or pause.
func (s Submission) Reply(ctx context.Context, wait time.Duration) contract.Envelope {
	if s.ticket == nil || wait == 0 {
		return s.reply
	}
	s.Deliver(true)
	s.ticket.settle(ctx, wait)
	return s.b.answer(s.caller, nil, func(*session) (contract.Envelope, error) { return s.ticket.envelope(contract.Accepted), nil })
}

// Deliver says whether the caller got the ticket. One that nobody got has no effect.
func (s Submission) Deliver(sent bool) {
	t := s.ticket
	if t == nil {
		return
	}
	s.b.update(func() {
		switch {
		case t.row.Delivered || t.row.FinishedAt != 0:
		case !sent:
			t.cancel(errUndelivered())
		default:
			t.row.Delivered = true
			logged(t.record())
			close(t.delivered)
		}
	})
}

func errUndelivered() error {
	return model.Fail(model.Interrupted, "The ticket never reached its caller, so nothing was done. Submit it again.")
}

// resumeTicket takes up a ticket that the last run left unfinished. Locked.
func (b *Broker) resumeTicket(row store.Ticket) {
	s := b.sessions[row.Session]
	if s == nil {
		logged(b.erase(row))
		return
	}
	t := b.newTicket(s, durableJob(row.Tool, json.RawMessage(row.Arguments)), row)
	t.recorded, b.tickets[row.Ref] = true, t
	if p := b.profiles[row.Profile]; p != nil {
		t.bindProfile(p)
	}
	if w := b.workspaces[row.Workspace]; w != nil {
		t.bindWorkspace(w)
	}
	if tb := b.tabs[row.Tab]; tb != nil {
		t.bindCommandTab(tb)
	}
	t.freezeIfKilling()
	switch {
	case !row.Delivered:
		t.finish(Reply{}, errUndelivered())
	case row.Profile != "" && t.profile == nil, row.Workspace != "" && t.workspace == nil, row.Tab != "" && t.tab == nil && row.Begun == 0:
		t.finish(Reply{}, model.Fail(model.WorkspaceTerminated, "What this ticket names is gone. Request a new workspace."))
	default:
		close(t.delivered)
		t.begin()
	}
}

// bindWorkspace ties the ticket to a workspace. A control's ticket holds commands back until it ends. Locked.
func (t *Ticket) bindWorkspace(w *workspace) {
	t.bindProfile(w.profile)
	t.workspace, t.row.Workspace = w, w.Ref
	if tool := t.row.Tool; tool == contract.StopWorkspace || tool == contract.Terminate {
		w.controls++
		t.cleanups = append(t.cleanups, func() { w.controls-- })
	}
}

// ownedWorkspace returns a workspace of the session's lineage, ended or not. Naming a lapsed one of
// the same client takes it. Locked.
func (b *Broker) ownedWorkspace(s *session, ref string) (*workspace, error) {
	w, err := b.activeWorkspace(ref)
	switch {
	case w == nil:
		return nil, err
	case s.owns(w):
		return w, nil
	case w.owner.client == s.client && !w.owner.live():
		if err := b.pauseInAnyWorkspace(s); err != nil {
			return nil, err
		}
		return w, b.handTo(w, s)
	}
	return nil, model.Fail(model.WorkspaceNotOwned, "Another session holds workspace %s. Request your own, or take it over.", ref)
}

func (t *Ticket) admitWorkspace(args contract.WorkspaceArgs) error {
	w, err := t.b.ownedWorkspace(t.session, args.WorkspaceRef)
	if err != nil {
		return err
	}
	t.bindWorkspace(w)
	return w.ended()
}

// admitLoosening also refuses a call that would get round the person's pause.
func (t *Ticket) admitLoosening(args contract.WorkspaceArgs) error {
	if err := t.admitWorkspace(args); err != nil {
		return err
	}
	return t.b.personHold(t.session, t.profile, t.workspace)
}
