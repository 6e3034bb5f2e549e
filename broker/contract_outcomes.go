package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// The kinds of failure.
const (
	failedByProblem    = "broker_problem"
	failedByDebugger   = "debugger_error"
	failedByResolution = "human_resolution_restart_failed"
	failedAsFollower   = "restart_failed_follower_invalidated"
)

// kindedFailure is a Problem that ends a ticket with a kind of its own.
type kindedFailure struct {
	kind string
	*model.Problem
}

func (f kindedFailure) Unwrap() error { return f.Problem }

// outcome is the stored ending of a broker tool's ticket.
type outcome struct {
	contract.Ending
	Image *model.Image `json:"image,omitempty"`
}

// imageFact is where a command leaves its screenshot among its facts.
const imageFact = "image"

// storeOutcome records how a broker tool's ticket ended. Locked.
func (t *Ticket) storeOutcome(reply Reply, err error) {
	ending := contract.Facts{}
	if image, ok := reply.facts[imageFact]; ok {
		ending[imageFact] = image
		delete(reply.facts, imageFact)
	}
	tool := t.row.Tool
	if err == nil {
		ending["result"] = contract.Facts{"tool": tool, "disposition": contract.Complete, "facts": reply.facts}
	} else if problem := contract.ProblemOf(err, affected(t.job.args)); problem.Code == model.ProfileStopTimeout {
		t.row.State = model.TicketUncertain
		ending["uncertainty"] = contract.Facts{"tool": tool, "problem": problem, "known_facts": reply.facts}
	} else {
		failure := contract.Facts{"tool": tool, "kind": failedByProblem, "problem": problem, "debugger_error": nil, "known_facts": reply.facts}
		if kinded, ok := errors.AsType[kindedFailure](err); ok {
			failure["kind"] = kinded.kind
		} else if refusal, ok := errors.AsType[*browser.CDPError](err); ok && tool == contract.SendCommand {
			failure["kind"], failure["problem"] = failedByDebugger, nil
			failure["debugger_error"] = contract.Facts{
				"source": "chrome_debugger", "code": refusal.Code, "message": refusal.Message, "data": contract.Text(refusal.Data),
			}
		}
		ending["failure"] = failure
	}
	encoded, err := json.Marshal(ending)
	t.row.Outcome = string(encoded)
	if err = cmp.Or(err, t.record()); err != nil {
		// It must still be readable, so it stays in memory.
		logged(err)
		t.keepInMemory()
	}
}

// affected picks what a call is about from its arguments.
func affected(args any) map[string]string {
	encoded, _ := json.Marshal(args)
	fields := gjson.ParseBytes(encoded)
	if view := fields.Get("view"); view.Exists() {
		fields = view
	}
	for _, name := range []string{"workspace_ref", "request_ref", "window_ref", "endpoint_nickname"} {
		if value := fields.Get(name).String(); value != "" {
			target := map[string]string{name: value}
			if tab := fields.Get("target.tab_ref").String(); tab != "" {
				target["tab_ref"] = tab
			}
			return target
		}
	}
	return nil
}

// answer makes the envelope of a call. Its work runs under the lock, and an error rejects the call.
func (b *Broker) answer(caller model.Caller, args any, work func(*session) (contract.Envelope, error)) contract.Envelope {
	return get(b, func() contract.Envelope {
		var envelope contract.Envelope
		s, err := b.enter(caller)
		if err == nil {
			envelope, err = work(s)
		}
		if err != nil {
			envelope = contract.Envelope{Disposition: contract.Rejected, Problem: contract.ProblemOf(err, affected(args))}
		}
		if s != nil {
			envelope.Caller = contract.Caller{SessionRef: contract.Text(s.Ref), LineageRef: contract.Text(s.Lineage), ParentRef: contract.Text(s.Parent)}
		}
		envelope.ContractVersion, envelope.ObservedAt = model.ContractVersion, contract.Time(now())
		envelope.Disposition = cmp.Or(envelope.Disposition, contract.Complete)
		envelope.Actions = append([]contract.Action{}, envelope.Actions...)
		return envelope
	})
}

// envelope shows the ticket as it is now, and what can be done about it. Locked.
func (t *Ticket) envelope(disposition string) contract.Envelope {
	row := t.row
	var ended outcome
	_ = json.Unmarshal([]byte(row.Outcome), &ended)
	updated := contract.Time(max(row.SubmittedAt, row.StartedAt, row.FinishedAt))
	phase := map[model.TicketState]string{model.TicketQueued: "accepted", model.TicketRunning: "working"}[row.State]
	ticket := contract.Ticket{
		RequestRef: row.Ref, State: row.State, Phase: cmp.Or(phase, "done"), Pause: t.pauseCondition(),
		Checkpoint:  contract.Checkpoint{Name: cmp.Or(phase, "done"), RecordedAt: updated, Details: contract.Facts{}},
		Request:     contract.Request{Tool: row.Tool, Arguments: json.RawMessage(row.Arguments)},
		SubmittedAt: contract.Time(row.SubmittedAt), StartedAt: contract.Time(row.StartedAt),
		FinishedAt: contract.Time(row.FinishedAt), UpdatedAt: updated, Ending: ended.Ending,
	}
	if t.parked != "" {
		ticket.Checkpoint.Details["waiting"] = t.parked
	}
	self := contract.Facts{"request_ref": row.Ref}
	actions := []contract.Action{contract.Offer(contract.CloseRequest, self)}
	if row.FinishedAt == 0 {
		actions[0].Tool = contract.GetRequest
	}
	if t.pause == outcomeUnknown {
		actions = append(actions, contract.Offer(contract.Resolve, self, "decision"))
	}
	if row.Tool == contract.Resolve && gjson.GetBytes(ended.Failure, "problem.code").String() == string(model.TabCreationFailed) {
		actions = append(actions, contract.Offer(contract.CreateTab, contract.Facts{"workspace_ref": row.Workspace}))
	}
	return contract.Envelope{Disposition: disposition, Facts: contract.Facts{"ticket": ticket}, Actions: actions, Image: ended.Image}
}

func (t *Ticket) pauseCondition() *contract.Pause {
	if t.pause == "" && t.row.State == model.TicketQueued && t.turn != nil && t.holdReason() != "" {
		// It queues behind a command that is held, and is held just the same.
		return &contract.Pause{Reason: t.holdReason(), PausedAt: contract.Time(max(t.row.SubmittedAt, t.workspace.UpdatedAt))}
	}
	if t.pause == "" {
		return nil
	}
	return &contract.Pause{Reason: t.pause, PausedAt: contract.Time(t.pausedAt.UnixMilli())}
}

// visibleTicket finds a broker tool's ticket that the session may see. Locked.
func (b *Broker) visibleTicket(s *session, ref string) (*Ticket, error) {
	row, err := b.ticketRow(ref)
	if err != nil {
		return nil, err
	}
	if row == nil || row.Arguments == "" || !b.mayAccess(s, *row) {
		return nil, model.Fail(model.RequestNotFound, "You have no open ticket %.40q. List a workspace's with the workspace_requests view.", ref)
	}
	return b.ticketOf(s, *row), nil
}

// mayAccess gives a profile's ticket to its client, a workspace's to the workspace's owner, and any
// other to the one who asked. A lapsed session's tickets are its client's. Locked.
func (b *Broker) mayAccess(s *session, row store.Ticket) bool {
	holder := b.sessions[row.Session]
	switch row.Tool {
	case contract.CreateProfile, contract.OpenProfile, contract.StopProfile:
		return row.Client == s.Client
	case contract.TakeOver:
	default:
		if w := b.workspaces[row.Workspace]; w != nil {
			holder = w.owner
		}
	}
	if holder == nil {
		return row.Client == s.Client
	}
	return holder.Lineage == s.Lineage || holder.client == s.client && !holder.live()
}

// GetRequest is get_browser_request.
func (b *Broker) GetRequest(ctx context.Context, caller model.Caller, args contract.RequestArgs) contract.Envelope {
	var t *Ticket
	look := func(s *session) (envelope contract.Envelope, err error) {
		if t, err = b.visibleTicket(s, args.RequestRef); err != nil {
			return envelope, err
		}
		return t.envelope(contract.Complete), nil
	}
	envelope := b.answer(caller, args, look)
	if ticket, ok := envelope.Facts["ticket"].(contract.Ticket); ok && ticket.FinishedAt == 0 && args.WaitMS > 0 {
		t.settle(ctx, args.TakeWait())
		envelope = b.answer(caller, args, look)
	}
	return envelope
}

// CloseRequest is close_browser_request. It wipes the ticket's arguments and result.
func (b *Broker) CloseRequest(_ context.Context, caller model.Caller, args contract.CloseArgs) contract.Envelope {
	return b.answer(caller, args, func(s *session) (contract.Envelope, error) {
		t, err := b.visibleTicket(s, args.RequestRef)
		if err != nil {
			return contract.Envelope{}, err
		}
		if t.row.FinishedAt == 0 {
			return contract.Envelope{}, model.Fail(model.RequestNotTerminal, "Ticket %s has not finished. Poll it until it has.", t.row.Ref)
		}
		row := t.row
		row.Closed, row.Arguments, row.Outcome = true, "", ""
		if row.Key != "" {
			err = b.save(row)
		} else {
			err = b.erase(row)
		}
		if err == nil {
			b.finished = slices.DeleteFunc(b.finished, func(other *Ticket) bool { return other == t })
		}
		return contract.Envelope{Facts: contract.Facts{
			"request_ref": row.Ref, "closed_at": contract.Time(now()), "removed_from_public_view": true, "internal_audit_retained": true,
		}}, err
	})
}
