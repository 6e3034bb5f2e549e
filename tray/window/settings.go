package window

import (
	"cmp"
	"context"
	"slices"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/installer/autostart"
	"tabwarden/tray/desktop"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

func (ui *UI) settingsPage(context.Context) page {
	titles := []string{words.T("General"), words.T("Site rules"), words.T("Folders"), words.T("Connections"), words.T("Health check")}
	tabs := []func() page{ui.generalTab, ui.rulesTab, ui.foldersTab, ui.connectionsTab, ui.healthTab}
	f, strip, body := ui.frame, kit.NewSlot(), kit.NewSlot()
	var tab page
	draw := func() {
		strip.Draw(f.settingsTab, func() kit.Object {
			return kit.Row(0, kit.Choices(titles, f.settingsTab, func(i int) { f.settingsTab = i; ui.redraw() }))
		})
		body.Draw(f.settingsTab, func() kit.Object {
			tab = tabs[f.settingsTab]()
			return tab.content
		})
		tab.draw()
	}
	return page{draw: draw, content: titled(words.T("Settings"), words.T("Changes apply at once."), kit.Above(kit.Inset(0, margin, 14, margin, strip), body))}
}

// cardsTab is a tab of cards that is built anew when its facts change.
func cardsTab(facts func() any, build func() kit.Object) page {
	slot := kit.NewSlot()
	return page{content: scrolled(slot), draw: func() { slot.Draw(facts(), build) }}
}

// setting is a name and its explanation, beside its controls.
func setting(name, explanation string, controls ...kit.Object) kit.Object {
	return kit.Row(16, kit.Grow(kit.Column(1, kit.Strong(name), kit.Small(explanation).Wrap())), kit.Row(8, controls...))
}

// configuring is the job that changes the configuration as the broker has it at that moment.
func (ui *UI) configuring(change func(*home.Config)) job {
	var state control.State
	return inTurn(opInto(ui, control.Status, control.None{}, &state), func(ctx context.Context) error {
		change(&state.Config)
		return op(ui, control.SetConfig, state.Config)(ctx)
	})
}

func (ui *UI) generalTab() page {
	return cardsTab(func() any { return []any{ui.state.Config, autostart.Enabled()} }, func() kit.Object {
		config := ui.state.Config
		pick := func(labels, values []string, current string, set func(*home.Config, string)) kit.Object {
			return kit.Choices(labels, slices.Index(values, current), func(i int) {
				ui.doing(ui.configuring(func(c *home.Config) { set(c, values[i]) }))()
			})
		}
		return kit.Column(10,
			kit.Card(
				setting(words.T("Appearance"), words.T("For the window and pop-ups."), pick(
					[]string{words.T("System"), words.T("Light"), words.T("Dark")}, []string{"", "light", "dark"}, config.Theme, func(c *home.Config, v string) { c.Theme = v })),
				kit.Divider(),
				setting(words.T("Language"), words.T("For the tray menu too."), pick(
					[]string{words.T("System"), "English", "简体中文"}, []string{"", "en", "zh"}, config.Language, func(c *home.Config, v string) { c.Language = v })),
				kit.Divider(),
				setting(words.T("Start at login"), words.T("Tabwarden waits in the tray, without a window."), onOff(autostart.Enabled(), func(on bool) {
					ui.complain(autostart.Set(ui.home, on))
					ui.redraw()
				}))),
			kit.Card(
				ui.browserSetting(config.Browser),
				kit.Divider(),
				setting(words.T("Site notes"), words.T("Agents keep notes on how each site works, so that the next visit is quicker."), onOff(!config.NotesOff, func(on bool) {
					ui.doing(ui.configuring(func(c *home.Config) { c.NotesOff = !on }))()
				}))),
			kit.Small(words.Join("Tabwarden "+ui.state.Version, words.Clip(ui.state.Home, 90))).Centered())
	})
}

func onOff(on bool, set func(bool)) kit.Object {
	return kit.Choices([]string{words.T("Off"), words.T("On")}, slices.Index([]bool{false, true}, on), func(i int) { set(i == 1) })
}

func (ui *UI) browserSetting(current string) kit.Object {
	use := func(path string) job { return ui.configuring(func(c *home.Config) { c.Browser = path }) }
	title := words.T("Browser for managed profiles")
	return setting(title, cmp.Or(words.Clip(current, 200), words.T("The first one found on this computer.")),
		kit.If(current != "", kit.NewButton(words.T("Reset"), ui.doing(use(""))).Quiet()),
		kit.NewButton(words.T("Choose…"), ui.doing(ui.choosing(desktop.Dialog{Kind: desktop.OpenFile, Title: title}, use))))
}
