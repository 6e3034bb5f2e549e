package page

import (
	"context"

	"tabwarden/broker/browser"
)

func (r *run) scroll(ctx context.Context) error {
	r.p.keepPainting()
	dx, dy := r.step.DX, r.step.DY
	locate := r.locate
	if targets(r.step) == 0 {
		locate = func(context.Context) (element, error) { return element{frame: topFrame}, nil }
	}
	return r.withTarget(ctx, locate, "aimScroll", object{"dx": dx, "dy": dy}, func(a aim) error {
		switch a.Kind {
		case "reveal":
			return r.apply(ctx, a, nil, "scrollToElement", a.element.ref)
		case "wheel":
			return r.turnWheel(ctx, a)
		}
		var report string
		if err := r.apply(ctx, a, &report, "scrollByAmount", a.element.ref, dx, dy); err != nil {
			return err
		}
		r.note("%s", report)
		return nil
	})
}

// turnWheel is for what has no scroll bar, such as a map, or a frame that fills the page.
func (r *run) turnWheel(ctx context.Context, a aim) error {
	at, err := r.p.toTop(ctx, a.element.frame, *a.Point)
	if err != nil {
		return err
	}
	r.frame = a.element.frame
	r.note("nothing here has a scroll bar, so the wheel was turned over it")
	return r.unguarded(ctx, func() error {
		return r.dispatch(ctx, r.moveTo(at), browser.Command{Method: "Input.dispatchMouseEvent", Params: object{
			"type": "mouseWheel", "x": at.X, "y": at.Y, "deltaX": r.step.DX, "deltaY": r.step.DY, "modifiers": r.keyboard.modifiers(),
		}})
	})
}
