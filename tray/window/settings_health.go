package window

import (
	"fmt"
	"strings"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

func (ui *UI) healthTab() page {
	report := kit.NewSlot()
	var run func()
	show := func(explanation string, lines []kit.Object, buttons ...kit.Object) {
		report.Replace(kit.Card(append([]kit.Object{setting(words.T("Health check"), explanation, buttons...)}, lines...)...))
	}
	run = func() {
		var checks []control.Check
		show(words.T("Checking each link from agent to browser…"), nil)
		ui.start(opInto(ui, control.Doctor, control.None{}, &checks), func(err error) {
			again := kit.NewButton(words.T("Check again"), run)
			if err != nil {
				show(words.Problem(err), nil, again)
				return
			}
			summary, lines := checkLines(checks)
			show(summary, lines, kit.NewButton(words.T("Copy"), ui.copying(checksAsText(checks))).With(kit.Copy), again)
		})
	}
	run()
	return page{content: scrolled(report), draw: func() {}}
}

func checkLines(checks []control.Check) (summary string, lines []kit.Object) {
	failed := 0
	for _, check := range checks {
		mark := kit.Tile(kit.Tick, kit.Good, 24)
		if !check.OK {
			mark, failed = kit.Tile(kit.Cross, kit.Bad, 24), failed+1
		}
		lines = append(lines, kit.Divider(), kit.TopRow(12, mark, kit.Grow(kit.Column(2,
			kit.Strong(words.Clip(check.Hop, 80)), kit.Small(words.Clip(check.Detail, 400)).Wrap(),
			kit.If(check.Fix != "", kit.Body(words.Clip(check.Fix, 400)).Wrap())))))
	}
	if failed > 0 {
		return words.N(failed, "%d thing needs mending.", "%d things need mending."), lines
	}
	return words.T("Everything works."), lines
}

func checksAsText(checks []control.Check) string {
	var text strings.Builder
	for _, check := range checks {
		verdict := string(check.Code)
		if check.OK {
			verdict = "ok"
		}
		fmt.Fprintln(&text, words.Join(check.Hop, verdict, check.Detail, check.Fix))
	}
	return text.String()
}
