package page

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

// dialog is an alert, confirm, prompt or beforeunload dialog. The page stands still while one is open.
type dialog struct{ kind, message, defaultText string }

func (d *dialog) String() string {
	if d.kind == "beforeunload" {
		return `a beforeunload dialog "Leave this page?"`
	}
	return "a " + d.kind + " dialog " + Quote(MaskCards(clip(d.message, 500)))
}

func (d *dialog) problem() error {
	return model.Fail(model.DialogOpen, `The page waits on %s. Answer it with the step {"do":"dialog","accept":true} or false.`, d)
}

func (p *Page) openDialog() *dialog {
	return inspectState(p, func(a *attachment) *dialog { return a.dialog })
}

func (a *attachment) onDialogOpening(params gjson.Result) {
	a.dialog = &dialog{params.Get("type").Str, params.Get("message").Str, params.Get("defaultPrompt").Str}
	a.unblock()
	a.block(a.dialog.problem())
}

func (a *attachment) onDialogClosed(accepted bool) {
	if a.dialog != nil && a.dialog.kind == "beforeunload" {
		delete(a.loads, a.topID)
		if accepted {
			a.loads[a.topID] = &load{requested: time.Now(), started: true}
		}
	}
	a.dialog = nil
	if !a.crashed {
		a.unblock()
	}
}

func (p *Page) awaitDialog(ctx context.Context, step model.Step) (open *dialog, err error) {
	appeared := func(a *attachment) bool {
		open = a.dialog
		return open != nil
	}
	if !p.waitUntil(ctx, timeoutOf(step, defaultTimeout), appeared) {
		return nil, model.Fail(model.NoDialog, "No alert, confirm or prompt is open. If the dialog is part of the page, click its button.")
	}
	return open, nil
}

func (r *run) answerDialog(ctx context.Context) error {
	open, err := r.p.awaitDialog(ctx, r.step)
	if err != nil {
		return err
	}
	if _, err := r.approve(ctx, Target{}); err != nil {
		return err
	}
	if r.p.openDialog() != open {
		return model.Fail(model.NoDialog, "The dialog was closed meanwhile. Read the page.")
	}
	text := open.defaultText
	if r.step.Text != nil {
		text = *r.step.Text
	}
	if err := r.begin(); err != nil {
		return err
	}
	r.setDelivering(true)
	defer r.setDelivering(false)
	if _, err := r.p.post("", "Page.handleJavaScriptDialog", object{"accept": *r.step.Accept, "promptText": text}).Wait(ctx); err != nil {
		return err
	}
	r.doubt, r.calm = false, false
	r.p.waitUntil(ctx, replyTimeout, func(a *attachment) bool { return a.dialog != open })
	return nil
}
