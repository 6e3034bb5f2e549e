package page

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"strings"
)

// cropped cuts an area out of a picture of the viewport. To clip it itself, Chrome would move the
// view, and might then photograph another site's frame before that has been drawn in its new place.
func (s *shot) cropped(ctx context.Context, subject, viewport area) (string, error) {
	data, err := s.p.imageOf(ctx, s.p.post("", "Page.captureScreenshot", object{"format": "png", "optimizeForSpeed": true}))
	if err != nil {
		return "", err
	}
	whole, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	if err != nil {
		return "", err
	}
	pixels := func(length float64) int {
		return int(math.Round(length * float64(whole.Bounds().Dx()) / viewport.Width))
	}
	part := image.NewRGBA(image.Rect(0, 0, max(pixels(subject.Width), 1), max(pixels(subject.Height), 1)))
	draw.Draw(part, part.Bounds(), whole, image.Pt(pixels(subject.X-viewport.X), pixels(subject.Y-viewport.Y)), draw.Src)
	var encoded bytes.Buffer
	if s.args.Format == "png" {
		err = png.Encode(&encoded, part)
	} else {
		err = jpeg.Encode(&encoded, part, &jpeg.Options{Quality: jpegQuality})
	}
	return base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}
