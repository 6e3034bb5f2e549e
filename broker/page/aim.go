package page

import (
	"context"
	"errors"
	"maps"
	"time"

	"tabwarden/broker/model"
)

// aim is the script's word that an element is ready for input.
type aim struct {
	// Kind says what sort of element it is, where the step depends on that.
	Kind string
	// Label is the element in words.
	Label      string
	Point      *point
	Activates  Target
	Searchable bool
	// Concludes is set if the script knows the input's last event, and so sends its verdict unasked.
	Concludes bool

	element element
	// id names this try at input.
	id int
}

// approval is what the person saw when they were asked about a step.
type approval struct {
	document document
	ref      int
	target   Target
}

// locator finds a step's element. It is asked again for each try.
type locator func(ctx context.Context) (element, error)

// defaultTimeout is how long a step waits for its target.
const defaultTimeout = 3 * time.Second

func timeoutOf(step model.Step, usual time.Duration) time.Duration {
	if step.TimeoutMS != nil {
		return time.Duration(*step.TimeoutMS) * time.Millisecond
	}
	return usual
}

func (r *run) timeout() time.Duration { return timeoutOf(r.step, defaultTimeout) }

// locate finds the element that the step names, or else the focused one.
func (r *run) locate(ctx context.Context) (element, error) {
	switch step := r.step; {
	case step.Ref != "":
		// Most refs are the top frame's, and aiming says so if this one is not.
		ref, err := parseRef(step.Ref)
		return element{frame: topFrame, ref: ref}, err
	case step.Name != "":
		return r.p.findName(ctx, step.Name, step.Do)
	case step.Selector != "":
		return r.p.findSelector(ctx, step.Selector)
	case step.X != nil:
		at, err := r.p.observedPoint(ctx, r.observation, *step.X, *step.Y)
		if err != nil {
			return element{}, err
		}
		return r.p.findAt(ctx, at)
	}
	return r.p.findFocus(ctx)
}

// retry tries until the step's time is up, for as long as waiting may help.
func (r *run) retry(ctx context.Context, limit time.Duration, try func(attempt int) error) error {
	deadline := time.Now().Add(limit)
	for attempt := 0; ; attempt++ {
		err := try(attempt)
		refused, isRefusal := errors.AsType[*refusal](err)
		switch {
		case err == nil || r.doubt:
			return err
		case isDocumentGone(err):
		case !isRefusal || refused.Final || (refused.Code == model.StaleRef && r.step.Ref != ""):
			return err
		}
		// Even with no time to wait, scrolling gets its few tries.
		if time.Now().After(deadline) && attempt >= 3 {
			return err
		}
		r.p.keepPainting()
		pause(ctx, attempt)
		if err := r.proceed(ctx); err != nil {
			return err
		}
	}
}

// newTry names a try at input, whose verdict starts in this state.
func (r *run) newTry(state string) (id int) {
	r.p.update(func(*attachment) {
		r.p.lastInput++
		id = r.p.lastInput
		r.effects.verdict = verdict{ID: id, State: state}
	})
	return id
}

// aimAt has the script get an element ready for input, with the method that suits the step.
func (r *run) aimAt(ctx context.Context, locate locator, attempt int, method string, intent object) (a aim, err error) {
	if a.element, err = locate(ctx); err != nil {
		return a, err
	}
	a.id = r.newTry("")
	full := object{"id": a.id, "attempt": attempt, "point": a.element.point}
	maps.Copy(full, intent)
	err = r.p.call(ctx, a.element.frame, &a, method, a.element.ref, full)
	if model.HasCode(err, unknownRef) {
		if a.element, err = r.p.findRef(ctx, refText(a.element.ref)); err == nil {
			r.p.keepPainting()
			err = r.p.call(ctx, a.element.frame, &a, method, a.element.ref, full)
		}
	}
	return a, err
}

// withTarget waits for the element to be usable, has the step approved, and then acts. If act
// returns a refusal, it has had no effect and all is tried again.
func (r *run) withTarget(ctx context.Context, locate locator, method string, intent object, act func(aim) error) error {
	var allowed *approval
	try := func(attempt int) error {
		a, err := r.aimAt(ctx, locate, attempt, method, intent)
		if err != nil {
			return err
		}
		if err = r.approveAim(ctx, a, &allowed); err == nil {
			err = act(a)
		}
		if err != nil || a.element.frame != topFrame {
			r.disarm(a)
		}
		return err
	}
	err := r.retry(ctx, r.timeout(), try)
	if errors.Is(err, errAsked) {
		err = r.retry(ctx, r.timeout(), try)
	}
	return err
}

// disarm ends the script's guards for a try, so that they stand in nobody's way.
func (r *run) disarm(a aim) {
	for f := a.element.frame; f != nil; f = f.parent {
		if w := inspectState(r.p, func(at *attachment) *world { return at.worlds[at.idOf(f)] }); w != nil {
			r.p.postCall(w, 0, "conclude", []any{a.id})
		}
	}
}

// errAsked means that the person has allowed the step, and that the page must be looked at again.
var errAsked = errors.New("the person was asked")

// approveAim has the step approved on this element, or checks that it is the one that the person allowed.
func (r *run) approveAim(ctx context.Context, a aim, allowed **approval) error {
	now := approval{r.p.document(), a.element.ref, a.Activates}
	if *allowed != nil {
		if **allowed != now {
			return model.Fail(model.StaleRef, "The page changed while the person was being asked. Read it again, and ask anew.")
		}
		return nil
	}
	asked, err := r.approve(ctx, a.Activates)
	if asked && err == nil {
		*allowed = &now
		return errAsked
	}
	return err
}

// approve asks the Call. A step that acts several times has its confirm asked only once.
func (r *run) approve(ctx context.Context, target Target) (asked bool, err error) {
	asked, err = r.call.Approve(ctx, r.step, target)
	r.step.Confirm = ""
	return asked, err
}
