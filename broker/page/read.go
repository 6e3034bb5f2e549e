package page

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"tabwarden/broker/model"
)

// view is the whole tree of one document, as presented.
type view struct {
	document document
	tree     string
}

const (
	// maxParts bounds the elements that one selector may name.
	maxParts = 500
	// sampleRows is how much of a saved reading the reply shows, and sampleBudget its characters.
	sampleRows, sampleBudget = 3, 1500
)

// Read reads the page or a part of it, and the pages that follow if it is told how to turn them.
func (p *Page) Read(ctx context.Context, call Call, args model.ReadArgs) (Result, error) {
	args.Mode = cmp.Or(args.Mode, "tree")
	find, err := parseFilter(args.Find)
	if err = cmp.Or(err, checkRead(args)); err != nil {
		return p.result(""), err
	}
	defer p.atWork()()
	switch {
	case args.Cursor != "":
		return p.look(ctx, func() (string, error) { return p.resume(args.Cursor, args.MaxChars) })
	case args.Next == "":
		return p.look(ctx, func() (string, error) {
			r, err := p.readOnce(ctx, args)
			if err != nil {
				return "", err
			}
			r.keep(find)
			return p.report(r, "", args)
		})
	}
	r, pages, err := p.readPages(ctx, call, args)
	if err != nil && len(r.sections) == 0 {
		return p.result(""), p.explain(ctx, err)
	}
	r.keep(find)
	// The pages before a failure are not lost with it.
	body, unsaved := p.report(r, pages, args)
	if unsaved != nil && len(r.sections) > 0 {
		args.SaveAs = ""
		body, _ = p.report(r, pages, args)
	}
	return p.result(body), p.explain(ctx, cmp.Or(err, unsaved))
}

func checkRead(args model.ReadArgs) error {
	switch _, known := readModes[args.Mode]; {
	case !known:
		return model.Fail(model.InvalidArgument, "There is no mode %s. Use one of %s.", Quote(args.Mode), strings.Join(slices.Sorted(maps.Keys(readModes)), ", "))
	case args.Ref != "" && args.Selector != "":
		return model.Fail(model.InvalidArgument, "Both ref and selector are given. Give one.")
	case args.MaxPages > 1 && args.Next == "" && args.Cursor == "":
		return model.Fail(model.InvalidArgument, "max_pages is given without next. Name the control that turns the page in next.")
	}
	return nil
}

// readOnce reads the page as it is now.
func (p *Page) readOnce(ctx context.Context, args model.ReadArgs) (reading, error) {
	if err := p.stopAtChallenge(ctx); err != nil {
		return reading{}, err
	}
	roots, err := p.scope(ctx, args.Ref, args.Selector)
	if err != nil {
		return reading{}, err
	}
	return p.readParts(ctx, roots, args.Mode)
}

// report words a reading, or saves it and gives a sample. pages says where it is from, if from several.
func (p *Page) report(r reading, pages string, args model.ReadArgs) (string, error) {
	count := counted(r.count(), r.unit) + pages
	switch {
	case args.SaveAs != "":
		saved, err := p.saveReading(&r, args.SaveAs)
		if err != nil {
			return "", err
		}
		return p.fit(saved+"\n"+count+"\n"+clip(r.text(sampleRows), sampleBudget), args.MaxChars), nil
	case pages != "":
		return p.fit(count+"\n"+r.text(math.MaxInt), args.MaxChars), nil
	}
	return p.fit(r.text(math.MaxInt), args.MaxChars), nil
}

// scope finds the parts of the page that a call names, which is all of it by default.
func (p *Page) scope(ctx context.Context, ref, selector string) ([]element, error) {
	found, err := element{frame: topFrame}, error(nil)
	switch {
	case ref != "":
		found, err = p.findRef(ctx, ref)
	case selector != "":
		if found, err = p.findSelector(ctx, selector); model.HasCode(err, model.TargetAmbiguous) {
			return p.findAll(ctx, selector)
		}
	}
	return []element{found}, err
}

func (p *Page) findAll(ctx context.Context, selector string) (found []element, err error) {
	err = p.eachFrame(ctx, func(f *frame) error {
		var refs []int
		err := p.callNumbering(ctx, f, &refs, "refsOfAll", selector, maxParts+1)
		for _, ref := range refs {
			found = append(found, element{frame: f, ref: ref})
		}
		return err
	})
	if len(found) > maxParts {
		return nil, model.Fail(model.TargetAmbiguous, "More than %d elements have the selector %s. Name what holds them.", maxParts, Quote(selector))
	}
	return found, err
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
	return strings.Join(keptLines(lines, keep), "\n")
}

func hasRef(text string) bool {
	for _, after := range strings.Split(text, " @")[1:] {
		if after != "" && after[0] >= '1' && after[0] <= '9' {
			return true
		}
	}
	return false
}

// keptLines returns the lines to keep, and those that they are indented under.
func keptLines(lines []string, keep []bool) []string {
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
	return kept
}
