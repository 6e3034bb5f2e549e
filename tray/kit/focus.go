package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

func canvasOf(object Object) fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(object) }

// passKey hands a key to the window, which Fyne does only while nothing has the focus.
func passKey(from Object, event *fyne.KeyEvent) {
	if window := canvasOf(from); window != nil && window.OnTypedKey() != nil {
		window.OnTypedKey()(event)
	}
}

// walk visits an object and all that our containers hold below it.
func walk(object Object, visit func(Object)) {
	visit(object)
	switch parent := object.(type) {
	case *fyne.Container:
		for _, child := range parent.Objects {
			walk(child, visit)
		}
	case *container.Scroll:
		walk(parent.Content, visit)
	case *Slot:
		walk(parent.holder, visit)
	}
}

func find[T any](root Object) (found []T) {
	walk(root, func(object Object) {
		if match, ok := object.(T); ok {
			found = append(found, match)
		}
	})
	return found
}

// reveal scrolls to a control that the keyboard has reached, which Fyne leaves out of sight.
func reveal(control Object) {
	window := canvasOf(control)
	if window == nil {
		return
	}
	const margin = 24
	position := fyne.CurrentApp().Driver().AbsolutePositionForObject
	for _, scroll := range find[*container.Scroll](window.Content()) {
		if slices.Contains(find[Object](scroll), control) {
			top := position(control).Y - position(scroll).Y
			overhang := min(0, top-margin) + max(0, top+control.Size().Height+margin-scroll.Size().Height)
			scroll.ScrollToOffset(fyne.NewPos(0, max(0, scroll.Offset.Y+overhang)))
		}
	}
}
