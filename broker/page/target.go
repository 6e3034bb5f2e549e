package page

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tabwarden/broker/model"
)

// element is something in a frame, by its ref. The ref 0 is the whole document.
type element struct {
	frame *frame
	ref   int
	// point is where the agent pointed, in the frame's viewport, if it did.
	point *point
}

// unknownRef is the script's word that a ref is not of its document. It never reaches an agent.
const unknownRef model.Code = "UNKNOWN_REF"

func parseRef(text string) (int, error) {
	ref, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(text), "@"))
	if err != nil || ref < 1 {
		return 0, model.Fail(model.InvalidArgument, "%s is not a ref. Use one from the tree, such as @8.", Quote(text))
	}
	return ref, nil
}

func refText(ref int) string { return "@" + strconv.Itoa(ref) }

// findRef finds the frame that a ref belongs to, and checks that it is still good.
func (p *Page) findRef(ctx context.Context, text string) (found element, err error) {
	if found.ref, err = parseRef(text); err != nil {
		return found, err
	}
	err = p.descend(ctx, topFrame, func(f *frame) (keys []int, err error) {
		if err = p.call(ctx, f, nil, "checkRef", found.ref); err == nil {
			found.frame = f
			return nil, errFound
		}
		if model.HasCode(err, unknownRef) {
			err = p.call(ctx, f, &keys, "childFrames", true)
		}
		return keys, err
	})
	switch {
	case errors.Is(err, errFound):
		return found, nil
	case err == nil:
		err = model.Fail(model.StaleRef, "@%d is not in the page as it is now. Read the page again for a fresh ref.", found.ref)
	}
	return found, err
}

// matches are one frame's best matches for a name or a selector. A lower rank is better.
type matches struct {
	Rank, Count int
	First       []struct {
		Ref   int
		Label string
	}
	Frames []int
}

// findOne asks every frame from root down for matches, and wants exactly one of the best rank.
func (p *Page) findOne(ctx context.Context, root *frame, what, method string, args ...any) (found element, err error) {
	var best matches
	err = p.descend(ctx, root, func(f *frame) ([]int, error) {
		var here matches
		if err := p.callNumbering(ctx, f, &here, method, args...); err != nil {
			return nil, err
		}
		switch {
		case here.Count == 0:
		case best.Count == 0 || here.Rank < best.Rank:
			best, found = here, element{frame: f, ref: here.First[0].Ref}
		case here.Rank == best.Rank:
			best.Count, best.First = best.Count+here.Count, append(best.First, here.First...)
		}
		return here.Frames, nil
	})
	switch {
	case err != nil || best.Count == 1:
		return found, err
	case best.Count == 0:
		return found, refuse(model.TargetNotFound, "Nothing in the page has %s. Read the page, and use a ref.", what)
	}
	var listed []string
	for _, match := range best.First[:min(len(best.First), 5)] {
		listed = append(listed, fmt.Sprintf("%s @%d", escapeRefs(match.Label), match.Ref))
	}
	return found, model.Fail(model.TargetAmbiguous, "%d elements have %s: %s. Use a ref.", best.Count, what, strings.Join(listed, ", "))
}

func (p *Page) findSelector(ctx context.Context, selector string) (element, error) {
	return p.findOne(ctx, topFrame, "the selector "+Quote(selector), "findBySelector", selector)
}

// findName finds an element by its accessible name. Of several, it takes the one that suits the kind of step.
func (p *Page) findName(ctx context.Context, name, do string) (element, error) {
	return p.findOne(ctx, topFrame, "the name "+Quote(name), "findByName", name, do)
}

// findAt finds the element at a point of the top viewport.
func (p *Page) findAt(ctx context.Context, at point) (element, error) {
	return p.follow(ctx, "findAt", &at)
}

func (p *Page) findFocus(ctx context.Context) (element, error) {
	return p.follow(ctx, "findFocus", nil)
}

// follow goes down through the frames for as long as the method names one.
func (p *Page) follow(ctx context.Context, method string, at *point) (element, error) {
	for f := topFrame; ; {
		var found struct {
			Ref, Frame int
			Point      *point
		}
		err := p.callNumbering(ctx, f, &found, method, at)
		if err != nil || found.Frame == 0 {
			return element{frame: f, ref: found.Ref, point: found.Point}, err
		}
		if f, err = p.child(ctx, f, found.Frame); err != nil {
			return element{}, err
		}
		at = found.Point
	}
}

// TargetAt describes what a click at this point of the top viewport, in CSS pixels, would activate.
func (p *Page) TargetAt(ctx context.Context, x, y float64) (Target, error) {
	return p.targetOf(ctx, "clickTarget", func() (element, error) { return p.findAt(ctx, point{x, y}) })
}

// FocusTarget describes what Enter would activate.
func (p *Page) FocusTarget(ctx context.Context) (Target, error) {
	return p.targetOf(ctx, "enterTarget", func() (element, error) { return p.findFocus(ctx) })
}

func (p *Page) targetOf(ctx context.Context, method string, find func() (element, error)) (target Target, err error) {
	err = p.acrossDocuments(ctx, func() error {
		found, err := find()
		if err != nil {
			return err
		}
		return p.call(ctx, found.frame, &target, method, found.ref)
	})
	if model.HasCode(err, model.TargetNotFound) {
		return Target{}, nil
	}
	return target, p.explain(ctx, err)
}
