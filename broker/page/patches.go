package page

import (
	"bytes"
	"context"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"strings"

	"golang.org/x/image/draw"

	"tabwarden/broker/model"
)

// patch is a part of a child frame that fits into the viewport.
type patch struct {
	Key  int  `json:"key"`
	Area area `json:"area"`
}

// framePatches photographs other origins' frames in an area one by one, since Chrome leaves them blank
// in a picture that reaches beyond the viewport. The result is clear elsewhere, and nil without frames.
func (s *shot) framePatches(ctx context.Context, subject area, seen layout) (_ *image.RGBA, err error) {
	var patches []patch
	if err := s.p.call(ctx, topFrame, &patches, "framePatches", subject); err != nil || len(patches) == 0 {
		return nil, err
	}
	if s.args.Format == "webp" {
		return nil, model.Fail(model.Unsupported, "This picture must be pieced together from other sites' frames, which is not possible in WebP. Ask for jpeg or png.")
	}
	defer func() {
		if back := s.p.call(context.WithoutCancel(ctx), topFrame, nil, "jumpTo", seen.Scroll); err == nil {
			err = back
		}
	}()
	scale := min(float64(s.args.LongEdge)/max(subject.Width, subject.Height), seen.Density*seen.Scale)
	layer := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(subject.Width*scale)), int(math.Ceil(subject.Height*scale))))
	for _, each := range patches {
		view, viewport, err := s.viewOf(ctx, each)
		if err != nil {
			return nil, err
		}
		if view != nil {
			draw.BiLinear.Scale(layer, each.Area.pixelsIn(subject, layer), view, each.Area.pixelsIn(viewport, view), draw.Src, nil)
		}
	}
	return layer, nil
}

// viewOf scrolls to a patch and photographs the viewport. There is no picture if the frame has moved away.
func (s *shot) viewOf(ctx context.Context, part patch) (image.Image, area, error) {
	p := s.p
	var viewport *area
	if err := p.call(ctx, topFrame, &viewport, "showPatch", part); err != nil || viewport == nil {
		return nil, area{}, err
	}
	err := p.descend(ctx, topFrame, func(f *frame) (keys []int, err error) {
		if f == topFrame {
			return []int{part.Key}, nil
		}
		if err = p.awaitFramePainted(ctx, f, frameTimeout); err == nil {
			err = p.call(ctx, f, &keys, "framesInView")
		}
		return keys, err
	})
	// A frame that Chrome does not draw is blank for the person too.
	if err != nil && !model.HasCode(err, model.NotVisible) {
		return nil, area{}, err
	}
	// Scrolling may have moved or loaded a secret.
	if err := s.lay(ctx, topFrame, InViewport); err != nil {
		return nil, area{}, err
	}
	view, err := s.decoded(ctx, object{})
	return view, *viewport, err
}

// pixelsIn is where an area lies in a picture of a larger one.
func (a area) pixelsIn(whole area, picture image.Image) image.Rectangle {
	size := picture.Bounds().Size()
	at := func(x, y float64) image.Point {
		return image.Pt(int(math.Round((x-whole.X)*float64(size.X)/whole.Width)), int(math.Round((y-whole.Y)*float64(size.Y)/whole.Height)))
	}
	return image.Rectangle{at(a.X, a.Y), at(a.X+a.Width, a.Y+a.Height)}
}

func (s *shot) decoded(ctx context.Context, params object) (image.Image, error) {
	params["format"], params["optimizeForSpeed"] = "png", true
	data, err := s.p.imageOf(ctx, s.p.post("", "Page.captureScreenshot", params))
	if err != nil {
		return nil, err
	}
	return png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
}

// captureUnder takes a picture and lays the patches, if any, over it.
func (s *shot) captureUnder(ctx context.Context, patches *image.RGBA, params object) (string, error) {
	if patches == nil {
		return s.p.imageOf(ctx, s.p.post("", "Page.captureScreenshot", params))
	}
	page, err := s.decoded(ctx, object{"clip": params["clip"], "captureBeyondViewport": true})
	if err != nil {
		return "", err
	}
	whole := image.NewRGBA(page.Bounds())
	draw.Draw(whole, whole.Bounds(), page, image.Point{}, draw.Src)
	draw.BiLinear.Scale(whole, whole.Bounds(), patches, patches.Bounds(), draw.Over, nil)
	var encoded bytes.Buffer
	if s.args.Format == "png" {
		err = png.Encode(&encoded, whole)
	} else {
		err = jpeg.Encode(&encoded, whole, &jpeg.Options{Quality: jpegQuality})
	}
	return base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}
