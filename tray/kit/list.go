package kit

import (
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// List builds only the rows that are in sight, and only those whose item has changed.
type List[T any] struct {
	Widget *widget.List
	// Height, if set, gives rows heights of their own.
	Height func(T) float32

	items []T
}

// NewList makes a list of rows of the given height. An item must hold all that its row shows.
func NewList[T any](height float32, build func(T) Object) *List[T] {
	l := &List[T]{}
	l.Widget = widget.NewList(
		func() int { return len(l.items) },
		func() Object { return container.NewStack(square(theme.Color(Clear), height, 0), NewSlot()) },
		func(i int, row Object) {
			item := l.items[i]
			row.(*fyne.Container).Objects[1].(*Slot).Draw(item, func() Object { return build(item) })
		})
	l.Widget.OnSelected = l.Widget.Unselect
	return l
}

// Set replaces the items.
func (l *List[T]) Set(items []T) {
	if reflect.DeepEqual(items, l.items) {
		return
	}
	l.items = items
	if l.Height != nil {
		for i, item := range items {
			l.Widget.SetItemHeight(i, l.Height(item))
		}
	}
	l.Widget.Refresh()
}

// InSight returns the items that are scrolled into view, in a list that has Height.
func (l *List[T]) InSight() (items []T) {
	top := -l.Widget.GetScrollOffset()
	for _, item := range l.items {
		bottom := top + l.Height(item) + theme.Padding()
		if bottom > 0 && top < l.Widget.Size().Height {
			items = append(items, item)
		}
		top = bottom
	}
	return items
}
