package page

import (
	"context"
	"math"
	"time"

	"tabwarden/broker/model"
)

// area is a rectangle in CSS pixels from the document's corner.
type area struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// holds allows a pixel for rounding.
func (a area) holds(b area) bool {
	return b.X >= a.X-1 && b.Y >= a.Y-1 && b.X+b.Width <= a.X+a.Width+1 && b.Y+b.Height <= a.Y+a.Height+1
}

// layout is the script's word on how the page lies.
type layout struct {
	Viewport, Page area
	Scroll         point
	// Density is the screen's pixels for each CSS pixel, and Scale the pinch zoom on top of that.
	Density, Scale float64
	HasFrames      bool
}

// pixels is the long edge of an area as it is on the screen.
func (l layout) pixels(a area) float64 {
	return math.Round(max(a.Width, a.Height) * l.Density * l.Scale)
}

// observe has the page and its frames remember what lies in an area, or else in the viewport.
// Observations live with the document, as refs do.
func (p *Page) observe(ctx context.Context, id string, subject *area, afterPaint bool) (seen layout, err error) {
	if err := p.call(ctx, topFrame, &seen, "observe", id, subject, afterPaint); err != nil || !seen.HasFrames {
		return seen, err
	}
	return seen, p.eachFrame(ctx, func(f *frame) error {
		if f == topFrame {
			return nil
		}
		return p.call(ctx, f, nil, "observe", id, nil, false)
	})
}

// areaOf brings an element into view, and returns where it is in the top document.
func (p *Page) areaOf(ctx context.Context, ref string) (*area, error) {
	found, err := p.findRef(ctx, ref)
	if err != nil {
		return nil, err
	}
	var corners [2]point
	if err := p.call(ctx, found.frame, &corners, "observeElement", found.ref); err != nil {
		return nil, err
	}
	if err := p.awaitFramePainted(ctx, found.frame, replyTimeout); err != nil {
		return nil, err
	}
	for i := range corners {
		if corners[i], err = p.toTop(ctx, found.frame, corners[i]); err != nil {
			return nil, err
		}
	}
	var seen layout
	err = p.call(ctx, topFrame, &seen, "observeLayout")
	from, to := corners[0], corners[1]
	return &area{from.X + seen.Scroll.X, from.Y + seen.Scroll.Y, to.X - from.X, to.Y - from.Y}, err
}

// awaitFramePainted waits for a child frame that has just been scrolled to. Chrome does not paint one
// that is out of view, and would photograph it blank.
func (p *Page) awaitFramePainted(ctx context.Context, f *frame, patience time.Duration) error {
	if f == topFrame {
		return nil
	}
	// The top frame learns of the scroll later, and only then tells the child that it shows.
	for _, each := range []*frame{f, topFrame, f} {
		for deadline := time.Now().Add(patience); ; p.repaint() {
			var painted bool
			if err := p.call(ctx, each, &painted, "nextPaint"); err != nil {
				return err
			}
			if painted {
				break
			}
			if time.Now().After(deadline) {
				return model.Fail(model.NotVisible, "Chrome does not draw the frame that holds this element. Show the tab with browser_tabs, and try again.")
			}
		}
	}
	return nil
}

// spot is a point in a frame's viewport, and the child frame that lies there, if any.
type spot struct {
	Point, InFrame point
	Frame          int
}

// observedPoint turns a point of an observation, 0-1000 across it, into one of the top viewport,
// provided that it still shows what it showed.
func (p *Page) observedPoint(ctx context.Context, observation string, x, y float64) (point, error) {
	if observation == "" {
		return point{}, model.Fail(model.InvalidArgument, "A point is a place in a screenshot. Take one, and name it in observation, such as o7.")
	}
	var top spot
	err := p.call(ctx, topFrame, &top, "observedSpot", observation, point{x, y})
	for f, here := topFrame, top; err == nil && here.Frame != 0; {
		if f, err = p.child(ctx, f, here.Frame); err == nil {
			at := here.InFrame
			here = spot{}
			err = p.call(ctx, f, &here, "observedInFrame", observation, at)
		}
	}
	return top.Point, err
}
