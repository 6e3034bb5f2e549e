package page

import (
	"context"

	"tabwarden/broker/model"
)

// Screenshot photographs the page.
func (p *Page) Screenshot(context.Context, model.ScreenshotArgs) (Result, error) {
	return Result{}, unsupported()
}

// Thumbnail returns a small JPEG, and takes no observation.
func (p *Page) Thumbnail(context.Context) ([]byte, error) { return nil, unsupported() }
