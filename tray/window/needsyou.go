package window

import (
	"context"
	"slices"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// maxRequestCards is how many of the oldest requests the view shows at once.
const maxRequestCards = 10

func (ui *UI) needsYouPage(context.Context) page {
	ui.popup.later() // it would cover the same requests, with its answers over theirs
	body, cards, footer, actions := kit.NewSlot(), kit.NewSlot(), kit.NewSlot(), kit.NewSlot()
	var shown []*request
	settleAll := func() {
		for _, r := range shown {
			r.settle()
		}
	}
	draw := func() {
		waiting := ui.state.Confirmations
		oldest := waiting[:min(len(waiting), maxRequestCards)]
		cards.Draw(oldest, func() kit.Object {
			// A card is kept, with what was typed and ticked in it, for as long as its request waits.
			before, column := shown, kit.Column(10)
			shown = nil
			for i, c := range oldest {
				was := slices.IndexFunc(before, func(r *request) bool { return r.Ref == c.Ref })
				if was < 0 {
					shown = append(shown, ui.newRequest(c, true, settleAll))
				} else {
					shown = append(shown, before[was])
				}
				column.Add(kit.Card(shown[i].content))
			}
			// Any change can move every card, as when the scrolled view grows shorter.
			settleAll()
			return column
		})
		footer.Draw(len(waiting), func() kit.Object {
			return kit.If(len(waiting) > len(oldest), kit.Muted(words.T("%d more will follow these.", len(waiting)-len(oldest))).Centered())
		})
		actions.Draw(len(waiting) > 1, func() kit.Object {
			return kit.If(len(waiting) > 1, kit.NewButton(words.T("Deny all"), ui.denyAll).Tint(kit.Bad))
		})
		body.Draw(len(waiting) == 0, func() kit.Object {
			if len(waiting) == 0 {
				return kit.Empty(kit.Tick, words.T("Nothing needs you"), words.T("When an agent needs your permission or your help, it waits for you here, and a pop-up tells you."))
			}
			return scrolled(kit.Column(12, cards, footer))
		})
	}
	return page{draw: draw, content: titled(words.T("Needs you"), words.T("Agents wait here for your answer, oldest first."), body, actions)}
}

// denyAll refuses what can be refused. Whether something happened is not a matter of refusing.
func (ui *UI) denyAll() {
	for _, c := range ui.state.Confirmations {
		if c.Kind == control.AskUnknown {
			continue
		}
		ui.start(op(ui, control.Confirm, control.Answer{Ref: c.Ref, Choice: c.Choices[len(c.Choices)-1]}), func(err error) {
			if !model.HasCode(err, model.NotFound) { // it has ended in the meantime
				ui.complain(err)
			}
		})
	}
}
