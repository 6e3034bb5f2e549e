package page

import (
	"context"

	"tabwarden/broker/model"
)

// Screenshot photographs the page.
func (p *Page) Screenshot(ctx context.Context, _ model.ScreenshotArgs) (Result, error) {
	var image *model.Image
	result, err := p.look(ctx, func() (string, error) {
		p.keepPainting()
		shot, err := p.send(ctx, "", "Page.captureScreenshot", object{"format": "jpeg"})
		image = &model.Image{MIME: "image/jpeg", Base64: shot.Get("data").Str}
		return "observation " + p.host.NewObservation(), err
	})
	if err == nil {
		result.Image = image
	}
	return result, err
}

// Thumbnail returns a small JPEG, and takes no observation.
func (p *Page) Thumbnail(context.Context) ([]byte, error) { return nil, unsupported() }

// observedPoint turns a point of an observation, 0-1000 across it, into one of the top viewport.
func (p *Page) observedPoint(context.Context, string, float64, float64) (point, error) {
	return point{}, unsupported()
}

func unsupported() error { return model.Fail(model.Unsupported, "This is not built yet.") }
