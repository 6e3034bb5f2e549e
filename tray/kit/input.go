package kit

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Entry is a text field that leaves Escape and the window's shortcuts to the window.
type Entry struct{ widget.Entry }

// NewEntry makes a one-line field.
func NewEntry(placeholder, text string) *Entry {
	e := &Entry{}
	e.ExtendBaseWidget(e)
	e.PlaceHolder, e.Text, e.Wrapping = placeholder, text, fyne.TextWrap(fyne.TextTruncateClip)
	return e
}

// Value is the text without the spaces that pasting leaves around it.
func (e *Entry) Value() string { return strings.TrimSpace(e.Text) }

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape {
		passKey(e, event)
		return
	}
	e.Entry.TypedKey(event)
}

// TypedShortcut implements fyne.Shortcutable.
func (e *Entry) TypedShortcut(shortcut fyne.Shortcut) {
	e.Entry.TypedShortcut(shortcut)
	_, ours := shortcut.(*desktop.CustomShortcut)
	if window, ok := canvasOf(e).(fyne.Shortcutable); ok && ours {
		window.TypedShortcut(shortcut)
	}
}

// Field puts a label above an input.
func Field(label string, input Object) Object { return Column(4, Strong(label), input) }

// Check is a tick box whose label wraps, and is part of what can be clicked.
type Check struct {
	*Button
	Checked bool
	Object  Object
}

// NewCheck makes a tick box. changed may be nil.
func NewCheck(label string, checked bool, changed func(bool)) *Check {
	c, box := &Check{Checked: checked}, NewSlot()
	draw := func() { box.Draw(c.Checked, func() Object { return tickBox(c.Checked) }) }
	c.Button = NewButton(label, func() {
		c.Checked = !c.Checked
		draw()
		if changed != nil {
			changed(c.Checked)
		}
	}).Quiet().Face(Pad(4, 4, Row(9, box, Grow(Body(label).Wrap()))))
	c.Object = Pad(0, -4, c.Button)
	draw()
	return c
}

func tickBox(checked bool) Object {
	if checked {
		return container.NewStack(square(theme.Color(Brand), 16, 4), Pad(1, 1, Icon(Tick, theme.ColorNameForegroundOnPrimary, 14)))
	}
	box := plate(theme.Color(theme.ColorNameInputBackground), 4)
	box.StrokeColor, box.StrokeWidth = theme.Color(Faint), 1
	box.SetMinSize(fyne.NewSquareSize(16))
	return box
}

// Select is a drop-down list with the outline of a text field.
func Select(list *widget.Select) Object {
	return container.NewStack(list, outline(theme.ColorNameInputBorder, 7))
}
