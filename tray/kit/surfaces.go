package kit

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
)

func plate(fill color.Color, radius float32) *canvas.Rectangle {
	return &canvas.Rectangle{FillColor: fill, CornerRadius: radius}
}

// outline is a border around nothing. Fyne blends a border's inner edge with the fill, and takes a
// fill that is wholly clear for black.
func outline(edge Color, radius float32) *canvas.Rectangle {
	faint := nrgba(edge)
	faint.A = 1
	return &canvas.Rectangle{FillColor: faint, StrokeColor: theme.Color(edge), StrokeWidth: 1, CornerRadius: radius}
}

func square(fill color.Color, size, radius float32) Object {
	ground := plate(fill, radius)
	ground.SetMinSize(fyne.NewSquareSize(size))
	return ground
}

// Filled paints the ground behind an object.
func Filled(fill Color, object Object) Object {
	return container.NewStack(plate(theme.Color(fill), 0), object)
}

// Panel is a raised, outlined surface.
func Panel(object Object) Object {
	ground := plate(theme.Color(Surface), 10)
	ground.StrokeColor, ground.StrokeWidth = theme.Color(Line), 1
	return container.NewStack(ground, object)
}

// Card is a padded panel that holds a column.
func Card(objects ...Object) Object { return Panel(Pad(16, 18, Column(12, objects...))) }

// Well is a sunken surface, for text that is not ours: a path, an address, an agent's words.
func Well(object Object) Object {
	return container.NewStack(plate(theme.Color(Sunken), 7), Pad(8, 12, object))
}

// Quote sets an object off with a bar at its side.
func Quote(object Object) Object {
	return container.NewBorder(nil, nil, square(theme.Color(theme.ColorNameInputBorder), 3, 1.5), nil, Inset(0, 0, 0, 6, object))
}

// Notice is a tinted box around a message and the buttons that go with it.
func Notice(tone Color, glyph Glyph, message string, buttons ...Object) Object {
	line := append([]Object{Icon(glyph, tone, 18), Grow(Body(message).Wrap())}, buttons...)
	ground := plate(wash(tone), 8)
	ground.StrokeColor, ground.StrokeWidth = mix(Surface, tone, 0.3), 1
	return container.NewStack(ground, Pad(10, 12, Row(10, line...)))
}

// Divider is a hairline.
func Divider() Object { return square(theme.Color(Line), 1, 0) }

// Dot is a status light.
func Dot(tone Color) Object { return square(theme.Color(tone), 8, 4) }

// Pill is a short status in its colour.
func Pill(tone Color, label string) Object {
	return container.NewStack(plate(wash(tone), 11), Pad(3, 9, Row(6, square(theme.Color(tone), 6, 3), Small(label).Tint(tone))))
}

// Counter is a number in a coloured disc.
func Counter(tone Color, number string, size float32) Object {
	label := newText(number, size*0.55, true, theme.ColorNameForegroundOnPrimary)
	return container.NewStack(square(theme.Color(tone), size, size/2), container.NewCenter(Pad(0, 5, label)))
}

// Tile is a glyph on a tinted square.
func Tile(glyph Glyph, tone Color, size float32) Object {
	return container.NewStack(square(wash(tone), size, size/4), container.NewCenter(Icon(glyph, tone, float32(int(size*0.28)*2))))
}

// Caption is a name above a line that explains it.
func Caption(name, explanation string) Object {
	return Column(0, Strong(name), If(explanation != "", Small(explanation)))
}

// Empty says why a view has nothing to show, and what to do about it.
func Empty(glyph Glyph, title, advice string, buttons ...Object) Object {
	return Middle(380, Inset(0, 0, 48, 0, Column(8,
		Inset(0, 0, 8, 0, container.NewCenter(Tile(glyph, Brand, 56))),
		Heading(title).Wrap().Centered(),
		Muted(advice).Wrap().Centered(),
		Inset(8, 0, 0, 0, container.NewCenter(Row(8, buttons...))),
	)))
}

// Thumbnail is a frame for a picture of a page, which comes later.
type Thumbnail struct {
	Frame   Object
	picture *canvas.Image
}

// NewThumbnail makes an empty frame of at least this size.
func NewThumbnail(width, height float32) *Thumbnail {
	ground, edge := plate(theme.Color(Sunken), 6), outline(Line, 6)
	ground.SetMinSize(fyne.NewSize(width, height))
	picture := &canvas.Image{FillMode: canvas.ImageFillContain, CornerRadius: 5}
	return &Thumbnail{picture: picture, Frame: container.NewStack(ground, container.NewCenter(Icon(Browser, Faint, 22)), Pad(1, 1, picture), edge)}
}

// Set shows the picture.
func (t *Thumbnail) Set(picture image.Image) {
	t.picture.Image = picture
	t.picture.Refresh()
}
