package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// run is one call of Act.
type run struct {
	*settler
	observation string
	steps       []model.Step

	index int
	step  model.Step
	// begun is set once the step is recorded as about to take effect.
	begun bool
	// doubt is set from when input goes out until it is known what became of it.
	doubt bool
	// readsBack is set if the step left an effect that is read back again after the page has settled.
	readsBack bool

	keyboard keyboard
	mouse    mouse
	notes    []string
}

// changeBudget is the characters of a reply that lists changes.
const changeBudget = 4_000

// Act runs the steps in order, stops at the first that fails, and says what they changed.
func (p *Page) Act(ctx context.Context, call Call, args model.ActArgs) (Result, error) {
	if err := CheckSteps(args.Steps); err != nil {
		return p.result(""), err
	}
	defer p.atWork()()
	before, err := p.viewBefore(ctx)
	// A dialog step does not queue behind other calls, so it keeps out of their way until a dialog has ended them.
	if first := args.Steps[0]; first.Do == "dialog" && (err == nil || p.openDialog() != nil) {
		_, err = p.awaitDialog(ctx, first)
	}
	if err != nil {
		return p.result(""), p.explain(ctx, err)
	}
	s, stop := p.newSettler(call)
	defer stop()
	r := &run{settler: s, observation: args.Observation, steps: args.Steps}
	ran, err := r.runSteps(ctx)
	r.releaseAll(ctx)

	unknown := err != nil && r.doubt
	if err != nil {
		err = r.failure(ctx, ran, err)
	}
	outcome := ""
	if err == nil || showsPage(err) {
		outcome, err = r.outcome(ctx, before, err)
		if err != nil && ran == len(r.steps) && model.HasCode(err, model.NotApplied) {
			ran--
		}
	}
	lines := append([]string{r.tally(ran, err != nil, unknown)}, r.notes...)
	result := p.result(strings.TrimSpace(strings.Join(append(lines, outcome), "\n")))
	result.OpenedTabs = inspectState(p, func(*attachment) int { return max(s.effects.windowsOpened, s.effects.tabsRequested) })
	return result, err
}

// viewBefore returns the tree that the act's changes are measured from.
func (p *Page) viewBefore(ctx context.Context) (before *view, err error) {
	seen := func(*attachment) *view { return p.seen }
	before = inspectState(p, seen)
	err = p.acrossDocuments(ctx, func() (err error) {
		if err := p.stopAtChallenge(ctx); err != nil {
			return err
		}
		if before = inspectState(p, seen); before == nil || before.document != p.document() {
			_, err = p.tree(ctx, element{frame: topFrame})
			before = inspectState(p, seen)
		}
		return err
	})
	return before, err
}

// runSteps returns how many steps ran in full.
func (r *run) runSteps(ctx context.Context) (ran int, err error) {
	for r.index, r.step = range r.steps {
		r.begun, r.readsBack = false, false
		if err := r.betweenSteps(ctx); err != nil {
			return r.index, err
		}
		if err := kinds[r.step.Do].run(r, ctx); err != nil {
			return r.index, err
		}
	}
	return len(r.steps), nil
}

// betweenSteps lets the navigation or the request of one step end before the next looks for its target.
func (r *run) betweenSteps(ctx context.Context) error {
	var err error
	switch {
	case r.index == 0 || r.step.Do == "dialog":
	case r.step.Do == "wait":
		err = r.awaitLoads(ctx, time.Time{})
	default:
		err = r.settle(ctx, false)
	}
	if err = cmp.Or(err, r.takeFailure()); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.step.Do != "wait" {
		if err := r.p.yieldToPerson(ctx); err != nil {
			return err
		}
	}
	return r.call.Proceed()
}

// failure words the error of the step of this index.
func (r *run) failure(ctx context.Context, index int, err error) error {
	problem := model.AsProblem(r.p.explain(ctx, err))
	if r.doubt && problem.Code != model.ForeignFrame {
		problem = model.Fail(model.OutcomeUnknown, "Its input was sent, but nobody can tell whether the page took it (%s). Read the page before repeating it.", problem.Code)
	}
	if len(r.steps) == 1 {
		return problem
	}
	return model.Fail(problem.Code, "Step %d (%s): %s", index+1, r.steps[index].Do, problem.Message)
}

// showsPage reports whether a reply with this failure goes on to say what changed.
func showsPage(err error) bool {
	switch model.AsProblem(err).Code {
	case model.StaleRef, model.StaleObservation, model.TargetNotFound, model.TargetAmbiguous, model.NotVisible, model.NotEnabled,
		model.NotEditable, model.NotStable, model.Covered, model.WrongElement, model.OptionNotFound, model.NotApplied,
		model.NoDialog, model.DownloadFailed, model.InvalidArgument, model.Timeout:
		return true
	}
	return false
}

// outcome waits for the page to settle and says what changed. It returns the call's error.
func (r *run) outcome(ctx context.Context, before *view, failure error) (string, error) {
	text, err := r.p.arriveAtChallenge(r.settleAndCompare(ctx, before, failure == nil))
	switch {
	case err == nil || failure != nil:
		return text, failure
	case model.HasCode(err, model.DialogOpen):
		return "", nil
	}
	lost := errors.Is(err, browser.ErrDetached) || isDocumentGone(err)
	problem := model.AsProblem(r.p.explain(ctx, err))
	switch {
	case problem.Code == model.TabClosed:
		return "the tab has closed", nil
	case problem.Code == model.EndpointUnavailable:
		// The browser may have died before a request that the steps caused had left it.
		return "", model.Fail(model.OutcomeUnknown, "All steps ran, but the browser was lost before the page had finished reacting. Read the page before repeating any.")
	case lost || problem.Code == model.ForeignFrame || problem.Code == model.PageUnresponsive:
		// The steps are known to have run, and a failure would invite running them again.
		return "what changed is not known: " + problem.Message, nil
	}
	return text, problem
}

func (r *run) settleAndCompare(ctx context.Context, before *view, succeeded bool) (text string, err error) {
	var tree string
	var undone error
	for range maxRedirects {
		if err := r.finish(ctx); err != nil {
			return "", err
		}
		err := r.p.acrossDocuments(ctx, func() (err error) {
			if succeeded && r.readsBack && r.waited {
				undone = r.readBackAgain(ctx)
			}
			tree, err = r.p.tree(ctx, element{frame: topFrame})
			return err
		})
		if err != nil {
			return "", err
		}
		if !r.stirred() {
			break
		}
	}
	if before != nil && before.document == r.p.document() {
		if listed, ok := changes(before.tree, tree); ok && listed == "" {
			return "nothing changed", undone
		} else if ok {
			return r.p.fit(listed, changeBudget), undone
		}
	}
	return r.p.fit(tree, openBudget), undone
}

// tally says which steps ran, which failed or is unknown, and which did not run.
func (r *run) tally(ran int, failed, unknown bool) string {
	total := len(r.steps)
	if !failed {
		return "done"
	}
	span := func(from, to int) string {
		if from == to {
			return fmt.Sprintf("step %d", from)
		}
		return fmt.Sprintf("steps %d-%d", from, to)
	}
	var parts []string
	if ran > 0 {
		parts = append(parts, span(1, ran)+" ran")
	}
	next := ran + 1
	if ran < total && r.begun {
		ending := " failed"
		if unknown {
			ending = " is unknown"
		}
		parts, next = append(parts, span(next, next)+ending), next+1
	}
	if next <= total {
		parts = append(parts, span(next, total)+" did not run")
	}
	return strings.Join(parts, "; ")
}

// note adds a remark on the current step to the reply.
func (r *run) note(format string, args ...any) {
	text := escapeRefs(MaskCards(fmt.Sprintf(format, args...)))
	if len(r.steps) > 1 {
		text = fmt.Sprintf("step %d: %s", r.index+1, text)
	}
	r.notes = append(r.notes, text)
}

// waitFor waits for a state of the Page for as long as the call may go on.
func (r *run) waitFor(ctx context.Context, limit time.Duration, holds func(*attachment) bool) (bool, error) {
	for end := time.Now().Add(limit); ; {
		if r.p.waitUntil(ctx, min(checkEvery, time.Until(end)), holds) {
			return true, nil
		}
		if err := r.proceed(ctx); err != nil || time.Now().After(end) {
			return false, err
		}
	}
}
