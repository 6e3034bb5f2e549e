package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/draw"

	"tabwarden/broker/model"
)

// patch is a part of a child frame that fits into the viewport.
type patch struct {
	Key int `json:"key"`
	// Part is measured from the frame's corner, and place from the document's.
	Part    area `json:"part"`
	place   area
	picture image.Image
}

// takePatches photographs other origins' frames in an area one by one, since Chrome leaves them blank
// in a picture that reaches beyond the viewport.
func (s *shot) takePatches(ctx context.Context, subject area) error {
	p := s.p
	var patches []patch
	if err := p.call(ctx, topFrame, &patches, "framePatches", subject); err != nil || len(patches) == 0 {
		return err
	}
	if s.args.Format == "webp" {
		return model.Fail(model.Unsupported, "This picture must be pieced together from other sites' frames, which is not possible in WebP. Ask for jpeg or png.")
	}
	var home layout
	if err := p.call(ctx, topFrame, &home, "observeLayout"); err != nil {
		return err
	}
	scale := min(float64(s.args.LongEdge)/max(subject.Width, subject.Height), home.Density*home.Scale)
	var failure error
	for i, each := range patches {
		picture, err := s.photograph(ctx, each, home.Scroll, scale)
		// A frame that has left the page needs no picture.
		if err != nil && !model.HasCode(err, model.StaleRef) {
			failure = err
			break
		}
		patches[i].picture = picture
	}
	if err := cmp.Or(failure, p.call(context.WithoutCancel(ctx), topFrame, nil, "jumpTo", home.Scroll)); err != nil {
		return err
	}
	return s.placePatches(ctx, patches)
}

// placePatches keeps those whose frames are still in the page, at the places that they have now.
func (s *shot) placePatches(ctx context.Context, patches []patch) error {
	const blank = "a frame that cannot be scrolled to may be blank"
	for _, each := range patches {
		switch err := s.p.call(ctx, topFrame, &each.place, "placeOfPatch", each); {
		case model.HasCode(err, model.StaleRef):
		case err != nil:
			return err
		case each.picture != nil:
			s.patches = append(s.patches, each)
		case !slices.Contains(s.notes, blank):
			s.notes = append(s.notes, blank)
		}
	}
	return nil
}

// photograph scrolls to a patch and returns its picture, or nil if it does not come into view.
func (s *shot) photograph(ctx context.Context, part patch, home point, scale float64) (image.Image, error) {
	p := s.p
	p.keepPainting()
	s.mayHaveCovered = true
	defer s.lift()
	var shown *struct{ Place, Viewport area }
	if err := p.call(ctx, topFrame, &shown, "showPatch", part, home); err != nil || shown == nil {
		return nil, err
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
		return nil, err
	}
	if err := s.lay(ctx, topFrame, InMotion); err != nil {
		return nil, err
	}
	view, err := s.decoded(ctx, object{})
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(part.Part.Width*scale)), int(math.Ceil(part.Part.Height*scale))))
	draw.BiLinear.Scale(picture, picture.Rect, view, shown.Place.pixelsIn(shown.Viewport, view), draw.Src, nil)
	return picture, nil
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

// capturePatched takes a picture and lays the patches, if any, over it.
func (s *shot) capturePatched(ctx context.Context, subject area, params object) (string, error) {
	if s.patches == nil {
		return s.p.imageOf(ctx, s.p.post("", "Page.captureScreenshot", params))
	}
	page, err := s.decoded(ctx, object{"clip": params["clip"], "captureBeyondViewport": true})
	if err != nil {
		return "", err
	}
	whole := image.NewRGBA(page.Bounds())
	draw.Draw(whole, whole.Bounds(), page, image.Point{}, draw.Src)
	for _, each := range s.patches {
		draw.BiLinear.Scale(whole, each.place.pixelsIn(subject, whole), each.picture, each.picture.Bounds(), draw.Src, nil)
	}
	var encoded bytes.Buffer
	if s.args.Format == "png" {
		err = png.Encode(&encoded, whole)
	} else {
		err = jpeg.Encode(&encoded, whole, &jpeg.Options{Quality: jpegQuality})
	}
	return base64.StdEncoding.EncodeToString(encoded.Bytes()), err
}
