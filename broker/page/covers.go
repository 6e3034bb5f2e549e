package page

import (
	"context"
	"errors"
	"fmt"

	"tabwarden/broker/model"
)

// Medium is what a capture shows of a page.
type Medium string

// The media.
const (
	inViewport     Medium = "viewport"
	beyondViewport Medium = "page"
	// InMotion is the viewport of a page that is being scrolled or worked in.
	InMotion Medium = "motion"
	InPrint  Medium = "print"
)

// covers hide a page's secrets for one capture.
type covers struct {
	p *Page
	// hidden describes what has been covered, and mayHaveCovered is set if the page needs putting back.
	hidden         string
	mayHaveCovered bool
}

var errSecretsChanged = fmt.Errorf("the secrets changed: %w", errDocumentGone)

// WithoutSecrets runs a capture while the page's secrets are hidden. It runs it again if they changed
// meanwhile: a step may be at work in the page, and a print loads lazy frames.
func (p *Page) WithoutSecrets(ctx context.Context, medium Medium, capture func() error) error {
	p.camera.Lock()
	defer p.camera.Unlock()
	err := p.acrossDocuments(ctx, func() error {
		p.keepPainting()
		before, after := covers{p: p}, covers{p: p}
		defer before.lift()
		defer after.lift()
		if err := before.lay(ctx, topFrame, medium); err != nil {
			return err
		}
		if err := capture(); err != nil {
			return err
		}
		if err := after.lay(ctx, topFrame, medium); err != nil || after.hidden == before.hidden {
			return err
		}
		return errSecretsChanged
	})
	if errors.Is(err, errSecretsChanged) {
		return model.Fail(model.NotStable, "The page's secrets or frames keep changing, so they cannot be hidden. Try again when it is at rest.")
	}
	return p.explain(ctx, err)
}

// lay hides the secrets of a frame and of those in it.
func (c *covers) lay(ctx context.Context, f *frame, medium Medium) error {
	var here struct {
		Hidden    string
		Unpainted bool
		Frames    []int
	}
	coverSecrets, coverFrame := "coverSecrets", "coverFrame"
	if medium == InPrint {
		coverSecrets, coverFrame = "coverSecretsInPrint", "coverFrameInPrint"
	}
	err := c.p.call(ctx, f, &here, coverSecrets, medium)
	// A call that failed may have covered something all the same.
	c.mayHaveCovered = c.mayHaveCovered || here.Hidden != "" || err != nil
	c.hidden += here.Hidden
	if err != nil {
		return err
	}
	// A picture waits for the top frame, but takes another process's frame as it was last painted.
	if here.Unpainted && f != topFrame {
		return errUnresponsive
	}
	if medium == beyondViewport {
		medium = inViewport
	}
	for _, key := range here.Frames {
		child, err := c.p.child(ctx, f, key)
		if err == nil {
			err = c.lay(ctx, child, medium)
		}
		switch {
		case model.HasCode(err, model.SiteBlocked) || errors.Is(err, errUnresponsive):
			// What may not be read may not be seen, and a frame that does not answer may hold anything.
			c.hidden, c.mayHaveCovered = fmt.Sprint(c.hidden, "frame", key), true
			err = c.p.call(ctx, f, nil, coverFrame, key)
		case err != nil && unreadable(err) != "":
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *covers) lift() {
	if c.mayHaveCovered {
		c.p.tellEveryFrame("uncoverSecrets")
	}
}
