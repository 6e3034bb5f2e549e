package kit

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Object is anything that can be drawn.
type Object = fyne.CanvasObject

// If returns the object, or nil, which rows and columns leave out.
func If(shown bool, object Object) Object {
	if !shown {
		return nil
	}
	return object
}

func present(objects []Object) []Object {
	return slices.DeleteFunc(objects, func(object Object) bool { return object == nil })
}

// heightAt gives the object its width first, since the height of a paragraph depends on it.
func heightAt(object Object, width float32) float32 {
	if object.Size().Width != width {
		object.Resize(fyne.NewSize(width, object.MinSize().Height))
	}
	return object.MinSize().Height
}

// Fit gives an object a width and the height that it then needs, and returns both.
func Fit(object Object, width float32) fyne.Size {
	object.Resize(fyne.NewSize(width, heightAt(object, width)))
	return object.Size()
}

// Column stacks objects at its full width.
func Column(gap float32, objects ...Object) *fyne.Container {
	return container.New(column{gap}, present(objects)...)
}

type column struct{ gap float32 }

func (c column) Layout(objects []Object, size fyne.Size) {
	var y float32
	for _, object := range objects {
		height := heightAt(object, size.Width)
		object.Resize(fyne.NewSize(size.Width, height))
		object.Move(fyne.NewPos(0, y))
		if height > 0 {
			y += height + c.gap
		}
	}
}

func (c column) MinSize(objects []Object) (size fyne.Size) {
	for _, object := range objects {
		if need := object.MinSize(); need.Height > 0 {
			size = fyne.NewSize(max(size.Width, need.Width), size.Height+need.Height+c.gap)
		}
	}
	size.Height = max(0, size.Height-c.gap)
	return size
}

// Row sets objects side by side, centred on one line. Those wrapped in Grow share the spare width.
func Row(gap float32, objects ...Object) *fyne.Container {
	return container.New(row{gap: gap}, present(objects)...)
}

// TopRow is a Row whose objects hang from its top.
func TopRow(gap float32, objects ...Object) *fyne.Container {
	return container.New(row{gap: gap, top: true}, present(objects)...)
}

type row struct {
	gap float32
	top bool
}

func (r row) Layout(objects []Object, size fyne.Size) {
	var growing, x float32
	for _, object := range objects {
		if grows(object) {
			growing++
		}
	}
	spare := max(0, size.Width-r.MinSize(objects).Width)
	for _, object := range objects {
		width := object.MinSize().Width
		if grows(object) {
			width = spare / growing
		}
		height := Fit(object, width).Height
		var y float32
		if !r.top {
			y = float32(int((size.Height - height) / 2))
		}
		object.Move(fyne.NewPos(float32(int(x)), y))
		x += width + r.gap
	}
}

func (r row) MinSize(objects []Object) (size fyne.Size) {
	for _, object := range objects {
		need := object.MinSize()
		size = fyne.NewSize(size.Width+need.Width+r.gap, max(size.Height, need.Height))
	}
	size.Width = max(0, size.Width-r.gap)
	return size
}

// Width makes an object ask for exactly this width, whatever it holds.
func Width(width float32, object Object) Object { return container.New(fixedWidth(width), object) }

// Grow makes an object take the spare width of its row.
func Grow(object Object) Object { return Width(0, object) }

// Space pushes the objects of a row apart.
func Space() Object { return Grow(Column(0)) }

func grows(object Object) bool {
	box, ok := object.(*fyne.Container)
	return ok && box.Layout == fixedWidth(0)
}

type fixedWidth float32

func (fixedWidth) Layout(objects []Object, size fyne.Size) { objects[0].Resize(size) }

func (w fixedWidth) MinSize(objects []Object) fyne.Size {
	return fyne.NewSize(float32(w), objects[0].MinSize().Height)
}

// Pad leaves room around an object.
func Pad(vertical, horizontal float32, object Object) Object {
	return Inset(vertical, horizontal, vertical, horizontal, object)
}

// Inset leaves room on each side of an object, clockwise from the top.
func Inset(top, right, bottom, left float32, object Object) Object {
	return container.New(layout.NewCustomPaddedLayout(top, bottom, left, right), object)
}

// Above gives body all the height that head leaves.
func Above(head, body Object) Object { return container.New(above{}, head, body) }

type above struct{}

func (above) Layout(objects []Object, size fyne.Size) {
	head := Fit(objects[0], size.Width).Height
	objects[1].Move(fyne.NewPos(0, head))
	objects[1].Resize(fyne.NewSize(size.Width, size.Height-head))
}

func (above) MinSize(objects []Object) fyne.Size { return column{}.MinSize(objects) }

// Strut is nothing to see, of at least this size.
func Strut(width, height float32) Object {
	strut := plate(color.Transparent, 0)
	strut.SetMinSize(fyne.NewSize(width, height))
	return strut
}

// Middle centres an object of the given width in all the room that there is.
func Middle(width float32, object Object) Object {
	return Row(0, Space(), Width(width, object), Space())
}
