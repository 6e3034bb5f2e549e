package page

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/jpeg"
	"strings"

	"golang.org/x/image/draw"
)

const thumbnailWidth = 480

// Thumbnail returns a small JPEG for the person, and takes no observation. It is scaled here, because
// Chrome's scaling would move the page under an agent that is at work in it.
func (p *Page) Thumbnail(ctx context.Context) ([]byte, error) {
	p.camera.Lock()
	defer p.camera.Unlock()
	var data string
	err := p.acrossDocuments(ctx, func() (err error) {
		if err = p.blocked(); err == nil {
			p.keepPainting()
			data, err = p.imageOf(ctx, p.post("", "Page.captureScreenshot", object{"format": "jpeg", "quality": jpegQuality}))
		}
		return err
	})
	if err != nil {
		return nil, p.explain(ctx, err)
	}
	whole, err := jpeg.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	if err != nil {
		return nil, err
	}
	size := whole.Bounds().Size()
	small := image.NewRGBA(image.Rect(0, 0, thumbnailWidth, max(1, size.Y*thumbnailWidth/size.X)))
	draw.BiLinear.Scale(small, small.Bounds(), whole, whole.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, small, nil)
	return encoded.Bytes(), err
}
