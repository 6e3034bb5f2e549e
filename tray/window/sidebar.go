package window

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tabwarden/assets"
	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

var (
	logo      = fyne.NewStaticResource("tabwarden.png", assets.Icon)
	moodTones = map[assets.Mood]kit.Color{assets.Idle: kit.Faint, assets.Working: kit.Good, assets.Paused: kit.Caution, assets.NeedsYou: kit.Bad}
)

func (f *frame) sidebar() kit.Object {
	brand := kit.Inset(12, 8, 16, 8, kit.Row(10, kit.Picture(logo, 30), kit.Heading("Tabwarden")))
	return kit.Width(216, kit.Filled(kit.Sunken, kit.Pad(12, 12, container.NewBorder(kit.Column(0, brand, f.navigation), f.status, nil, nil))))
}

func (f *frame) drawSidebar() {
	ui, waiting := f.ui, len(f.ui.state.Confirmations)
	f.navigation.Draw([]any{f.current, waiting}, func() kit.Object {
		lines := kit.Column(2)
		for _, to := range ui.destinations() {
			tone, label := kit.Faint, kit.Body(to.title)
			if to.view == f.current {
				tone, label = kit.Brand, kit.Strong(to.title)
			}
			count := kit.If(to.view == NeedsYou && waiting > 0, kit.Counter(kit.Bad, strconv.Itoa(waiting), 18))
			face := kit.Pad(8, 10, kit.Row(10, kit.Icon(to.glyph, tone, 18), kit.Grow(label), count))
			lines.Add(kit.NewButton(to.title, func() { f.visit(to.view) }).Chosen(to.view == f.current).Face(face))
		}
		return lines
	})

	mood, status := words.Status(ui.state)
	f.status.Draw([]any{status, ui.state.Paused}, func() kit.Object {
		hold := kit.NewButton(words.T("Pause everything"), ui.doing(op(ui, control.Pause, control.Scope{}))).With(kit.Pause)
		if ui.state.Paused {
			hold = kit.NewButton(words.T("Resume everything"), ui.doing(op(ui, control.Resume, control.Scope{}))).With(kit.Play).Solid(kit.Caution)
		}
		return kit.Column(10, kit.Pad(0, 10, kit.Row(8, kit.Dot(moodTones[mood]), kit.Grow(kit.Small(status)))), hold)
	})
}
