package extra

import (
	"image"
	"image/color"
	"iter"

	"golang.org/x/image/draw"
)

// shrunk returns a rectangle of the same shape that is no wider than width.
func shrunk(r image.Rectangle, width int) image.Rectangle {
	if r.Dx() <= width {
		return r
	}
	return image.Rect(0, 0, width, max(r.Dy()*width/r.Dx(), 1))
}

// fit draws a picture on a canvas, centred and in its own shape, since a viewport can change size.
func fit(picture image.Image, canvas image.Rectangle) *image.RGBA {
	out, from := image.NewRGBA(canvas), picture.Bounds()
	if from == canvas {
		draw.Draw(out, canvas, picture, from.Min, draw.Src)
		return out
	}
	to := shrunk(from, min(canvas.Dx(), (canvas.Dy()+1)*from.Dx()/from.Dy()))
	draw.Draw(out, canvas, image.Black, image.Point{}, draw.Src)
	draw.CatmullRom.Scale(out, to.Add(canvas.Size().Sub(to.Size()).Div(2)), picture, from, draw.Src, nil)
	return out
}

// changedPixels yields the pixels of now that differ from before, which is nil for the first frame.
func changedPixels(before, now *image.RGBA) iter.Seq2[image.Point, rgb] {
	return func(yield func(image.Point, rgb) bool) {
		for y := range now.Rect.Dy() {
			for x := range now.Rect.Dx() {
				i := y*now.Stride + 4*x
				if pixel := rgb(now.Pix[i:]); (before == nil || pixel != rgb(before.Pix[i:])) && !yield(image.Pt(x, y), pixel) {
					return
				}
			}
		}
	}
}

// difference returns a GIF frame of what has changed, or nil if nothing has. The rest is transparent,
// so the file stays small and a whole palette serves the change.
func difference(before, now *image.RGBA) *image.Paletted {
	var area image.Rectangle
	counts := map[rgb]int{}
	for point, pixel := range changedPixels(before, now) {
		area = area.Union(image.Rectangle{point, point.Add(image.Pt(1, 1))})
		counts[pixel]++
	}
	if area.Empty() {
		return nil
	}
	frame := image.NewPaletted(area, color.Palette{color.Transparent})
	index := make(map[rgb]uint8, len(counts))
	for _, cluster := range quantize(counts, 255) {
		for _, member := range cluster.shades {
			index[member.rgb] = uint8(len(frame.Palette))
		}
		frame.Palette = append(frame.Palette, cluster.color)
	}
	for point, pixel := range changedPixels(before, now) {
		frame.SetColorIndex(point.X, point.Y, index[pixel])
	}
	return frame
}
