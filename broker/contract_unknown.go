package broker

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// verdict settles a command whose outcome nobody could look up.
type verdict struct{ happened bool }

// learnOutcome asks the browser, once it is back, how a command that was cut off ended.
func (t *Ticket) learnOutcome() (json.RawMessage, error) {
	for {
		var conn browser.Browser
		err := t.b.waitUntil(t.ctx, func() bool {
			t.markRunning()
			if conn = t.profile.conn; conn == nil && t.tab != nil && !t.tab.gone {
				t.setPause(disconnected)
				return false
			}
			t.setPause("")
			return true
		})
		if err != nil {
			return nil, err
		}
		if conn == nil {
			return nil, browser.ErrOutcomeUnknown
		}
		ctx, cancel := context.WithTimeout(t.ctx, choreTimeout)
		result, err := conn.Outcome(ctx, t.operation())
		cancel()
		if _, refused := errors.AsType[*browser.CDPError](err); err == nil || refused || t.ctx.Err() != nil {
			return result, err
		}
		if !errors.Is(err, browser.ErrDisconnected) && !errors.Is(err, browser.ErrNotSent) {
			return nil, browser.ErrOutcomeUnknown
		}
		time.Sleep(retryPause)
	}
}

// awaitVerdict holds the lane until the agent or the person says whether the command happened.
func (t *Ticket) awaitVerdict(method string) error {
	b := t.b
	var popup *confirmation
	b.update(func() {
		t.setPause(outcomeUnknown)
		// Without room for a pop-up, the agent can still resolve it.
		popup, _ = b.pose(question{
			Confirmation: t.about(control.AskUnknown, method), why: "whether " + method + " (" + t.row.Ref + ") happened",
			apply: func(answer control.Answer) error {
				_, err := t.settleUnknown(answer.Choice == control.Happened, "")
				return err
			},
		})
	})
	ctx, cancel := context.WithTimeout(t.ctx, lapsedLife)
	defer cancel()
	_ = b.waitUntil(ctx, func() bool { return t.verdict != nil || t.workspace.Ending == endedTerminated })
	return b.locked(func() error {
		if popup != nil {
			b.dismiss(popup)
		}
		switch {
		case t.verdict == nil:
			return model.Fail(model.OutcomeUnknown, "Nobody said whether the command happened. Look at the page before repeating it.")
		case !t.verdict.happened:
			return kindedFailure{failedByResolution, model.Fail(model.OutcomeUnknown, "The command was judged not to have worked, but it may have had an effect. Look before repeating it.")}
		}
		return nil
	})
}

// settleUnknown commits a verdict, the first of which wins. If the command did not happen, those
// queued behind it fail unsent. by is the client that says so, or empty for the person. Locked.
func (t *Ticket) settleUnknown(happened bool, by string) (invalidated []string, err error) {
	if t.verdict != nil || t.pause != outcomeUnknown {
		return nil, model.Fail(model.ResolutionRaceLost, "Someone else settled %s first. Read its ticket.", t.row.Ref)
	}
	t.verdict, invalidated = &verdict{happened}, []string{}
	choice := control.DidNot
	if happened {
		choice = control.Happened
	}
	t.b.audit(store.Event{
		Kind: eventApproval, Client: by, Profile: t.profile.Name, Detail: "settled the unknown outcome of " + t.row.Ref,
		Outcome: string(choice),
	})
	if happened || t.turn == nil {
		return invalidated, nil
	}
	for _, follower := range t.tab.lane[1:] {
		invalidated = append(invalidated, follower.row.Ref)
		follower.cancel(kindedFailure{failedAsFollower,
			model.Fail(model.RequestInvalidated, "It was not sent, because %s before it failed. Look at the page, then send it again.", t.row.Ref)})
	}
	return invalidated, nil
}

func (t *Ticket) admitResolution(args contract.ResolveArgs) error {
	target, err := t.b.visibleTicket(t.session, args.RequestRef)
	switch {
	case err != nil:
		return err
	case target.pause == consentRequired:
		return model.Fail(model.ResolutionNotAllowed, "%s waits for the person, and only their answer ends that. Keep polling it.", args.RequestRef)
	case target.pause != outcomeUnknown:
		return model.Fail(model.RequestNotPaused, "%s is not waiting for a decision. Read its ticket.", args.RequestRef)
	}
	t.bindWorkspace(target.workspace)
	return nil
}

func (t *Ticket) resolve(args contract.ResolveArgs) (contract.Facts, error) {
	b := t.b
	var target *Ticket
	// After a restart the target must first find out again that its outcome is unknown.
	err := b.waitUntil(t.ctx, func() bool {
		target = b.tickets[args.RequestRef]
		return target == nil || target.pause == outcomeUnknown
	})
	if err != nil {
		return nil, err
	}
	if target == nil {
		return nil, model.Fail(model.ResolutionRaceLost, "Someone else settled %s first. Read its ticket.", args.RequestRef)
	}
	happened := args.Decision == contract.ConfirmedSucceeded
	facts := contract.Facts{
		"resolved_request_ref": args.RequestRef, "decision": args.Decision, "old_tab_ref": target.row.Tab,
		"effect_may_have_occurred": nil, "replacement_tab": nil, "replacement_creation_attempts": nil, "reconciled_before_each_retry": nil,
		"lane_released": true,
	}
	var replacement *tab
	var openErr error
	if !happened {
		if openErr = t.awaitClearance(func() error { return nil }); openErr == nil {
			replacement, facts["replacement_creation_attempts"], openErr = t.openGrouped(t.workspace)
		}
		if t.ctx.Err() != nil {
			return nil, context.Cause(t.ctx)
		}
		facts["effect_may_have_occurred"], facts["reconciled_before_each_retry"] = true, true
	}
	err = b.locked(func() (err error) {
		if facts["invalidated_request_refs"], err = target.settleUnknown(happened, t.session.Client); err != nil && replacement != nil {
			b.closeSoon(replacement)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	<-target.done
	b.update(func() {
		facts["resolved_request_state"], facts["workspace"] = target.row.State, b.workspaceObject(t.session, t.workspace)
		facts["workspace_active"], facts["old_tab_remains_managed"] = t.workspace.Ending == "", b.tabs[target.row.Tab] != nil
		if replacement != nil {
			facts["replacement_tab"] = b.tabObject(t.session, replacement)
		}
	})
	if openErr != nil {
		return facts, model.Fail(model.TabCreationFailed, "The command is settled, but no replacement tab opened: %s", model.AsProblem(openErr).Message)
	}
	return facts, nil
}
