package window

import (
	"time"

	"tabwarden/broker/control"
	"tabwarden/tray/desktop"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// SettleTime is how long an answer stays out of reach after it has appeared or moved, so that a
// click that was meant for something else cannot land on it.
const SettleTime = 600 * time.Millisecond

// request is a confirmation with its answers, as both the pop-up and the Needs you view show it.
type request struct {
	ui *UI
	control.Confirmation
	content kit.Object

	answers              []*kit.Button
	scripts, data, group *kit.Check
	reply                *kit.Entry
	failure              *kit.Slot
	// changed is called when the content's height may have changed.
	changed func()
	// holds counts the reasons why the answers are disabled.
	holds int
}

func (ui *UI) newRequest(c control.Confirmation, wide bool, changed func()) *request {
	r := &request{ui: ui, Confirmation: c, failure: kit.NewSlot(), changed: changed}
	question := words.Ask(ui.state, c)
	cut := false
	if !wide {
		question, cut = question.Brief()
	}
	glyph, tone := requestLook(c.Kind)
	head := kit.TopRow(12, kit.Tile(glyph, tone, 40), kit.Grow(kit.Column(3, kit.Heading(question.Headline).Wrap(), kit.Muted(question.Meaning).Wrap())))
	details := kit.Column(12, facts(question.Facts), quote(question.Quote), r.inputs())
	var body kit.Object
	switch {
	case wide:
		body = kit.TopRow(16, kit.Grow(kit.Column(14, head, kit.Inset(0, 0, 0, 52, details))), r.picture(224, 140))
	case cut: // leaving out the picture keeps the pop-up within a small screen
		body = kit.Column(14, head, details, kit.NewButton(words.T("Read all of it in the window"), ui.popup.moveToWindow).Quiet())
	default:
		body = kit.Column(14, head, r.picture(320, 224), details)
	}
	r.content = kit.Column(14, body, r.failure, r.buttons(wide))
	return r
}

func requestLook(kind control.ConfirmationKind) (kit.Glyph, kit.Color) {
	switch kind {
	case control.AskGrant:
		return kit.Person, kit.Brand
	case control.AskSite:
		return kit.Globe, kit.Brand
	case control.AskFile, control.AskChoose:
		return kit.File, kit.Brand
	case control.AskActiveTab, control.AskTakeover:
		return kit.Browser, kit.Brand
	case control.AskHandover, control.AskQuestion:
		return kit.Speech, kit.Brand
	case control.AskPayment:
		return kit.Payment, kit.Bad
	case control.AskRemoteApp:
		return kit.Cloud, kit.Caution
	}
	return kit.Alert, kit.Caution
}

func facts(list []words.Fact) kit.Object {
	if len(list) == 0 {
		return nil
	}
	lines := kit.Column(4)
	for _, fact := range list {
		lines.Add(kit.TopRow(10, kit.Width(60, kit.Muted(fact.Label)), kit.Grow(kit.Strong(fact.Value).Wrap())))
	}
	return kit.Well(lines)
}

// quote sets an agent's words apart, so that they cannot pass for ours.
func quote(said words.Fact) kit.Object {
	return kit.If(said.Value != "", kit.Quote(kit.Column(1, kit.Small(said.Label), kit.Body("“"+said.Value+"”").Wrap())))
}

// picture shows the page where the answer depends on what is on it.
func (r *request) picture(width, height float32) kit.Object {
	if r.Tab == "" || r.Kind != control.AskPayment && r.Kind != control.AskStep && r.Kind != control.AskUnknown && r.Kind != control.AskHandover {
		return nil
	}
	thumbnail := kit.NewThumbnail(width, height)
	r.ui.loadThumbnail(r.Tab, thumbnail, func(error) {})
	return thumbnail.Frame
}

func (r *request) inputs() kit.Object {
	switch r.Kind {
	case control.AskGrant:
		r.scripts = kit.NewCheck(words.T("Also let it run scripts"), false, nil)
		r.data = kit.NewCheck(words.T("Also let it read cookies, storage, history and bookmarks"), false, nil)
		r.group = kit.NewCheck(words.T("For every profile in the group “%s”", words.Name(r.Group)), false, nil)
		return kit.Column(0, kit.If(!r.Scripts, r.scripts.Object), kit.If(!r.Data, r.data.Object), kit.If(r.Group != "", r.group.Object))
	case control.AskQuestion:
		r.reply = kit.NewEntry(words.T("Your reply"), "")
		r.reply.OnSubmitted = func(string) { r.answer(control.Done) }
		return r.reply
	}
	return nil
}

// buttons puts the refusing answer first, so that the keyboard reaches it first. None is the default.
func (r *request) buttons(wide bool) kit.Object {
	row := kit.Row(8)
	place := func(button *kit.Button) {
		r.answers = append(r.answers, button)
		if wide {
			row.Add(button)
		} else {
			row.Add(kit.Grow(button))
		}
	}
	if wide {
		row.Add(kit.Space())
	}
	if r.Tab != "" && (r.Kind == control.AskUnknown || r.Kind == control.AskHandover) {
		place(kit.NewButton(words.T("Show me"), func() { r.run(r.ui.showing(control.ShowTab, r.Tab)) }))
	}
	last := len(r.Choices) - 1
	for _, choice := range append([]control.Choice{r.Choices[last]}, r.Choices[:last]...) {
		button := kit.NewButton(words.Answer(r.Confirmation, choice), func() { r.answer(choice) })
		if choice == control.Deny {
			button.Tint(kit.Bad)
		}
		place(button)
	}
	return row
}

func (r *request) answer(choice control.Choice) {
	answer := control.Answer{Ref: r.Ref, Choice: choice}
	switch {
	case r.Kind == control.AskGrant:
		answer.Scripts, answer.Data, answer.WholeGroup = r.scripts.Checked, r.data.Checked, r.group.Checked
	case r.Kind == control.AskQuestion && choice == control.Done:
		answer.Text = r.reply.Value()
	case r.Kind == control.AskChoose && choice == control.Done:
		r.run(r.ui.choosing(desktop.Dialog{Kind: desktop.OpenFile, Title: words.T("Choose a file…")}, func(path string) job {
			answer.Text = path
			return op(r.ui, control.Confirm, answer)
		}))
		return
	}
	r.run(op(r.ui, control.Confirm, answer))
}

func (r *request) run(work job) {
	r.hold(+1)
	r.ui.start(work, func(err error) {
		r.hold(-1)
		if err != nil {
			r.failure.Replace(kit.Notice(kit.Bad, kit.Alert, words.Problem(err)))
			r.changed()
		}
	})
}

// settle keeps the answers out of reach for a moment. Call it whenever they appear or move.
func (r *request) settle() {
	r.hold(+1)
	// The time runs from when the change has been drawn, which on a busy machine is much later.
	r.ui.after(r.ui.ctx, 0, func() { r.ui.after(r.ui.ctx, SettleTime, func() { r.hold(-1) }) })
}

func (r *request) hold(change int) {
	r.holds += change
	for _, button := range r.answers {
		if r.holds > 0 {
			button.Disable()
		} else {
			button.Enable()
		}
	}
}
