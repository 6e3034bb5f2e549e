package broker_test

import (
	"context"
	"testing"
	"time"

	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

var workEndpoint = contract.EndpointArgs{EndpointNickname: "work"}

func TestStopAndKillAreIndependentAndSurviveARestart(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		a.submit(contract.ResumeEndpoint, workEndpoint).rejected(model.EndpointNotKilled)
		a.do(contract.StopWorkspace, s.args()).is("workspace.condition", "paused", "pause_reason", "manual_workspace_stop")
		a.do(contract.KillEndpoint, workEndpoint).is("endpoint.killed", true, "paused_workspaces.0.automation_pause_reasons.#", 2)
		held := a.send(s, "held")
		r.restart()
		r.reconnect(f)
		a.ticket(held).is("state", "queued", "pause_condition.reason", "endpoint_killed")

		a.do(contract.ResumeEndpoint, workEndpoint).is("reconciled_workspaces.0.automation_pause_reasons", `["manual_workspace_stop"]`)
		a.ticket(held).is("pause_condition.reason", "manual_workspace_stop")
		r.wantSent(f)
		a.do(contract.ResumeWorkspace, s.args()).is("workspace.condition", "ready", "reconciled", true)
		r.wantSent(f, "held")
	})
}

func TestAStopGoesBeforeACommandThatCameAfterIt(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		stop := r.Submit(a.caller, contract.StopWorkspace, s.args())
		a.send(s, "after")
		stop.Deliver(true)
		r.settle()
		r.wantSent(f)
	})
}

func TestAKillNeedsEveryWorkspaceAndFreezesOwnership(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("work")
		a, other := r.agent("a", "one"), r.agent("a", "two")
		s, others := a.workspaceIn("work"), other.workspaceIn("work")
		a.submit(contract.KillEndpoint, workEndpoint).rejected(model.WorkspaceNotOwned)
		other.do(contract.Terminate, others.args())

		kill := r.Submit(a.caller, contract.KillEndpoint, workEndpoint)
		other.submit(contract.TakeOver, a.takeOver(s)).rejected(model.OwnershipFrozen)
		kill.Deliver(true)
		r.settle()
		other.submit(contract.ResumeEndpoint, workEndpoint).rejected(model.WorkspaceNotOwned)
	})
}

func TestNoToolLiftsOrEscapesThePersonsPause(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "one")
		r.browser("other")
		s := a.workspaceIn("work")
		takeOver := a.takeOver(s)
		for code, pause := range map[model.Code][]func() error{
			model.EndpointKilled: {func() error { return r.Kill("work") }},
			model.Paused: {
				func() error { return r.SetPaused(control.Scope{}, true) },
				func() error { return r.SetPaused(control.Scope{Client: "a"}, true) },
				func() error { return r.SetPaused(control.Scope{Profile: "work"}, true) },
				func() error { return r.SetPaused(control.Scope{Workspace: s.workspace}, true) },
			},
		} {
			for _, apply := range pause {
				r.must(apply())
				sent := f.expressions()
				held := a.send(s, "held")
				a.submit(contract.ResumeWorkspace, s.args()).rejected(code)
				a.submit(contract.Terminate, s.args()).rejected(code)
				r.agent("b", "").submit(contract.TakeOver, takeOver).rejected(code)
				a.events(s, s.cursor).rejected(code)
				r.wantSent(f, sent...)
				for _, scope := range []control.Scope{{}, {Client: "a"}, {Profile: "work"}, {Workspace: s.workspace}} {
					r.must(r.SetPaused(scope, false))
				}
				r.settle()
				a.ticket(held).is("state", "succeeded")
			}
		}

		r.must(r.SetPaused(control.Scope{Workspace: s.workspace}, true))
		a.ticket(a.start(contract.RequestWorkspace, designate("other"))).is("failure.problem.code", model.Paused)
		a.submit(contract.CreateProfile, contract.CreateProfileArgs{DisplayName: "Fresh", IdempotencyKey: "key-0001"}).rejected(model.Paused)
	})
}

func TestATakeoverMovesTicketsAndReissuesCursors(t *testing.T) {
	withRig(t, func(r *rig) {
		f, before, after := r.browser("work"), r.agent("a", "one"), r.agent("a", "two")
		s := before.workspaceIn("work")
		args := before.takeOver(s)
		for _, wrong := range []contract.TakeOverArgs{
			{WorkspaceRef: s.workspace, EndpointNickname: "other", PreviousOwner: args.PreviousOwner},
			{WorkspaceRef: s.workspace, EndpointNickname: "work", PreviousOwner: "s999"},
		} {
			after.submit(contract.TakeOver, wrong).rejected(model.TakeoverMismatch)
		}
		f.slow = true
		running := before.send(s, "running")

		taken := after.do(contract.TakeOver, args).is("workspace.caller_relationship", "owner", "ticket_access_transferred", true)
		f.answer()
		r.settle()
		after.ticket(running).is("state", "succeeded")
		before.poll(running).rejected(model.RequestNotFound)
		before.submit(contract.SendCommand, s.evaluate("late")).rejected(model.WorkspaceNotOwned)
		after.events(s, s.cursor).rejected(model.CursorInvalid)
		after.events(s, taken.str("tabs.0.initial_event_cursor")).is("disposition", "complete")
	})
}

func TestTakingFromAnotherLiveClientAsksThePerson(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("work")
		a, b := r.agent("a", ""), r.agent("b", "")
		args := a.takeOver(a.workspaceIn("work"))
		denied := b.start(contract.TakeOver, args)
		b.ticket(denied).is("pause_condition.reason", "consent_required")
		b.submit(contract.Resolve, contract.ResolveArgs{RequestRef: denied, Decision: contract.ConfirmedSucceeded}).rejected(model.ResolutionNotAllowed)
		r.answer(control.AskTakeover, control.Deny)
		b.ticket(denied).is("failure.problem.code", model.Denied)

		ignored := b.start(contract.TakeOver, args)
		r.Connect(a.caller)
		time.Sleep(11 * time.Minute)
		b.ticket(ignored).is("failure.problem.code", model.NoAnswer)

		allowed := b.start(contract.TakeOver, args)
		r.answer(control.AskTakeover, control.Once)
		b.ticket(allowed).is("state", "succeeded")
	})
}

func TestOfTwoRacingControlsTheFirstToCommitWins(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("work")
		owner, slow, quick := r.agent("a", "owner"), r.agent("a", "slow"), r.agent("a", "quick")
		args := owner.takeOver(owner.workspaceIn("work"))
		loser := r.Submit(slow.caller, contract.TakeOver, args)
		quick.do(contract.TakeOver, args)
		slow.read(loser.Reply(context.Background(), time.Second)).is("facts.ticket.failure.problem.code", model.ControlRaceLost)
	})
}

func TestTerminationFailsUnsentWorkAndAwaitsSentWork(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		f.slow = true
		sent, unsent := a.send(s, "sent"), a.send(s, "unsent")
		termination := a.start(contract.Terminate, s.args())
		a.ticket(termination).is("state", "running")
		a.ticket(unsent).is("failure.problem.code", model.WorkspaceTerminated)

		f.answer()
		r.settle()
		a.ticket(termination).at("result.facts").is("archived_tab_group_name", "a archive", "workspace.condition", "terminated")
		a.ticket(sent).is("state", "succeeded")
		a.submit(contract.SendCommand, s.evaluate("late")).rejected(model.WorkspaceTerminated)
		r.wantSent(f, "sent")
		if len(f.openTabs()) != 1 {
			t.Error("the tab was closed")
		}
	})
}

func TestAFailedTerminationLeavesTheWorkspacePaused(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		unknown, _ := loseOutcome(a, f, s)
		a.ticket(a.start(contract.Terminate, s.args())).at("failure").
			is("problem.code", model.TerminationFailed, "known_facts.dispatched_work_reconciled", false)

		a.do(contract.Resolve, contract.ResolveArgs{RequestRef: unknown, Decision: contract.ConfirmedSucceeded})
		f.stuckTitles = true
		a.ticket(a.start(contract.Terminate, s.args())).at("failure.known_facts").is("dispatched_work_reconciled", true, "archive_rename_confirmed", false)
		a.view(contract.View{Kind: "workspace", WorkspaceRef: s.workspace}).is("facts.workspace.condition", "paused")
	})
}
