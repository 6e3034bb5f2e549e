package page

import (
	"context"
	"fmt"
	"slices"

	"tabwarden/broker/model"
)

const (
	maxSteps = 50
	// maxTyped bounds text that goes key by key, and maxFilled text that goes at once.
	maxTyped  = 5_000
	maxFilled = 1 << 20
	maxWaitMS = 300_000
	maxPath   = 500
)

// kind is one kind of step.
type kind struct {
	run         func(*run, context.Context) error
	needsTarget bool
	// check returns what is wrong with a step, or "".
	check func(model.Step) string
}

var kinds = map[string]kind{
	"click":   {(*run).click, true, nil},
	"fill":    {(*run).fill, true, func(s model.Step) string { return checkText(s, maxFilled) }},
	"type":    {(*run).typeText, false, checkTyped},
	"press":   {(*run).press, false, func(s model.Step) string { return checkKey(s.Key) }},
	"select":  {(*run).choose, true, checkOptions},
	"check":   {func(r *run, ctx context.Context) error { return r.toggle(ctx, true) }, true, nil},
	"uncheck": {func(r *run, ctx context.Context) error { return r.toggle(ctx, false) }, true, nil},
	"hover":   {(*run).hover, true, nil},
	"scroll":  {(*run).scroll, false, checkScroll},
	"drag":    {(*run).drag, false, checkDrag},
	"down":    {(*run).down, false, checkHeld},
	"up":      {(*run).up, false, checkHeld},
	"upload":  {(*run).upload, true, func(s model.Step) string { return unless(len(s.Files) > 0, "needs files") }},
	"dialog":  {(*run).answerDialog, false, func(s model.Step) string { return unless(s.Accept != nil, "needs accept, true or false") }},
	"wait":    {(*run).wait, false, checkWait},
}

// CheckSteps refuses all that can be refused without a browser, so that no step of a bad list runs.
func CheckSteps(steps []model.Step) error {
	if len(steps) < 1 || len(steps) > maxSteps {
		return model.Fail(model.InvalidArgument, "There are %d steps. Give 1 to %d.", len(steps), maxSteps)
	}
	for i, step := range steps {
		if fault := checkStep(step); fault != "" {
			return model.Fail(model.InvalidArgument, "Step %d (%s) %s. Nothing ran; correct it and call again.", i+1, Escape(clip(step.Do, 20)), fault)
		}
	}
	return nil
}

func unless(holds bool, fault string) string {
	if holds {
		return ""
	}
	return fault
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

func targets(s model.Step) int { return count(s.Ref != "", s.Name != "", s.Selector != "", s.X != nil) }

func isRef(text string) bool {
	_, err := parseRef(text)
	return err == nil
}

func offScale(coordinates ...float64) bool {
	return slices.ContainsFunc(coordinates, func(c float64) bool { return !(c >= 0 && c <= 1000) })
}

func checkStep(s model.Step) string {
	k, known := kinds[s.Do]
	_, modifiersErr := modifierKeys(s.Modifiers)
	switch {
	case !known:
		return "is no kind of step: do is click, fill, type, press, select, check, uncheck, hover, scroll, drag, down, up, upload, dialog or wait"
	case (s.X == nil) != (s.Y == nil):
		return "needs both x and y"
	case s.X != nil && offScale(*s.X, *s.Y):
		return "has a point outside 0-1000"
	case targets(s) > 1:
		return "has several targets, where it takes one of ref, name, selector, or x and y"
	case k.needsTarget && targets(s) == 0:
		return "needs a target: ref, name, selector, or x and y"
	case s.Ref != "" && !isRef(s.Ref):
		return "has a ref that is not one, such as @8"
	case !slices.Contains([]string{"", "left", "right", "middle"}, s.Button):
		return "has a button other than left, right or middle"
	case s.Count < 0 || s.Count > 3:
		return "has a count outside 1-3"
	case modifiersErr != nil:
		return modifiersErr.Error()
	case s.SaveAs != "" && s.Do != "click":
		return "has save_as, which only a click takes"
	case s.MS < 0 || s.MS > maxWaitMS || (s.TimeoutMS != nil && (*s.TimeoutMS < 0 || *s.TimeoutMS > maxWaitMS)):
		return fmt.Sprintf("has a time outside 0-%d ms", maxWaitMS)
	case k.check != nil:
		return k.check(s)
	}
	return ""
}

func checkText(s model.Step, limit int) string {
	if s.Text == nil {
		return "needs text"
	}
	return unless(len([]rune(*s.Text)) <= limit, fmt.Sprintf("has text over %d characters", limit))
}

func checkTyped(s model.Step) string {
	if s.Text != nil && *s.Text == "" {
		return "has no text to type; fill with empty text clears a field"
	}
	return checkText(s, maxTyped)
}

func checkKey(name string) string {
	if _, err := parseChord(name); err != nil {
		return err.Error()
	}
	return ""
}

func checkOptions(s model.Step) string {
	return unless((s.Text != nil) != (s.Values != nil), "needs either text, an option's label or value, or values")
}

func checkScroll(s model.Step) string {
	return unless(targets(s) > 0 || s.DX != 0 || s.DY != 0, "needs a target, dx or dy")
}

func checkDrag(s model.Step) string {
	switch {
	case (s.To != "") == (len(s.Path) > 0):
		return "needs either to, a ref, or path"
	case s.To != "":
		return unless(targets(s) == 1, "needs a target to drag")
	case len(s.Path)%2 != 0 || len(s.Path) > 2*maxPath || offScale(s.Path...):
		return fmt.Sprintf("needs a path of up to %d x, y pairs within 0-1000", maxPath)
	}
	return unless(targets(s)+len(s.Path)/2 >= 2, "needs a target or a second point in path")
}

func checkHeld(s model.Step) string {
	if s.Key == "" {
		return unless(s.Button != "" || targets(s) > 0, "needs a key or a button")
	}
	if s.Button != "" {
		return "takes a key or a button, not both"
	}
	return checkKey(s.Key)
}

func checkWait(s model.Step) string {
	conditions := count(s.Text != nil && *s.Text != "", s.Gone != "", s.URL != "", targets(s) > 0 && s.X == nil, s.MS > 0)
	return unless(conditions > 0, "needs text, gone, url, selector or ms")
}
