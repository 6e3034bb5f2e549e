package window

import (
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// form is a dialog that ends in a job. If that fails, the dialog stays with all that was typed.
type form struct {
	title, explanation string
	fields             []kit.Object
	// action labels the button that submits. A destructive one is red.
	action      string
	destructive bool
	// submit reads the fields and returns the job. done, if set, follows its success.
	submit func() job
	done   func()
}

func (ui *UI) ask(f form) {
	var dismiss func()
	var action *kit.Button
	failure := kit.NewSlot()
	submit := func() {
		if action.Disabled() {
			return
		}
		action.Disable()
		ui.start(f.submit(), func(err error) {
			action.Enable()
			if err != nil {
				failure.Replace(kit.Notice(kit.Bad, kit.Alert, words.Problem(err)))
				return
			}
			dismiss()
			if f.done != nil {
				f.done()
			}
		})
	}
	action = kit.NewButton(f.action, submit).Solid(kit.Brand)
	if f.destructive {
		action.Solid(kit.Bad)
	}
	buttons := kit.Row(8, kit.Space(), kit.NewButton(words.T("Cancel"), func() { dismiss() }), action)
	dismiss = kit.Modal(ui.window.Canvas(), dialogBody(f.title, f.explanation, append(f.fields, failure), buttons), submit)
}

// askFirst returns the handler that says what a job destroys, and runs it only if the person agrees.
func (ui *UI) askFirst(title, explanation, action string, work job) func() {
	return func() {
		ui.ask(form{title: title, explanation: explanation, action: action, destructive: true, submit: func() job { return work }})
	}
}

// inform shows a dialog that asks nothing.
func (ui *UI) inform(title, explanation string, content ...kit.Object) {
	var dismiss func()
	buttons := kit.Row(8, kit.Space(), kit.NewButton(words.T("Close"), func() { dismiss() }))
	dismiss = kit.Modal(ui.window.Canvas(), dialogBody(title, explanation, content, buttons), func() {})
}

func dialogBody(title, explanation string, content []kit.Object, buttons kit.Object) kit.Object {
	return kit.Column(18, kit.Column(6, kit.Heading(title).Wrap(), kit.Muted(explanation).Wrap()), kit.Column(12, content...), buttons)
}
