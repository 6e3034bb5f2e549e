package window

import (
	"context"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/tray/desktop"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// job is work that may take a while, so it runs off the interface's thread and touches no widget.
type job func(ctx context.Context) error

// op is the job that runs an operation.
func op[In, Out any](ui *UI, operation control.Op[In, Out], in In) job {
	return opInto(ui, operation, in, new(Out))
}

// opInto is op for an operation whose reply is wanted.
func opInto[In, Out any](ui *UI, operation control.Op[In, Out], in In, out *Out) job {
	return func(ctx context.Context) (err error) {
		*out, err = client.Do(ctx, ui.broker, operation, in)
		return err
	}
}

// showing is the job that brings a browser to the front.
func (ui *UI) showing(operation control.Op[control.Name, control.None], name string) job {
	return func(ctx context.Context) error {
		desktop.YieldFocus()
		return op(ui, operation, control.Name{Name: name})(ctx)
	}
}

// inTurn runs jobs one after another, up to the first that fails.
func inTurn(jobs ...job) job {
	return func(ctx context.Context) error {
		for _, work := range jobs {
			if err := work(ctx); err != nil {
				return err
			}
		}
		return nil
	}
}

// choosing is the job that has the person choose a path and then, unless they cancel, does something with it.
func (ui *UI) choosing(dialog desktop.Dialog, use func(path string) job) job {
	return func(ctx context.Context) error {
		path, err := ui.system.Choose(ctx, dialog)
		if err != nil || path == "" {
			return err
		}
		return use(path)(ctx)
	}
}

// start runs a job, and then calls done on the interface's thread.
func (ui *UI) start(work job, done func(error)) {
	go func() {
		err := work(ui.ctx)
		ui.system.Post(func() { done(err) })
	}()
}

// doing returns the handler that runs a job and shows its failure.
func (ui *UI) doing(work job) func() { return func() { ui.start(work, ui.complain) } }

func (ui *UI) complain(err error) {
	if err != nil {
		ui.toast(kit.Bad, words.Problem(err))
	}
}

// copying returns the handler that puts text on the clipboard.
func (ui *UI) copying(text string) func() {
	return func() {
		ui.system.Copy(text)
		ui.toast(kit.Good, words.T("Copied to the clipboard."))
	}
}

// copyable shows text beside a button that copies it.
func (ui *UI) copyable(text string) kit.Object {
	return kit.Row(8, kit.Grow(kit.Well(kit.Body(words.Clip(text, 400)).Wrap())), kit.NewButton(words.T("Copy"), ui.copying(text)).With(kit.Copy))
}

// holdButton pauses a scope, or resumes it if it is held.
func (ui *UI) holdButton(scope control.Scope, held bool) *kit.Button {
	if held {
		return kit.NewButton(words.T("Resume"), ui.doing(op(ui, control.Resume, scope))).With(kit.Play)
	}
	return kit.NewButton(words.T("Pause"), ui.doing(op(ui, control.Pause, scope))).With(kit.Pause)
}
