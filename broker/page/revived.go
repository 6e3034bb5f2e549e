package page

import (
	"context"
	"encoding/json"
	"errors"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// giveSize lends a viewport to a tab that has none, and reports whether it did. Each later document
// needs it again, though it reports the size of the one before.
func (p *Page) giveSize(ctx context.Context, w *world, sizeless bool) bool {
	last := inspectState(p, func(a *attachment) (last browser.Pending) {
		if p.sizedFor == w || (p.sizedFor == nil && !sizeless) {
			return nil
		}
		p.sizedFor = w
		p.post("", "Emulation.setVisibleSize", object{"width": 1280, "height": 720})
		// Chrome zooms it only once it has been hidden and shown, and both of these count as showing.
		p.switchMode(painting, painting.off)
		p.post("", "Emulation.setFocusEmulationEnabled", object{"enabled": false})
		last = p.post("", "Emulation.setFocusEmulationEnabled", object{"enabled": true})
		if a.held[painting] != nil {
			p.switchMode(painting, painting.on)
		}
		return last
	})
	if last == nil {
		return false
	}
	_, err := p.await(ctx, last)
	return err == nil
}

// awaitCapture gives up early on a tab with a lent viewport, which Chrome does not paint.
func (p *Page) awaitCapture(ctx context.Context, capture browser.Pending) (json.RawMessage, error) {
	if inspectState(p, func(*attachment) bool { return p.sizedFor == nil }) {
		return p.await(ctx, capture)
	}
	raw, err := p.awaitFor(ctx, capture, frameTimeout)
	if errors.Is(err, errUnresponsive) {
		err = model.Fail(model.NotVisible, "Chrome discarded this tab, and will not draw it until it is shown. Show it with browser_tabs, or open its address in a new tab.")
	}
	return raw, err
}
