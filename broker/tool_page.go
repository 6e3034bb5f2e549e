package broker

import (
	"slices"
	"strings"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

// Read is browser_read.
func (b *Broker) Read(caller model.Caller, args model.ReadArgs) (*Ticket, error) {
	j := job{tool: "browser_read", event: eventRead, detail: "read", mutates: args.Next != ""}
	read := func(t *Ticket, h *handle) (page.Result, error) { return h.page().Read(t.ctx, call{Ticket: t}, args) }
	if args.Tab == activeTab {
		return b.submitOnActiveTab(caller, j, read)
	}
	return b.submitOnTab(caller, args.Tab, j, read)
}

// Act is browser_act.
func (b *Broker) Act(caller model.Caller, args model.ActArgs) (*Ticket, error) {
	if err := page.CheckSteps(args.Steps); err != nil {
		return nil, err
	}
	j := job{
		tool: "browser_act", event: eventAct, detail: verbs(args.Steps), steps: len(args.Steps),
		mutates: true, key: args.IdempotencyKey, args: args,
		// The call at the head of the lane may be waiting for this very answer.
		skipsLane: args.Steps[0].Do == "dialog",
	}
	return b.submitOnTab(caller, args.Tab, j, func(t *Ticket, h *handle) (page.Result, error) {
		return t.act(h, args)
	})
}

func (t *Ticket) act(h *handle, args model.ActArgs) (page.Result, error) {
	for _, step := range args.Steps {
		if err := (host{t.b, t.tab}).checkSaveAs(step.SaveAs); err != nil {
			return page.Result{}, err
		}
	}
	result, err := h.page().Act(t.ctx, call{Ticket: t}, args)
	if err != nil {
		t.tally, _, _ = strings.Cut(result.Body, "\n")
	}
	return result, err
}

// verbs names the kinds of step, and nothing that they type or aim at.
func verbs(steps []model.Step) string {
	var kinds []string
	for _, step := range steps {
		if !slices.Contains(kinds, step.Do) {
			kinds = append(kinds, step.Do)
		}
	}
	return strings.Join(kinds, ", ")
}

// Screenshot is browser_screenshot.
func (b *Broker) Screenshot(caller model.Caller, args model.ScreenshotArgs) (*Ticket, error) {
	j := job{tool: "browser_screenshot", event: eventRead, detail: "took a screenshot"}
	shoot := func(t *Ticket, h *handle) (page.Result, error) { return h.page().Screenshot(t.ctx, args) }
	if args.Tab == activeTab {
		return b.submitOnActiveTab(caller, j, shoot)
	}
	return b.submitOnTab(caller, args.Tab, j, shoot)
}

// Evaluate is browser_evaluate.
func (b *Broker) Evaluate(caller model.Caller, args model.EvaluateArgs) (*Ticket, error) {
	j := job{tool: "browser_evaluate", event: eventScript, detail: "ran a script", needs: model.MayScript, mutates: true}
	return b.submitOnTab(caller, args.Tab, j, func(t *Ticket, h *handle) (page.Result, error) {
		if err := (host{b, t.tab}).checkSaveAs(args.SaveAs); err != nil {
			return page.Result{}, err
		}
		return h.page().Evaluate(t.ctx, call{Ticket: t}, args)
	})
}

// Logs is browser_logs.
func (b *Broker) Logs(caller model.Caller, args model.LogsArgs) (*Ticket, error) {
	j := job{tool: "browser_logs", event: eventRead, detail: "read the " + args.Kind + " log"}
	return b.submitOnTab(caller, args.Tab, j, func(t *Ticket, h *handle) (page.Result, error) {
		return h.page().Logs(t.ctx, args)
	})
}
