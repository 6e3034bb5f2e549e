package page

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

const (
	defaultLongEdge, maxLongEdge = 1280, 2000
	// maxImageLength bounds an image in base64, which is about 1 MB of it.
	maxImageLength = 1_400_000
	jpegQuality    = 70
	// maxPageLength is how much of a page one picture shows, in CSS pixels.
	maxPageLength = 32_000
	// maxMagnification is how many pixels a crop may have for each of the screen's.
	maxMagnification = 4
)

var formatsByExtension = map[string]string{".png": "png", ".webp": "webp", ".jpg": "jpeg", ".jpeg": "jpeg"}

// shot is one call of Screenshot.
type shot struct {
	covers
	args model.ScreenshotArgs
	// id names its observation.
	id    string
	notes []string
	// patches go over a picture that reaches beyond the viewport.
	patches []patch
}

// Screenshot photographs the viewport, an element, the whole page or a part of an earlier picture.
func (p *Page) Screenshot(ctx context.Context, args model.ScreenshotArgs) (Result, error) {
	if err := checkScreenshot(&args); err != nil {
		return p.result(""), err
	}
	defer p.atWork()()
	// Chrome scales a picture by changing the tab's view for a moment, and labels are in the page.
	p.camera.Lock()
	defer p.camera.Unlock()
	hadOverlay, restore := p.hideOverlay()
	defer restore()
	if args.Labels {
		defer p.tellEveryFrame("eraseLabels")
	}
	s := &shot{covers: covers{p: p}, args: args, id: p.host.NewObservation()}
	defer s.lift()
	var data string
	result, err := p.look(ctx, func() (_ string, err error) {
		s.notes, s.patches = nil, nil
		data, err = s.take(ctx, hadOverlay)
		if s.hidden != "" {
			s.notes = append(s.notes, "grey boxes hide secrets, or frames that cannot be read")
		}
		if err == nil && args.SaveAs != "" {
			err = s.save(data)
		}
		return "", err
	})
	if err == nil {
		result.Body = strings.Join(append([]string{"observation " + s.id}, s.notes...), "\n")
		result.Image = &model.Image{MIME: "image/" + args.Format, Base64: data}
	}
	return result, err
}

// checkScreenshot also fills in the defaults.
func checkScreenshot(args *model.ScreenshotArgs) error {
	named := formatsByExtension[strings.ToLower(filepath.Ext(args.SaveAs))]
	args.Format = cmp.Or(args.Format, named, "jpeg")
	args.LongEdge = min(cmp.Or(args.LongEdge, defaultLongEdge), maxLongEdge)
	r := args.Region
	switch {
	case named != "" && named != args.Format:
		return model.Fail(model.InvalidArgument, "%s is no name for a %s image. Leave out format, or change the name.", Quote(args.SaveAs), args.Format)
	case (args.Ref != "" && (args.FullPage || r != nil)) || (args.FullPage && r != nil):
		return model.Fail(model.InvalidArgument, "Of ref, full_page and region, more than one is given. Give one.")
	case r != nil && (len(r) != 4 || min(r[0], r[1]) < 0 || min(r[2], r[3]) <= 0 || max(r[0]+r[2], r[1]+r[3]) > 1000):
		return model.Fail(model.InvalidArgument, "The region is not within the picture. Give [x, y, width, height], where the picture is 1000 by 1000.")
	case r != nil && args.Observation == "":
		return model.Fail(model.InvalidArgument, "A region is a part of an earlier screenshot. Name that in observation, such as o7.")
	}
	return nil
}

// take returns the image in base64.
func (s *shot) take(ctx context.Context, hadOverlay bool) (string, error) {
	p := s.p
	p.keepPainting()
	if err := cmp.Or(p.blocked(), p.stopAtChallenge(ctx)); err != nil {
		return "", err
	}
	subject, err := s.subject(ctx)
	if err == nil && s.args.Labels {
		err = p.eachFrame(ctx, func(f *frame) error {
			return p.callNumbering(ctx, f, nil, "drawLabels", subject != nil && f == topFrame)
		})
	}
	if err == nil && subject != nil {
		err = s.takePatches(ctx, *subject)
	}
	if err != nil {
		return "", err
	}
	// If the viewport needed no scaling last time, the picture is asked for before the page is.
	var early browser.Pending
	if subject == nil && !hadOverlay && p.viewportPixels <= float64(s.args.LongEdge) {
		early = p.post("", "Page.captureScreenshot", s.encoding())
	}
	metrics := p.post("", "Page.getLayoutMetrics", nil)
	seen, err := p.observe(ctx, s.id, subject, early != nil)
	if err != nil {
		return "", err
	}
	medium := inViewport
	if subject != nil {
		medium = beyondViewport
	}
	if err := s.lay(ctx, topFrame, medium); err != nil {
		return "", err
	}
	p.viewportPixels = seen.pixels(seen.Viewport)
	unscaled := subject == nil && p.viewportPixels <= float64(s.args.LongEdge)
	if early != nil && (s.hidden != "" || !unscaled) {
		if _, err := p.imageOf(ctx, early); err != nil {
			return "", err
		}
		early = nil
	}
	if unscaled {
		if early == nil {
			early = p.post("", "Page.captureScreenshot", s.encoding())
		}
		if data, err := p.imageOf(ctx, early); err != nil || len(data) <= maxImageLength {
			return data, err
		}
	}
	raw, err := p.await(ctx, metrics)
	if err != nil {
		return "", err
	}
	return s.scaled(ctx, *cmp.Or(subject, &seen.Viewport), seen, cmp.Or(gjson.GetBytes(raw, "cssVisualViewport.zoom").Num, 1))
}

// subject is the area to photograph, or nil for the viewport.
func (s *shot) subject(ctx context.Context) (subject *area, err error) {
	switch r := s.args.Region; {
	case r != nil:
		err = s.p.call(ctx, topFrame, &subject, "observedArea", s.args.Observation, area{r[0], r[1], r[2], r[3]})
	case s.args.Ref != "":
		subject, err = s.p.areaOf(ctx, s.args.Ref)
	case s.args.FullPage:
		var seen layout
		err = s.p.call(ctx, topFrame, &seen, "observeLayout")
		subject = &seen.Page
	}
	if err != nil || subject == nil {
		return nil, err
	}
	if subject.Height > maxPageLength {
		s.notes = append(s.notes, fmt.Sprintf("only the top %d of %.0f pixels are shown", maxPageLength, subject.Height))
	}
	// Chrome cuts at whole pixels.
	x, y := math.Round(subject.X), math.Round(subject.Y)
	whole := func(length float64) float64 { return min(max(math.Round(length), 1), maxPageLength) }
	return &area{x, y, whole(subject.X + subject.Width - x), whole(subject.Y + subject.Height - y)}, nil
}

// scaled has Chrome draw an area within the caps on pixels and bytes.
func (s *shot) scaled(ctx context.Context, subject area, seen layout, zoom float64) (string, error) {
	limit := 1.0
	if s.args.Region != nil {
		limit = maxMagnification
	}
	// A clip is in pixels that page zoom has been applied to, and the display's scale has not. It counts
	// from the page's left edge, which a right-to-left page has below zero.
	clip := object{"x": (subject.X - seen.Page.X) * zoom, "y": subject.Y * zoom, "width": subject.Width * zoom, "height": subject.Height * zoom}
	params := s.encoding()
	params["clip"] = clip
	if !seen.Viewport.holds(subject) {
		params["captureBeyondViewport"], s.mayHaveCovered = true, true
		if err := s.p.call(ctx, topFrame, nil, "holdWidth"); err != nil {
			return "", err
		}
	}
	natural := max(subject.Width, subject.Height) * seen.Density
	for scale := min(float64(s.args.LongEdge)/natural, limit*seen.Scale); ; {
		// A side under one pixel would make Chrome wait for ever.
		clip["width"], clip["height"] = max(subject.Width*zoom, math.Ceil(1/scale)), max(subject.Height*zoom, math.Ceil(1/scale))
		clip["scale"] = scale
		data, err := s.capturePatched(ctx, subject, params)
		if err != nil || len(data) <= maxImageLength {
			return data, err
		}
		scale *= 0.9 * math.Sqrt(maxImageLength/float64(len(data)))
	}
}

func (s *shot) encoding() object {
	if s.args.Format == "png" {
		return object{"format": "png", "optimizeForSpeed": true}
	}
	return object{"format": s.args.Format, "quality": jpegQuality}
}

func (p *Page) imageOf(ctx context.Context, capture browser.Pending) (string, error) {
	// A long page may take longer than the tab goes on painting unasked.
	p.hold(painting, replyTimeout)
	defer p.keepPainting()
	defer p.PaintOften()()
	raw, err := p.awaitCapture(ctx, capture)
	if err != nil && strings.Contains(err.Error(), "Unable to capture") {
		// Chrome says this of a picture that a navigation overtook.
		err = errDocumentGone
	}
	return gjson.GetBytes(raw, "data").Str, err
}

func (s *shot) save(data string) error {
	picture, err := base64.StdEncoding.DecodeString(data)
	if err != nil {
		return err
	}
	name := s.args.SaveAs
	if filepath.Ext(name) == "" {
		name += "." + s.args.Format
	}
	saved, err := s.p.save(name, picture)
	s.notes = append(s.notes, saved)
	return err
}
