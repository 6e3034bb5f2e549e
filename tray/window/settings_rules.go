package window

import (
	"cmp"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// ruleRow is a rule with the name of its profile.
type ruleRow struct {
	control.Rule
	profile string
}

var verdicts = []control.Verdict{control.Block, control.Ask, control.Allow, control.AllowPayments}

func verdictLook(verdict control.Verdict) (kit.Color, string) {
	switch verdict {
	case control.Block:
		return kit.Bad, words.T("Block")
	case control.Ask:
		return kit.Caution, words.T("Ask first")
	case control.AllowPayments:
		return kit.Brand, words.T("Allow, payments too")
	}
	return kit.Good, words.T("Allow")
}

func (ui *UI) rulesTab() page {
	list, body := kit.NewList(48, ui.ruleLine), kit.NewSlot()
	head := setting(words.T("Where agents may go"), words.T("A rule covers a site and its subdomains, and * covers all sites. The most specific rule wins."),
		kit.NewButton(words.T("Add a rule"), ui.askRule).With(kit.Plus))
	draw := func() {
		var rows []ruleRow
		for _, rule := range ui.state.Rules {
			rows = append(rows, ruleRow{rule, cmp.Or(words.ProfileNamed(ui.state, rule.Profile), words.T("All profiles"))})
		}
		list.Set(rows)
		body.Draw(len(rows) == 0, func() kit.Object {
			if len(rows) == 0 {
				return kit.Empty(kit.Globe, words.T("No rules yet"), words.T("Agents may open any site. Block the ones that they should never see, such as your bank."))
			}
			return kit.Pad(2, 1, list.Widget)
		})
	}
	return page{draw: draw, content: framed(kit.Panel(kit.Above(kit.Column(0, kit.Pad(16, 18, head), kit.Divider()), body)))}
}

func (ui *UI) ruleLine(row ruleRow) kit.Object {
	return kit.Pad(0, 18, kit.Row(12, kit.Grow(kit.Caption(words.Site(row.Site), row.profile)), kit.Pill(verdictLook(row.Verdict)),
		kit.NewButton(words.T("Remove"), ui.doing(op(ui, control.RemoveRule, row.Rule))).Quiet()))
}

func (ui *UI) askRule() {
	rule, site, strip := control.Rule{}, kit.NewEntry("bank.example", ""), kit.NewSlot()
	var labels []string
	for _, verdict := range verdicts {
		_, label := verdictLook(verdict)
		labels = append(labels, label)
	}
	var choose func(int)
	choose = func(i int) {
		rule.Verdict = verdicts[i]
		strip.Replace(kit.Row(0, kit.Choices(labels, i, choose)))
	}
	choose(0)
	ui.ask(form{
		title: words.T("Add a rule"), explanation: words.T("It holds however an agent reaches the site: by address, link, redirect, frame or pop-up."),
		fields: []kit.Object{
			kit.Field(words.T("Site"), site), kit.Field(words.T("Rule"), strip),
			kit.Field(words.T("Profile"), chooser(words.T("All profiles"), profileOptions(ui.state), &rule.Profile, func() {})),
		},
		action: words.T("Add"),
		submit: func() job {
			rule.Site = site.Value()
			return op(ui, control.SetRule, rule)
		},
	})
}
