package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Button is a button with a clear ring for the keyboard's focus. Space and Enter press it.
type Button struct {
	widget.DisableableWidget
	Label string

	pressed         func()
	glyph           Glyph
	face            Object
	fill, edge, ink Color

	hovered, focused bool
	// heldEarly is set while a mouse button that went down on the disabled button is still held.
	heldEarly bool
}

// NewButton makes an outlined button.
func NewButton(label string, pressed func()) *Button {
	b := &Button{Label: label, pressed: pressed, fill: theme.ColorNameButton, edge: theme.ColorNameInputBorder, ink: Ink}
	b.ExtendBaseWidget(b)
	return b
}

// IconButton shows only a glyph. The label names it.
func IconButton(glyph Glyph, label string, pressed func()) *Button {
	return NewButton(label, pressed).Quiet().Face(Pad(7, 7, Icon(glyph, Faint, 18)))
}

// Solid fills the button with a colour, for the one action that a view or dialog is about.
func (b *Button) Solid(tone Color) *Button {
	b.fill, b.edge, b.ink = tone, Clear, theme.ColorNameForegroundOnPrimary
	return b
}

// Quiet leaves out the outline.
func (b *Button) Quiet() *Button {
	b.fill, b.edge, b.ink = Clear, Clear, Brand
	return b
}

// Chosen marks the current one in a set of quiet buttons.
func (b *Button) Chosen(chosen bool) *Button {
	b.Quiet().ink = Faint
	if chosen {
		b.fill, b.edge, b.ink = theme.ColorNameButton, Line, Ink
	}
	return b
}

// Tint colours the label.
func (b *Button) Tint(tone Color) *Button { b.ink = tone; return b }

// With puts a glyph before the label.
func (b *Button) With(glyph Glyph) *Button { b.glyph = glyph; return b }

// Face shows an object in place of the label.
func (b *Button) Face(face Object) *Button { b.face = face; return b }

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	if !b.heldEarly {
		b.press()
	}
}

func (b *Button) press() {
	if !b.Disabled() {
		b.pressed()
	}
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		b.press()
	default:
		passKey(b, event)
	}
}

// TypedRune implements fyne.Focusable.
func (b *Button) TypedRune(rune) {}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() { b.focused = true; b.Refresh(); reveal(b) }

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() { b.focused = false; b.Refresh() }

// MouseDown implements desktop.Mouseable.
func (b *Button) MouseDown(*desktop.MouseEvent) { b.heldEarly = b.Disabled() }

// MouseUp implements desktop.Mouseable.
func (b *Button) MouseUp(*desktop.MouseEvent) {}

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(*desktop.MouseEvent) { b.hovered = true; b.Refresh() }

// MouseMoved implements desktop.Hoverable.
func (b *Button) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() { b.hovered = false; b.Refresh() }

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	face := b.face
	if face == nil {
		label := Row(6, Body(b.Label).Tint(b.ink))
		if b.glyph != "" {
			label.Objects = append([]Object{Icon(b.glyph, b.ink, 16)}, label.Objects...)
		}
		face = container.NewCenter(Pad(7, 13, label))
	}
	ground, film := plate(theme.Color(b.fill), 7), plate(color.Transparent, 7)
	ground.StrokeColor, ground.StrokeWidth = theme.Color(b.edge), 1
	r := &buttonRenderer{WidgetRenderer: widget.NewSimpleRenderer(container.NewStack(ground, face, film)), button: b, film: film}
	r.Refresh()
	return r
}

// buttonRenderer shows each state on a film over the button.
type buttonRenderer struct {
	fyne.WidgetRenderer
	button *Button
	film   *canvas.Rectangle
}

func (r *buttonRenderer) Refresh() {
	r.film.FillColor, r.film.StrokeColor, r.film.StrokeWidth = color.Transparent, color.Transparent, 0
	switch {
	case r.button.Disabled():
		veil := nrgba(Surface)
		veil.A = 0x90
		r.film.FillColor = veil
	case r.button.hovered:
		r.film.FillColor = theme.Color(theme.ColorNameHover)
	}
	if r.button.focused {
		r.film.StrokeColor, r.film.StrokeWidth = theme.Color(Ink), 2
	}
	r.film.Refresh()
}

// Choices is a strip of buttons of which one is current.
func Choices(labels []string, current int, chosen func(int)) Object {
	strip := Row(2)
	for i, label := range labels {
		strip.Add(NewButton(label, func() { chosen(i) }).Chosen(i == current))
	}
	return container.NewStack(plate(theme.Color(Sunken), 9), Pad(2, 2, strip))
}

// MenuButton opens a menu of further actions.
func MenuButton(label string, items ...*fyne.MenuItem) *Button {
	var b *Button
	b = IconButton(More, label, func() {
		menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), canvasOf(b))
		menu.ShowAtRelativePosition(fyne.NewPos(b.Size().Width-menu.MinSize().Width, b.Size().Height), b)
	})
	return b
}
