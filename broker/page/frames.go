package page

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"tabwarden/broker/model"
)

// frame is a way down to a frame from the top. It says nothing of which document is in it.
type frame struct {
	parent *frame
	// key is the number by which the parent's world knows this frame's element.
	key int
	id  string
}

// topFrame is the tab's own frame.
var topFrame = &frame{}

// point is a position in CSS pixels in a frame's viewport.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

const (
	maxFrameDepth = 10
	// frameMark and a key stand, on a line of their own, for a child frame's text.
	frameMark = "\x02"
)

// idOf needs p.mu.
func (a *attachment) idOf(f *frame) string {
	if f.parent == nil {
		return a.topID
	}
	return f.id
}

// sessionOf needs p.mu.
func (a *attachment) sessionOf(f *frame) string {
	for ; f.parent != nil; f = f.parent {
		if session, crossSite := a.sessions[f.id]; crossSite {
			return session
		}
	}
	return ""
}

// child returns the frame for which the parent's world gave this key.
func (p *Page) child(ctx context.Context, parent *frame, key int) (*frame, error) {
	depth := 0
	for f := parent; f != nil; f = f.parent {
		depth++
	}
	if depth > maxFrameDepth {
		return nil, model.Fail(model.Unsupported, "Frames nest more than %d deep here. Open the frame's address itself.", maxFrameDepth)
	}
	w, err := p.worldOf(ctx, parent)
	if err != nil {
		return nil, err
	}
	id := inspectState(p, func(*attachment) string { return w.children[key] })
	if id == "" {
		node, err := p.describeNode(ctx, w, "frameOwner", key)
		if err != nil {
			return nil, err
		}
		if id = node.Get("frameId").Str; id == "" {
			return nil, errDocumentGone
		}
		p.update(func(*attachment) { w.children[key] = id })
	}
	return &frame{parent: parent, key: key, id: id}, nil
}

// unreadable says in a few words why a child frame cannot be read. It is empty for an error that
// concerns the whole tab.
func unreadable(err error) string {
	switch {
	case model.HasCode(err, model.SiteBlocked):
		return "not allowed by the site rules"
	case model.HasCode(err, model.NavigationFailed):
		return "could not be loaded"
	case model.HasCode(err, model.PageUnresponsive), isDocumentGone(err), err != nil && strings.Contains(err.Error(), "Target crashed"):
		return "loading or not answering"
	case model.HasCode(err, model.Unsupported):
		return "nested too deep"
	}
	return ""
}

// errFound ends a descent early.
var errFound = errors.New("found")

// descend visits a frame and then those whose keys the visit returns, passing over unreadable ones.
func (p *Page) descend(ctx context.Context, f *frame, visit func(*frame) (keys []int, err error)) error {
	keys, err := visit(f)
	if err != nil {
		return err
	}
	for _, key := range keys {
		child, err := p.child(ctx, f, key)
		if err == nil {
			err = p.descend(ctx, child, visit)
		}
		if err != nil && unreadable(err) == "" {
			return err
		}
	}
	return nil
}

// eachFrame visits every readable frame that is drawn, the top one first.
func (p *Page) eachFrame(ctx context.Context, visit func(*frame) error) error {
	return p.descend(ctx, topFrame, func(f *frame) (keys []int, err error) {
		if err := visit(f); err != nil {
			return nil, err
		}
		err = p.call(ctx, f, &keys, "childFrames")
		return keys, err
	})
}

// merged runs a method that takes a ref, or 0 for the whole document, and returns text. It puts each
// child frame's text where its mark is. The result is not yet escaped: see present.
func (p *Page) merged(ctx context.Context, root element, method string, args ...any) (string, error) {
	var text string
	if err := p.callNumbering(ctx, root.frame, &text, method, append([]any{root.ref}, args...)...); err != nil {
		return "", err
	}
	if !strings.Contains(text, frameMark) {
		return text, nil
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		indent, key, isFrame := strings.Cut(line, frameMark)
		if !isFrame {
			lines = append(lines, line)
			continue
		}
		inner, err := p.mergedChild(ctx, root.frame, key, method, args)
		if err != nil {
			return "", err
		}
		if inner != "" {
			lines = append(lines, indent+strings.ReplaceAll(inner, "\n", "\n"+indent))
		}
	}
	return strings.Join(lines, "\n"), nil
}

func (p *Page) mergedChild(ctx context.Context, parent *frame, key, method string, args []any) (text string, err error) {
	number, _ := strconv.Atoi(key)
	for attempt := range 3 {
		var child *frame
		if child, err = p.child(ctx, parent, number); err == nil {
			text, err = p.merged(ctx, element{frame: child}, method, args...)
		}
		if !isDocumentGone(err) {
			break
		}
		pause(ctx, attempt)
	}
	if why := unreadable(err); why != "" {
		return "(unreadable frame: " + why + ")", nil
	}
	return text, err
}

// placement is where a frame's viewport starts in its parent's, and how it is scaled.
type placement struct{ X, Y, ScaleX, ScaleY float64 }

// toTop carries a point from a frame's viewport into the top one.
func (p *Page) toTop(ctx context.Context, f *frame, at point) (point, error) {
	for ; f.parent != nil; f = f.parent {
		var place placement
		if err := p.call(ctx, f.parent, &place, "framePlacement", f.key); err != nil {
			return point{}, err
		}
		at = point{place.X + at.X*place.ScaleX, place.Y + at.Y*place.ScaleY}
	}
	return at, nil
}
