package broker_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestATicketGoesFromQueuedThroughRunningToOneEnding(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		f.slow = true
		accepted := a.submit(contract.SendCommand, s.evaluate("one")).
			is("contract_version", 2, "facts.ticket.state", "queued", "available_actions.0.tool", contract.GetRequest)
		ref := accepted.str("facts.ticket.request_ref")
		a.ticket(ref).is("state", "running", "result", "", "finished_at", "")
		closeIt := func() reply {
			return a.read(r.CloseRequest(context.Background(), a.caller, contract.CloseArgs{RequestRef: ref}))
		}
		closeIt().rejected(model.RequestNotTerminal)

		f.answer()
		r.settle()
		a.poll(ref).is("available_actions.0.tool", contract.CloseRequest).at("facts.ticket").
			is("state", "succeeded", "failure", "", "uncertainty", "", "request.arguments.method", "Runtime.evaluate").
			at("result.facts.command").is("completion_basis", "raw_result", "result.echo", "one", "sessionId", "")
		a.ticket(a.send(s, "refuse")).is("state", "failed", "result", "", "failure.kind", "debugger_error", "failure.problem", "", "failure.debugger_error.code", -32000)

		closeIt().is("facts.removed_from_public_view", true)
		a.poll(ref).rejected(model.RequestNotFound)
	})
}

func TestWaitingMakesOneCallEnough(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		wait := func() reply {
			return a.read(r.Submit(a.caller, contract.SendCommand, s.evaluate("x")).Reply(context.Background(), 45*time.Second)).is("disposition", "accepted")
		}
		wait().is("facts.ticket.state", "succeeded")
		f.drop()
		r.settle()
		started := time.Now()
		wait().is("facts.ticket.pause_condition.reason", "extension_disconnected")
		if waited := time.Since(started); waited > 0 {
			t.Errorf("a pause was reported only after %v", waited)
		}
	})
}

func TestAnUndeliveredTicketHasNoEffect(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		lost, crashed := r.Submit(a.caller, contract.SendCommand, s.evaluate("lost")), r.Submit(a.caller, contract.SendCommand, s.evaluate("crashed"))
		lost.Deliver(false)
		r.settle()
		r.restart()
		r.reconnect(f)
		r.wantSent(f)
		a.ticket(a.read(crashed.Reply(context.Background(), 0)).str("facts.ticket.request_ref")).is("failure.problem.code", model.Interrupted)
	})
}

func TestALaneIsInOrderAndTabsRunSideBySide(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		first := a.workspaceIn("work")
		second := a.anotherTab(first)
		f.slow = true
		a.send(first, "1")
		waiting := a.send(first, "2")
		a.send(first, "3")
		a.send(second, "other tab")
		a.do(contract.SendCommand, first.command("Page.handleJavaScriptDialog", `{"expression":"dialog"}`))
		a.ticket(waiting).is("state", "queued", "pause_condition", "")
		f.answer()
		r.settle()
		r.wantSent(f, "1", "other tab", "dialog", "2", "3")
	})
}

func TestOnlyTheRightCallerSeesATicket(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("work")
		owner, sibling, stranger := r.agent("a", "one"), r.agent("a", "two"), r.agent("b", "one")
		allocation := owner.start(contract.RequestWorkspace, designate("work"))
		s := owner.workspaceIn("work")
		command := owner.send(s, "x")
		creation := owner.start(contract.CreateProfile, contract.CreateProfileArgs{DisplayName: "Mine", IdempotencyKey: "key-0001"})
		helper := agent{r, model.Caller{Client: "a", Session: "helper", Parent: "one"}}

		helper.poll(command).is("disposition", "complete", "caller.lineage_ref", owner.poll(command).str("caller.lineage_ref"))
		sibling.poll(creation).is("disposition", "complete")
		sibling.poll(command).rejected(model.RequestNotFound)
		sibling.poll(allocation).rejected(model.RequestNotFound)
		stranger.poll(creation).rejected(model.RequestNotFound)
		stranger.submit(contract.SendCommand, s.evaluate("x")).is("problem.affected_target.workspace_ref", s.workspace).rejected(model.WorkspaceNotOwned)
	})
}

func TestAfterARestartQueuedWorkGoesOnAndSentWorkIsLookedUp(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		f.slow = true
		refs := []string{a.send(s, "sent"), a.send(s, "queued 1"), a.send(s, "queued 2")}
		r.restart()
		f.answer()
		a.ticket(refs[0]).is("state", "running", "pause_condition.reason", "extension_disconnected")
		a.ticket(refs[2]).is("state", "queued", "pause_condition.reason", "extension_disconnected")

		r.reconnect(f)
		r.wantSent(f, "sent", "queued 1", "queued 2")
		a.ticket(refs[0]).is("result.facts.command.result.echo", "sent", "pause_condition", "")
		a.ticket(refs[2]).is("state", "succeeded")
	})
}

// loseOutcome sends a command whose outcome the browser then forgets, with another behind it.
func loseOutcome(a agent, f *fakeBrowser, s spot) (unknown, follower string) {
	f.slow = true
	unknown, follower = a.send(s, "unknown"), a.send(s, "follower")
	f.drop()
	clear(f.outcomes)
	f.answer()
	a.r.reconnect(f)
	a.poll(unknown).is("facts.ticket.pause_condition.reason", "user_confirmation_required", "available_actions.1.required_arguments.0", "decision")
	a.r.wantSent(f, "unknown")
	return unknown, follower
}

func TestACommandWithoutEffectIsSimplySentAgain(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		f.slow = true
		ref := a.start(contract.SendCommand, a.workspaceIn("work").command("DOM.getDocument", `{"expression":"read"}`))
		f.drop()
		clear(f.outcomes)
		f.answer()
		r.reconnect(f)
		a.ticket(ref).is("state", "succeeded")
		r.wantSent(f, "read", "read")
	})
}

func TestConfirmingAnUnknownOutcomeWorksWhileStopped(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		unknown, follower := loseOutcome(a, f, s)
		a.submit(contract.Resolve, contract.ResolveArgs{RequestRef: follower, Decision: contract.ConfirmedSucceeded}).rejected(model.RequestNotPaused)
		a.do(contract.StopWorkspace, s.args())
		a.do(contract.Resolve, contract.ResolveArgs{RequestRef: unknown, Decision: contract.ConfirmedSucceeded}).
			is("resolved_request_state", "succeeded", "lane_released", true, "invalidated_request_refs", "[]", "replacement_tab", "")
		a.ticket(unknown).is("result.facts.command.completion_basis", "human_confirmed", "result.facts.command.result", "")
		a.do(contract.ResumeWorkspace, s.args())
		r.wantSent(f, "unknown", "follower")
		if asked := r.State().Confirmations; len(asked) > 0 {
			t.Errorf("the pop-up stayed: %v", asked)
		}
	})
}

func TestRestartFailedWaitsOutAStopThenReplacesTheTab(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		unknown, follower := loseOutcome(a, f, s)
		a.do(contract.StopWorkspace, s.args())
		resolver := a.start(contract.Resolve, contract.ResolveArgs{RequestRef: unknown, Decision: contract.RestartFailed})
		a.ticket(resolver).is("pause_condition.reason", "manual_workspace_stop")
		f.refusals = 2
		a.do(contract.ResumeWorkspace, s.args())

		a.ticket(resolver).at("result.facts").is("replacement_creation_attempts", 3, "effect_may_have_occurred", true,
			"invalidated_request_refs.0", follower, "old_tab_remains_managed", true, "replacement_tab.adoption_source", "agent_created")
		a.ticket(unknown).is("failure.kind", "human_resolution_restart_failed", "failure.known_facts.effect_may_have_occurred", true)
		a.ticket(follower).is("failure.kind", "restart_failed_follower_invalidated")
		a.send(s, "next")
		r.wantSent(f, "unknown", "next")
	})
}

func TestWithNoReplacementTabTheResolverFailsToo(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		unknown, _ := loseOutcome(a, f, a.workspaceIn("work"))
		f.refusals = 3
		a.poll(a.start(contract.Resolve, contract.ResolveArgs{RequestRef: unknown, Decision: contract.RestartFailed})).
			is("facts.ticket.failure.problem.code", model.TabCreationFailed, "available_actions.1.tool", contract.CreateTab)
		a.ticket(unknown).is("state", "failed")
	})
}

func TestTheFirstToSettleAnUnknownOutcomeWins(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		unknown, _ := loseOutcome(a, f, s)
		a.do(contract.StopWorkspace, s.args())
		late := a.start(contract.Resolve, contract.ResolveArgs{RequestRef: unknown, Decision: contract.RestartFailed})
		r.answer(control.AskUnknown, control.Happened)
		a.do(contract.ResumeWorkspace, s.args())

		a.ticket(late).is("failure.problem.code", model.ResolutionRaceLost)
		a.ticket(unknown).is("state", "succeeded")
		events, err := r.Audit(control.Filter{})
		r.must(err)
		for _, event := range events {
			if event.Detail == "settled the unknown outcome of "+unknown && event.Client == "" && len(f.openTabs()) == 1 {
				return
			}
		}
		t.Errorf("with %d tabs, the trail does not say that the person settled it: %v", len(f.openTabs()), events)
	})
}

func TestAFullQueueRefusesMore(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("work")
		r.browser("other")
		a := r.agent("a", "")
		s, elsewhere := a.workspaceIn("work"), a.workspaceIn("other")
		a.do(contract.StopWorkspace, s.args())
		for n := range 256 {
			r.Submit(a.caller, contract.SendCommand, s.evaluate(fmt.Sprint(n))).Deliver(true)
		}
		a.submit(contract.SendCommand, s.evaluate("too many")).is("problem.retryable", true).rejected(model.BrokerBusy)
		a.do(contract.SendCommand, elsewhere.evaluate("fine"))
		// A full queue must not keep out the call that would drain it.
		a.do(contract.ResumeWorkspace, s.args())
	})
}

func TestACommandThatCannotBeRecordedIsNotSent(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		r.must(r.db.Close())
		a.submit(contract.SendCommand, s.evaluate("x")).rejected(model.StorageFailed)
		r.wantSent(f)
	})
}
