package kit

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Glyph is a line drawing: an SVG path on a grid of 24.
type Glyph string

const ring = "M3 12a9 9 0 0 1 18 0a9 9 0 0 1 -18 0z"

// The glyphs.
const (
	Flag     Glyph = "M5 21V4M5 4h14l-3 4.5l3 4.5H5"
	Person   Glyph = "M8 8a4 4 0 0 1 8 0a4 4 0 0 1 -8 0zM4.5 20.5c.8-3.6 3.7-5.2 7.5-5.2s6.7 1.6 7.5 5.2"
	Browser  Glyph = "M5 4h14q2 0 2 2v12q0 2-2 2H5q-2 0-2-2V6q0-2 2-2zM3 9.5h18M10 4v5.5"
	Bell     Glyph = "M4.5 17h15c-1.2-1.5-1.7-3-1.7-7a5.8 5.8 0 0 0-11.6 0c0 4-.5 5.5-1.7 7zM10 20.5h4"
	Pulse    Glyph = "M3 12h4l3-8l4 16l3-8h4"
	Agent    Glyph = "M7 8h10q3 0 3 3v6q0 3-3 3H7q-3 0-3-3v-6q0-3 3-3zM12 8V4h-2.5M9 13v2M15 13v2"
	Sliders  Glyph = "M4 7h9M19 7h1M4 17h1M11 17h9M13 7a3 3 0 0 1 6 0a3 3 0 0 1-6 0zM5 17a3 3 0 0 1 6 0a3 3 0 0 1-6 0z"
	Tick     Glyph = "M5 12.5l4.5 4.5L19 7.5"
	Cross    Glyph = "M6 6l12 12M18 6L6 18"
	Plus     Glyph = "M12 5v14M5 12h14"
	Pause    Glyph = "M8.5 5v14M15.5 5v14"
	Play     Glyph = "M7 4.5L19 12L7 19.5z"
	More     Glyph = "M4 12a1 1 0 0 1 2 0a1 1 0 0 1-2 0zM11 12a1 1 0 0 1 2 0a1 1 0 0 1-2 0zM18 12a1 1 0 0 1 2 0a1 1 0 0 1-2 0z"
	Copy     Glyph = "M11 9h7q2 0 2 2v7q0 2-2 2h-7q-2 0-2-2v-7q0-2 2-2zM5 15q-1-.4-1-2V6q0-2 2-2h7q1.6 0 2 1"
	Folder   Glyph = "M3 7q0-2 2-2h4l2.5 3H19q2 0 2 2v7q0 2-2 2H5q-2 0-2-2z"
	File     Glyph = "M7 3h7l5 5v11q0 2-2 2H7q-2 0-2-2V5q0-2 2-2zM13.5 3v5.5H19"
	Globe    Glyph = ring + "M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18"
	Shield   Glyph = "M12 3l8 3v6c0 4.5-3.5 7.5-8 9c-4.5-1.5-8-4.5-8-9V6z"
	Payment  Glyph = "M5 5h14q2 0 2 2v10q0 2-2 2H5q-2 0-2-2V7q0-2 2-2zM3 10h18M7 15h3"
	Alert    Glyph = ring + "M12 7.5v5.5M12 16.4v.2"
	Speech   Glyph = "M6 4h12q3 0 3 3v7q0 3-3 3h-7l-5 4v-4q-3 0-3-3V7q0-3 3-3z"
	Pointer  Glyph = "M5 4l15 6.5l-6.5 3L10.5 20z"
	Eye      Glyph = "M2.5 12c4.5-9 14.5-9 19 0c-4.5 9-14.5 9-19 0zM9.5 12a2.5 2.5 0 0 1 5 0a2.5 2.5 0 0 1-5 0z"
	Code     Glyph = "M8 7l-5 5l5 5M16 7l5 5l-5 5"
	Search   Glyph = "M4 11a7 7 0 0 1 14 0a7 7 0 0 1-14 0zM16 16l4.5 4.5"
	Cloud    Glyph = "M7 19c-5.5 0-6-8-.5-8.5c1-7.5 10.5-7 11 0c5.5 .5 5 8.5-.5 8.5z"
	Download Glyph = "M12 4v11M7.5 11l4.5 4.5l4.5-4.5M5 20h14"
	Previous Glyph = "M14.5 6l-6 6l6 6"
	Next     Glyph = "M9.5 6l6 6l-6 6"
)

// Icon draws a glyph.
func Icon(glyph Glyph, tone Color, size float32) Object {
	ink := nrgba(tone)
	drawing := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="%s" fill="none" `+
		`stroke="#%02x%02x%02x" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>`, glyph, ink.R, ink.G, ink.B)
	// Fyne caches a drawing by its name, so the name must tell glyphs and colours apart.
	return Picture(fyne.NewStaticResource(fmt.Sprint(glyph, ink, ".svg"), []byte(drawing)), size)
}

// Picture shows a square image.
func Picture(image fyne.Resource, size float32) Object {
	picture := canvas.NewImageFromResource(image)
	picture.FillMode = canvas.ImageFillContain
	picture.SetMinSize(fyne.NewSquareSize(size))
	return picture
}
