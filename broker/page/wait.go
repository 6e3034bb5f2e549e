package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"tabwarden/broker/model"
)

// waitTimeout is how long a wait step waits unless it says otherwise.
const waitTimeout = 10 * time.Second

func (r *run) wait(ctx context.Context) error {
	if _, err := r.approve(ctx, Target{}); err != nil {
		return err
	}
	r.calm = false
	r.p.hold(painting, linger+time.Duration(r.step.MS)*time.Millisecond)
	if _, err := r.waitFor(ctx, time.Duration(r.step.MS)*time.Millisecond, func(*attachment) bool { return false }); err != nil {
		return err
	}
	limit := timeoutOf(r.step, waitTimeout)
	return r.retry(ctx, limit, func(int) error {
		unmet, err := r.unmetCondition(ctx)
		if err != nil || unmet == "" {
			return err
		}
		return refuse(model.Timeout, "After %d ms, %s. Read the page, or wait with a longer timeout_ms.", limit.Milliseconds(), unmet)
	})
}

// unmetCondition says which of the step's conditions does not hold yet, if any.
func (r *run) unmetCondition(ctx context.Context) (string, error) {
	step := r.step
	if step.URL != "" {
		if err := r.p.call(ctx, topFrame, nil, "afterQueuedTasks"); err != nil || !strings.Contains(r.p.result("").URL, step.URL) {
			return "the URL does not contain " + Quote(step.URL), err
		}
	}
	if step.Text != nil && *step.Text != "" {
		if shown, err := r.inAnyFrame(ctx, "isTextShown", *step.Text); err != nil || !shown {
			return Quote(*step.Text) + " has not appeared", err
		}
	}
	if step.Gone != "" {
		if shown, err := r.inAnyFrame(ctx, "isTextShown", step.Gone); err != nil || shown {
			return Quote(step.Gone) + " is still there", err
		}
	}
	switch {
	case step.Selector != "":
		if shown, err := r.inAnyFrame(ctx, "isSelectorShown", step.Selector); err != nil || !shown {
			return "nothing visible matches " + Quote(step.Selector), err
		}
	case step.Name != "" || step.Ref != "":
		_, err := r.aimAt(ctx, r.locate, 0, "aimScroll", nil)
		if model.HasCode(err, model.TargetNotFound) || model.HasCode(err, model.NotVisible) {
			return "the target has not appeared", nil
		}
		if !model.HasCode(err, model.TargetAmbiguous) {
			return "", err
		}
	}
	return "", nil
}

func (r *run) inAnyFrame(ctx context.Context, method, argument string) (bool, error) {
	err := r.p.eachFrame(ctx, func(f *frame) error {
		var holds bool
		if err := r.p.callNumbering(ctx, f, &holds, method, argument); err != nil || !holds {
			return err
		}
		return errFound
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}
