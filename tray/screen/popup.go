package screen

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// cornerMargin is the distance in pixels between a pop-up and the edges of the work area.
const cornerMargin = 16

// ShowPopup shows a window above all others, in the corner by the tray, and leaves the keyboard's
// focus where it is. Fyne offers none of the three, so this reaches past it.
func (s system) ShowPopup(w fyne.Window) {
	// Fyne leaves these hints alone when it makes a window.
	hintPopup(glfw.True, glfw.False)
	defer hintPopup(glfw.False, glfw.True)
	w.SetContent(container.New(&beforeShown{window: w}, w.Content()))
	w.Show()
	reportDrawn(w)
	s.PlacePopup(w)
}

func hintPopup(floating, focused int) {
	glfw.WindowHint(glfw.Floating, floating)
	glfw.WindowHint(glfw.Focused, focused)
	glfw.WindowHint(glfw.FocusOnShow, focused)
}

// PlacePopup puts a pop-up back in its corner after its size has changed.
func (system) PlacePopup(w fyne.Window) {
	x, y, width, height := glfw.GetPrimaryMonitor().GetWorkarea()
	moveCornerTo(handleOf(w), x+width-cornerMargin, y+height-cornerMargin)
}

// beforeShown gets at a window after Fyne has made it and before it is on the screen. The only call
// that Fyne makes in between is to measure the content.
type beforeShown struct {
	window fyne.Window
	done   bool
}

func (b *beforeShown) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if handle := handleOf(b.window); handle != 0 && !b.done {
		b.done = true
		declineFocus(handle)
		system{}.PlacePopup(b.window)
	}
	return objects[0].MinSize()
}

func (b *beforeShown) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }
