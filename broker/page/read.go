package page

import (
	"context"
	"slices"
	"strings"

	"tabwarden/broker/model"
)

// view is the whole tree of one document, as presented.
type view struct {
	document document
	tree     string
}

// Read reads the page or a part of it.
func (p *Page) Read(ctx context.Context, _ Call, args model.ReadArgs) (Result, error) {
	return p.look(ctx, func() (string, error) {
		if args.Cursor != "" {
			return p.resume(args.Cursor, args.MaxChars)
		}
		root, err := p.scope(ctx, args.Ref, args.Selector)
		if err != nil {
			return "", err
		}
		text, err := p.readMode(ctx, root, args.Mode)
		if err != nil {
			return "", err
		}
		if args.Find != "" {
			text = keepMatches(text, args.Find)
		}
		return p.fit(text, args.MaxChars), nil
	})
}

// scope finds the part of the page that a call names, which is all of it by default.
func (p *Page) scope(ctx context.Context, ref, selector string) (element, error) {
	switch {
	case ref != "" && selector != "":
		return element{}, model.Fail(model.InvalidArgument, "Both ref and selector are given. Give one.")
	case ref != "":
		return p.findRef(ctx, ref)
	case selector != "":
		return p.findSelector(ctx, selector)
	}
	return element{frame: topFrame}, nil
}

// readMode returns presented text.
func (p *Page) readMode(ctx context.Context, root element, mode string) (string, error) {
	switch mode {
	case "", "tree":
		return p.tree(ctx, root)
	case "interactive":
		tree, err := p.tree(ctx, root)
		return keepControls(tree), err
	}
	return "", model.Fail(model.InvalidArgument, "There is no mode %s. Use tree or interactive.", Quote(mode))
}

// tree reads the tree. That of the whole page becomes what the agent has seen.
func (p *Page) tree(ctx context.Context, root element) (string, error) {
	before := p.document()
	text, err := p.merged(ctx, root, "tree")
	if err != nil {
		return "", err
	}
	if text = present(text); text == "" {
		text = "(nothing visible)"
	}
	if root.ref == 0 {
		p.update(func(*attachment) { p.seen = &view{document: before, tree: text} })
	}
	return text, nil
}

// keepControls keeps the lines with a ref and what they are nested in. Of a row it keeps the cells
// with a ref, and the first, which says what the row is about.
func keepControls(tree string) string {
	lines := strings.Split(tree, "\n")
	keep := make([]bool, len(lines))
	for i, line := range lines {
		if keep[i] = hasRef(line); keep[i] {
			cells := strings.Split(line, " | ")
			lines[i] = strings.Join(append(cells[:1], slices.DeleteFunc(cells[1:], func(cell string) bool { return !hasRef(cell) })...), " | ")
		}
	}
	if !slices.Contains(keep, true) {
		return "(nothing to act on)"
	}
	return joinKept(lines, keep)
}

func hasRef(text string) bool {
	for _, after := range strings.Split(text, " @")[1:] {
		if after != "" && after[0] >= '1' && after[0] <= '9' {
			return true
		}
	}
	return false
}

// keepMatches keeps the lines with this text, whatever its case, with what they are nested in.
// A row says enough by itself; other lines keep their neighbours.
func keepMatches(text, find string) string {
	wanted := strings.ToLower(strings.Join(strings.Fields(find), " "))
	lines := strings.Split(text, "\n")
	keep := make([]bool, len(lines))
	for i, line := range lines {
		if lower := strings.ToLower(line); !strings.Contains(lower, wanted) && !strings.Contains(strings.ReplaceAll(lower, `\`, ""), wanted) {
			continue
		}
		keep[i] = true
		if !strings.Contains(line, " | ") {
			keep[max(i-1, 0)], keep[min(i+1, len(lines)-1)] = true, true
		}
	}
	if !slices.Contains(keep, true) {
		return "(no line matches)"
	}
	return joinKept(lines, keep)
}

// joinKept joins the lines to keep, and those that they are indented under.
func joinKept(lines []string, keep []bool) string {
	var kept []string
	// Going backwards, a parent is the next line that is indented less than the last one kept.
	inner := 0
	for i, line := range slices.Backward(lines) {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if keep[i] || (indent < inner && line != "") {
			kept, inner = append(kept, line), indent
		}
	}
	slices.Reverse(kept)
	return strings.Join(kept, "\n")
}
