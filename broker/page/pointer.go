package page

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// mouse makes mouse events, and knows where the pointer is and which buttons are down.
type mouse struct {
	at   point
	held []string
	// placed is set once a step has put the pointer somewhere.
	placed bool
}

var buttonBits = map[string]int{"left": 1, "right": 2, "middle": 4}

func (r *run) mouseEvent(kind, button string, clicks int) browser.Command {
	buttons := 0
	for _, held := range r.mouse.held {
		buttons |= buttonBits[held]
	}
	return browser.Command{Method: "Input.dispatchMouseEvent", Params: object{
		"type": kind, "x": r.mouse.at.X, "y": r.mouse.at.Y, "button": button, "buttons": buttons, "clickCount": clicks,
		"modifiers": r.keyboard.modifiers(), "force": 0.5 * float64(min(buttons, 1)),
	}}
}

func (r *run) moveTo(at point) browser.Command {
	r.mouse.at, r.mouse.placed = at, true
	return r.mouseEvent("mouseMoved", append(slices.Clone(r.mouse.held), "none")[0], 0)
}

func (r *run) buttonDown(button string, clicks int) browser.Command {
	r.mouse.held = append(r.mouse.held, button)
	return r.mouseEvent("mousePressed", button, clicks)
}

func (r *run) buttonUp(button string, clicks int) browser.Command {
	r.mouse.held = slices.DeleteFunc(r.mouse.held, func(held string) bool { return held == button })
	return r.mouseEvent("mouseReleased", button, clicks)
}

func (r *run) button() string { return cmp.Or(r.step.Button, "left") }

// pointAt carries an aim's point up to the top viewport, checking each frame on the way, and sends
// the events there.
func (r *run) pointAt(ctx context.Context, a aim, events func(at point) []browser.Command) (verdict, error) {
	at := *a.Point
	for f := a.element.frame; f.parent != nil; f = f.parent {
		if err := r.p.call(ctx, f.parent, &at, "liftPoint", f.key, at, object{"id": a.id}); err != nil {
			return verdict{}, err
		}
	}
	return r.deliver(ctx, a, &at, func() error { return r.dispatch(ctx, events(at)...) })
}

func (r *run) click(ctx context.Context) error {
	if r.step.SaveAs != "" {
		return r.clickToDownload(ctx)
	}
	err := r.clickAt(ctx, r.locate)
	if inspectState(r.p, func(*attachment) bool { return r.effects.takeChooser() != nil }) {
		r.note("this opens a file chooser; use an upload step on it")
	}
	return err
}

// clickOn clicks an element that the method has aimed at, unless the method finds no need to.
// It returns the aim's kind.
func (r *run) clickOn(ctx context.Context, locate locator, method string, intent object) (kind string, err error) {
	clicks := max(r.step.Count, 1)
	full := object{"gesture": "click", "button": r.button(), "count": clicks}
	maps.Copy(full, intent)
	modifiers, _ := modifierKeys(r.step.Modifiers)
	err = r.withTarget(ctx, locate, method, full, func(a aim) error {
		if kind = a.Kind; kind == "unchanged" {
			return nil
		}
		v, err := r.pointAt(ctx, a, func(at point) []browser.Command {
			events := append(r.keyboard.down(modifiers...), r.moveTo(at))
			for n := 1; n <= clicks; n++ {
				events = append(events, r.buttonDown(r.button(), n), r.buttonUp(r.button(), n))
			}
			return append(events, r.keyboard.up(modifiers...)...)
		})
		if v.State == failed {
			return notApplied(v)
		}
		if err == nil && v.Note != "" && r.step.Do == "click" {
			r.note("%s", v.Note)
		}
		return err
	})
	return kind, err
}

// clickAt clicks an element, as part of a step.
func (r *run) clickAt(ctx context.Context, locate locator) error {
	_, err := r.clickOn(ctx, locate, "aimPointer", nil)
	return err
}

func (r *run) hover(ctx context.Context) error {
	r.p.keepPainting()
	return r.withTarget(ctx, r.locate, "aimPointer", object{"gesture": "hover"}, func(a aim) error {
		_, err := r.pointAt(ctx, a, func(at point) []browser.Command { return []browser.Command{r.moveTo(at)} })
		// Menus that open on hover often do so by style alone.
		r.calm = false
		return err
	})
}

// pressOn puts a button down on an element.
func (r *run) pressOn(ctx context.Context, locate locator) error {
	return r.withTarget(ctx, locate, "aimPointer", object{"gesture": "press"}, func(a aim) error {
		_, err := r.pointAt(ctx, a, func(at point) []browser.Command {
			return []browser.Command{r.moveTo(at), r.buttonDown(r.button(), 1)}
		})
		if err != nil && slices.Contains(r.mouse.held, r.button()) {
			r.p.tab.Start(r.buttonUp(r.button(), 1))
		}
		return err
	})
}

func (r *run) down(ctx context.Context) error {
	if r.step.Key != "" {
		keys := mustChord(r.step.Key)
		return r.sendKeys(ctx, keys, func() []browser.Command { return r.keyboard.down(keys...) })
	}
	if targets(r.step) > 0 {
		return r.pressOn(ctx, r.locate)
	}
	if !r.mouse.placed {
		return model.Fail(model.InvalidArgument, "The pointer is nowhere yet. Give this step a target, or hover first in the same call.")
	}
	return r.pressOn(ctx, func(ctx context.Context) (element, error) { return r.p.findAt(ctx, r.mouse.at) })
}

func (r *run) up(ctx context.Context) error {
	if r.step.Key != "" {
		keys := mustChord(r.step.Key)
		if !slices.Contains(r.keyboard.held, keys[len(keys)-1]) {
			return errNotHeld
		}
		return r.unguarded(ctx, func() error { return r.dispatch(ctx, r.keyboard.up(keys...)...) })
	}
	if !slices.Contains(r.mouse.held, r.button()) {
		return errNotHeld
	}
	to := r.mouse.at
	if targets(r.step) > 0 {
		var err error
		if to, err = r.pointOf(ctx, r.locate); err != nil {
			return err
		}
	}
	return r.unguarded(ctx, func() error { return r.dispatch(ctx, r.moveTo(to), r.buttonUp(r.button(), 1)) })
}

var errNotHeld = model.Fail(model.InvalidArgument, "That is not held: all is released when a call ends. Put down and up in one call.")

// pointOf returns a point on an element, in the top viewport.
func (r *run) pointOf(ctx context.Context, locate locator) (at point, err error) {
	err = r.retry(ctx, r.timeout(), func(attempt int) error {
		a, err := r.aimAt(ctx, locate, attempt, "aimOnly", nil)
		if err == nil {
			at, err = r.p.toTop(ctx, a.element.frame, *a.Point)
		}
		return err
	})
	return at, err
}

// unguarded sends input that has no target of its own, such as the release of what is held.
func (r *run) unguarded(ctx context.Context, send func() error) error {
	if !r.begun {
		if _, err := r.approve(ctx, Target{}); err != nil {
			return err
		}
	}
	a := aim{element: element{frame: r.frame}, id: r.newTry(arrived)}
	if err := r.p.call(ctx, r.frame, nil, "armOpen", a.id); err != nil {
		return err
	}
	_, err := r.deliver(ctx, a, nil, send)
	return err
}

// releaseAll lets go of what the steps left held, even if the call was cancelled.
func (r *run) releaseAll(ctx context.Context) {
	events := r.keyboard.up(r.keyboard.held...)
	for _, button := range slices.Clone(r.mouse.held) {
		events = append(events, r.buttonUp(button, 1))
	}
	if len(events) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	doubt := r.doubt
	_ = r.dispatch(ctx, events...) // A tab that cannot be reached holds nothing.
	r.doubt, r.calm = doubt, false
}
