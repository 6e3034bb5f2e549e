package page

import (
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// dragMoves is how many moves lead to each point of a drag with few. Libraries need several to follow.
const dragMoves = 5

func (r *run) drag(ctx context.Context) error {
	r.p.keepPainting()
	path, err := r.dragPath(ctx)
	if err != nil {
		return err
	}
	source := r.locate
	if targets(r.step) == 0 {
		start := path[0]
		source, path = func(ctx context.Context) (element, error) { return r.p.findAt(ctx, start) }, path[1:]
	}
	var destination element
	if r.step.To != "" {
		if destination, err = r.dropTarget(ctx); err != nil {
			return err
		}
	}
	// Left alone, Chrome would hand a native drag to the operating system and its real pointer.
	r.p.update(func(*attachment) { r.effects.drag = gjson.Result{} })
	r.p.post("", "Input.setInterceptDrags", object{"enabled": true})
	defer r.p.post("", "Input.setInterceptDrags", object{"enabled": false})
	if err := r.pressOn(ctx, source); err != nil {
		return err
	}
	d := &dragging{run: r}
	if destination.ref != 0 {
		// The drag begins before the page is scrolled to where it ends.
		if err := d.through(ctx, point{r.mouse.at.X + 6, r.mouse.at.Y + 6}); err != nil {
			return d.cancel(err)
		}
		end, err := r.pointOf(ctx, func(context.Context) (element, error) { return destination, nil })
		if err != nil {
			return d.cancel(err)
		}
		path = []point{end}
	}
	if err := d.through(ctx, path...); err != nil {
		return d.cancel(err)
	}
	return d.drop(ctx)
}

// dropTarget takes a name too, since a place to drop on often has nothing that would earn it a ref.
func (r *run) dropTarget(ctx context.Context) (element, error) {
	if isRef(r.step.To) {
		return r.p.findRef(ctx, r.step.To)
	}
	return r.p.findName(ctx, r.step.To, r.step.Do)
}

func (r *run) dragPath(ctx context.Context) (path []point, err error) {
	for i := 0; i < len(r.step.Path); i += 2 {
		at, err := r.p.observedPoint(ctx, r.observation, r.step.Path[i], r.step.Path[i+1])
		if err != nil {
			return nil, err
		}
		path = append(path, at)
	}
	return path, nil
}

// dragging is a drag under way. It is made of mouse events until the page begins a native one.
type dragging struct {
	*run
	// data is what a native drag carries.
	data json.RawMessage
}

func (d *dragging) through(ctx context.Context, path ...point) error {
	moves := max(1, dragMoves/len(path))
	return d.unguarded(ctx, func() error {
		for _, to := range path {
			from := d.mouse.at
			for i := 1; i <= moves; i++ {
				part := float64(i) / float64(moves)
				if err := d.move(ctx, point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (d *dragging) move(ctx context.Context, to point) error {
	if d.data != nil {
		d.mouse.at = to
		return d.dispatch(ctx, d.event("dragOver"))
	}
	if err := d.dispatch(ctx, d.moveTo(to)); err != nil {
		return err
	}
	if data := inspectState(d.p, func(*attachment) string { return d.effects.drag.Raw }); data != "" {
		d.data = json.RawMessage(data)
		return d.dispatch(ctx, d.event("dragEnter"))
	}
	return nil
}

func (d *dragging) event(kind string) browser.Command {
	return browser.Command{Method: "Input.dispatchDragEvent", Params: object{
		"type": kind, "x": d.mouse.at.X, "y": d.mouse.at.Y, "data": d.data, "modifiers": d.keyboard.modifiers(),
	}}
}

func (d *dragging) drop(ctx context.Context) error {
	source := d.frame
	err := d.unguarded(ctx, func() error {
		if err := d.move(ctx, d.mouse.at); err != nil {
			return err
		}
		if d.data == nil {
			return d.dispatch(ctx, d.buttonUp(d.button(), 1))
		}
		d.mouse.held = nil
		return d.dispatch(ctx, d.event("dragOver"), d.event("drop"))
	})
	d.calm = false
	if err != nil || d.data == nil {
		return err
	}
	var refused bool
	if d.p.call(ctx, source, &refused, "wasDropRefused") == nil && refused {
		return model.Fail(model.NotApplied, "It was dragged, but nothing there accepts the drop. Drag it onto something else.")
	}
	return nil
}

func (d *dragging) cancel(err error) error {
	if d.data != nil {
		d.mouse.held = nil
		d.p.tab.Start(d.event("dragCancel"))
	}
	return err
}
