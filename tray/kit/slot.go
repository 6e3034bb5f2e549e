package kit

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
)

// Slot is a part of a view that is built again only when what it shows has changed.
type Slot struct {
	widget.BaseWidget
	holder *fyne.Container
	drawn  bool
	facts  any
}

// NewSlot makes an empty slot.
func NewSlot() *Slot {
	s := &Slot{holder: container.NewStack()}
	s.ExtendBaseWidget(s)
	return s
}

// CreateRenderer implements fyne.Widget.
func (s *Slot) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.holder) }

// Draw fills the slot with what build returns, which may be nil, unless the facts are those of last
// time. They must cover all that build reads.
func (s *Slot) Draw(facts any, build func() Object) {
	if s.drawn && reflect.DeepEqual(facts, s.facts) {
		return
	}
	s.drawn, s.facts = true, facts
	s.Replace(build())
}

// Replace fills the slot with content, which may be nil. The keyboard's focus keeps its place in it.
func (s *Slot) Replace(content Object) {
	window, place := canvasOf(s), -1
	if window != nil {
		place = slices.Index(find[fyne.Focusable](s), window.Focused())
	}
	if place >= 0 {
		window.Unfocus()
	}
	s.holder.Objects = present([]Object{content})
	s.Refresh()
	if controls := find[fyne.Focusable](s); place >= 0 && place < len(controls) {
		window.Focus(controls[place])
	}
}
