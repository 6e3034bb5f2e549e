package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
	"tabwarden/broker/rawcdp"
)

// maxResultBytes keeps a reply under the 10 MB at which clients close the connection.
const maxResultBytes = 4 << 20

// workspaceTab finds a tab that a call names together with its workspace. Locked.
func (b *Broker) workspaceTab(s *session, w *workspace, ref string) (*tab, error) {
	t := b.tabs[ref]
	switch {
	case t == nil || !b.visible(s, t):
		return nil, b.errNoTab(s, ref)
	case t.workspace != w:
		return nil, model.Fail(model.TabWorkspaceMismatch, "Tab %s is not in workspace %s. Name its own workspace.", ref, w.Ref)
	}
	return t, nil
}

func (t *Ticket) admitCommand(args contract.CommandArgs) error {
	if err := t.admitWorkspace(contract.WorkspaceArgs{WorkspaceRef: args.WorkspaceRef}); err != nil {
		return err
	}
	tb, err := t.b.workspaceTab(t.session, t.workspace, args.Target.TabRef)
	if err != nil {
		return err
	}
	if _, err := rawcdp.Lookup(args.Method); err != nil {
		return err
	}
	t.bindCommandTab(tb)
	if err := cmp.Or(t.tabObstacle(tb), t.checkScope(args)); err != nil {
		return err
	}
	_, err = rawcdp.Check(args.Method, args.Params, rawcdp.Rules{
		File: func(name string) (string, error) { return name, nil },
		URL: func(raw string) (string, error) {
			url, err := policy.Address(raw)
			if err == nil && t.b.blocks(t.session, t.profile, url) {
				err = errBlocked(url)
			}
			return url, err
		},
	})
	return err
}

// bindCommandTab puts a command in its tab's lane, unless an earlier one may be waiting for it. Locked.
func (t *Ticket) bindCommandTab(tb *tab) {
	name := gjson.Get(t.row.Arguments, "method").String()
	method, _ := rawcdp.Lookup(name)
	t.job.event, t.job.detail, t.job.skipsLane = eventScript, name, method.Unblocks
	t.bindTab(tb)
}

func (t *Ticket) sendCommand(args contract.CommandArgs) (contract.Facts, error) {
	method, err := rawcdp.Lookup(args.Method)
	if err == nil && t.row.Begun == 0 {
		err = t.authorize()
	}
	if err == nil {
		err = t.awaitTurn()
	}
	if err != nil {
		return nil, err
	}
	result, before, err := t.sendAtMostOnce(args, method)
	if errors.Is(err, browser.ErrOutcomeUnknown) {
		if err := t.awaitVerdict(args.Method); err != nil {
			return contract.Facts{"effect_may_have_occurred": true}, err
		}
		return t.commandFacts(args, nil, before)
	}
	if err != nil {
		return nil, browserProblem(err)
	}
	return t.commandFacts(args, rawcdp.WithoutCookies(args.Method, result), before)
}

// sendAtMostOnce dispatches a command until it is answered or may have had an effect, and then
// looks its outcome up. before is the place in the tab's events at which it was sent.
func (t *Ticket) sendAtMostOnce(args contract.CommandArgs, method rawcdp.Method) (result json.RawMessage, before rawcdp.Position, err error) {
	mayHaveActed := func() bool { return t.row.Begun > 0 && !method.Repeatable }
	for !mayHaveActed() {
		result, before, err = t.dispatch(args, method)
		cutOff := errors.Is(err, browser.ErrDisconnected) || errors.Is(err, browser.ErrDetached)
		switch {
		case errors.Is(err, browser.ErrNotSent), cutOff && !mayHaveActed():
			t.b.update(func() {
				t.row.Begun = 0
				logged(t.record())
			})
			time.Sleep(retryPause)
		case mayHaveActed() && (cutOff || errors.Is(err, context.DeadlineExceeded)):
		default:
			return result, before, err
		}
	}
	result, err = t.learnOutcome()
	return result, before, err
}

// dispatch rules on a command and sends it once.
func (t *Ticket) dispatch(args contract.CommandArgs, method rawcdp.Method) (result json.RawMessage, before rawcdp.Position, err error) {
	b := t.b
	var h *handle
	err = t.awaitClearance(func() error {
		t.markRunning()
		if err := t.checkScope(args); err != nil {
			return err
		}
		h = t.use()
		h.pinned = true
		return nil
	})
	if err != nil {
		return nil, before, err
	}
	defer b.update(t.leavePage)
	params, err := t.ruleOnCommand(h, args, method)
	if err != nil && h.disconnected() {
		err = browser.ErrNotSent
	}
	if err != nil {
		return nil, before, err
	}
	err = b.locked(func() error {
		if err := t.deadEnd(); err != nil {
			return err
		}
		// A ruling would not outlast a wait, in which the page may change.
		if t.tab.handle != h || !t.wayIsClear() {
			return browser.ErrNotSent
		}
		return t.markBegun()
	})
	if err != nil {
		return nil, before, err
	}
	before = h.stream.Head()
	if domain, verb, _ := strings.Cut(args.Method, "."); verb == "enable" || verb == "disable" || verb == "setAutoAttach" {
		h.stream.Enable(domain, verb == "enable" || gjson.GetBytes(params, "autoAttach").Bool())
	}
	if method.Local {
		return json.RawMessage("{}"), before, nil
	}
	ctx, cancel := context.WithTimeout(b.ctx, commandTimeout)
	defer cancel()
	if args.Method == "Page.captureScreenshot" {
		defer h.page().PaintOften()()
	}
	result, err = h.cdp().Start(browser.Command{Session: args.SessionID, Method: args.Method, Params: params, Op: t.operation()}).Wait(ctx)
	return result, before, err
}

// operation is the key of the ticket's command in the extension's cache. A browser may outlive a
// database, whose refs then start again, so the ref alone would not do.
func (t *Ticket) operation() string {
	return get(t.b, func() string { return t.row.Ref + "." + t.b.shortDigest(t.row.Ref) })
}

// commandFacts words a command's result, which is nil if someone vouched for it instead.
func (t *Ticket) commandFacts(args contract.CommandArgs, result json.RawMessage, before rawcdp.Position) (contract.Facts, error) {
	command := contract.Facts{
		"workspace_ref": args.WorkspaceRef, "target": args.Target, "method": args.Method, "sessionId": contract.Text(args.SessionID),
		"completion_basis": "raw_result", "result": result,
	}
	if result == nil {
		command["completion_basis"] = "human_confirmed"
	}
	facts := contract.Facts{"command": command}
	if len(result) > maxResultBytes {
		file, err := host{t.b, t.tab}.CreateFile(t.row.Ref + "-result.json")
		if err != nil {
			return contract.Facts{"effect_may_have_occurred": true}, err
		}
		_, err = file.Write(result)
		if err := errors.Join(err, file.Close()); err != nil {
			return contract.Facts{"effect_may_have_occurred": true}, err
		}
		command["result"] = contract.Facts{"saved_to": file.Name(), "bytes": len(result)}
	} else if args.Method == "Page.captureScreenshot" && result != nil {
		format := cmp.Or(gjson.GetBytes(args.Params, "format").String(), "png")
		facts[imageFact] = model.Image{MIME: "image/" + format, Base64: gjson.GetBytes(result, "data").String()}
		command["result"] = contract.Facts{"data": "", "data_in": "the image block of this reply"}
	}
	t.b.update(func() {
		if before.Run == "" && t.tab != nil {
			before = t.b.streamOf(t.tab).Oldest()
		}
		command["events_cursor"] = eventCursor{tab: args.Target.TabRef, lineage: t.workspace.owner.Lineage, at: before}.String()
	})
	return facts, nil
}
