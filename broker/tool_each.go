package broker

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/policy"
)

const (
	eachTool        = "browser_each"
	eachAtOnce      = 4
	maxEachProfiles = 200
	maxEachChars    = 1500
)

// Each is browser_each. Every profile gets a ticket of its own, so that one can wait for the
// person, or be repeated by its key, without the others.
func (b *Broker) Each(caller model.Caller, args model.EachArgs) (*Ticket, error) {
	url, err := policy.Address(args.URL)
	if err == nil && len(args.Steps) > 0 {
		err = checkPortableSteps(args.Steps)
	}
	if err != nil {
		return nil, err
	}
	var profiles []*profile
	return b.submit(caller, job{
		tool: eachTool, mutates: true, key: args.IdempotencyKey, args: args, reruns: true,
		admit: func(t *Ticket) (err error) {
			if profiles, err = b.expand(args.Profiles); err != nil {
				return err
			}
			return b.hold(t.session, nil, nil)
		},
		run: func(t *Ticket) (Reply, error) {
			places := make(chan struct{}, eachAtOnce)
			var parts []eachPart
			for _, p := range profiles {
				ticket, err := b.submit(caller, b.partJob(p, url, args, places))
				parts = append(parts, eachPart{p, ticket, err})
			}
			for _, part := range parts {
				part.await(t.ctx)
			}
			return Reply{Body: get(b, func() string { return summarize(parts) })}, nil
		},
	})
}

func checkPortableSteps(steps []model.Step) error {
	if slices.ContainsFunc(steps, func(s model.Step) bool { return s.Ref != "" || s.To != "" || s.X != nil || s.Path != nil }) {
		return model.Fail(model.InvalidArgument, "Refs and points belong to one tab. Give each step's target by name or selector.")
	}
	return page.CheckSteps(steps)
}

// expand turns names of profiles and of groups into profiles. Locked.
func (b *Broker) expand(names []string) (profiles []*profile, err error) {
	for _, name := range names {
		named := b.profilesWhere(func(p *profile) bool { return p.Group != "" && strings.EqualFold(p.Group, name) })
		if p, err := b.profileNamed(name); err == nil {
			named = []*profile{p}
		} else if len(named) == 0 {
			return nil, err
		}
		for _, p := range named {
			if !slices.Contains(profiles, p) {
				profiles = append(profiles, p)
			}
		}
	}
	if len(profiles) > maxEachProfiles {
		return nil, model.Fail(model.PayloadTooLarge, "That is %d profiles, and one call takes %d. Split the list.", len(profiles), maxEachProfiles)
	}
	return profiles, nil
}

// eachPart is one profile's share of the call: its ticket, or why it got none.
type eachPart struct {
	profile *profile
	ticket  *Ticket
	refusal error
}

// await returns when the part has ended or waits for the person.
func (part eachPart) await(ctx context.Context) {
	t := part.ticket
	if t == nil {
		return
	}
	if get(t.b, func() bool { return t.pause == "" }) {
		t.settle(ctx, answerTimeout)
	}
	if ctx.Err() != nil {
		t.Abandon()
	}
}

// partJob is the work in one profile. places holds a value for each part that is at work.
func (b *Broker) partJob(p *profile, url string, args model.EachArgs, places chan struct{}) job {
	j := job{
		tool: eachTool, event: eventAct, detail: strings.TrimSuffix("opened, "+verbs(args.Steps), ", "), url: url,
		mutates: true, steps: len(args.Steps), args: args,
		admit: func(t *Ticket) error {
			t.bindProfile(p)
			return b.hold(t.session, p, nil)
		},
		run: func(t *Ticket) (Reply, error) {
			// Asking comes first, so that one answer for a whole group does not start all its browsers at once.
			if err := t.askToVisit(url); err != nil {
				return Reply{}, err
			}
			if err := acquire(t.ctx, places); err != nil {
				return Reply{}, err
			}
			makeWay := sync.OnceFunc(func() { <-places })
			defer makeWay()
			b.quietly(func() { t.onPark = makeWay })
			return t.visitProfile(url, args)
		},
	}
	if args.IdempotencyKey != "" {
		j.key = args.IdempotencyKey + "\n" + p.Ref
	}
	return j
}

// visitProfile opens, acts and reads in the ticket's profile, and leaves it as it was.
func (t *Ticket) visitProfile(url string, args model.EachArgs) (Reply, error) {
	launched, err := t.openTab(url, "")
	defer t.tidy(launched)
	if err != nil {
		return Reply{}, err
	}
	reply, gated, err := t.attempt(url, args)
	if gated {
		if err := t.handOver("Sign in or pass the check, then press Done."); err != nil {
			return Reply{}, err
		}
		reply, _, err = t.attempt(url, args)
	}
	if err != nil || reply.Problem != nil || args.Find == "" {
		return reply, err
	}
	found, err := t.inPage(func(t *Ticket, h *handle) (page.Result, error) {
		return h.page().Read(t.ctx, call{Ticket: t}, model.ReadArgs{Find: args.Find, MaxChars: maxEachChars})
	})
	found.News = append(reply.News, found.News...)
	return found, err
}

// attempt opens the page and runs the steps. gated says that a login or a verification stood in
// the way before any step had an effect.
func (t *Ticket) attempt(url string, args model.EachArgs) (reply Reply, gated bool, err error) {
	reply, err = t.navigate(url, true)
	if err == nil && len(args.Steps) > 0 {
		reply, err = t.inPage(func(t *Ticket, h *handle) (page.Result, error) {
			return t.act(h, model.ActArgs{Steps: args.Steps})
		})
		if err == nil {
			return reply, false, nil
		}
	}
	if get(t.b, func() bool { return t.row.Begun > 0 }) {
		return reply, false, err
	}
	_, _ = t.inPage(func(t *Ticket, h *handle) (page.Result, error) {
		gate, err := h.page().Gate(t.ctx)
		gated = err == nil && gate != page.NoGate
		return page.Result{}, err
	})
	return reply, gated, err
}

// tidy closes the ticket's tab, and the browser too if the ticket launched it and it is idle.
func (t *Ticket) tidy(launched bool) {
	b := t.b
	ctx, cancel := context.WithTimeout(b.ctx, launchTimeout)
	defer cancel()
	if get(b, func() bool { return t.tab != nil && b.personHold(t.session, t.profile, t.tab.workspace) != nil }) {
		return
	}
	if t.tab != nil {
		_ = b.closeTab(ctx, t.tab)
	}
	if launched {
		_ = b.stop(ctx, t.profile, func() error {
			if len(t.profile.tabs) > 0 || t.profile.queued > 1 {
				return model.Fail(model.ProfileActiveWork, "Others have begun to use it.")
			}
			return nil
		})
	}
}

// summarize gives a count, then a short result for each profile. Locked.
func summarize(parts []eachPart) string {
	budget := min(maxEachChars, maxListChars/len(parts)-80)
	var lines []string
	var failed, pending int
	for _, part := range parts {
		var reply Reply
		if part.refusal != nil {
			reply.Problem = model.AsProblem(part.refusal)
		} else {
			reply = part.ticket.current()
		}
		verdict := "done"
		switch {
		case reply.Pending != "":
			pending++
			verdict = Reply{Pending: reply.Pending, Why: reply.Why}.Text()
		case reply.Problem != nil:
			failed++
			verdict = clip(Reply{Problem: reply.Problem}.Text(), max(budget, 40))
		}
		lines = append(lines, part.profile.Name+": "+verdict)
		// News comes first, since it says where a download went.
		if detail := strings.TrimSpace(Reply{News: reply.News}.Text() + "\n" + reply.Body); detail != "" && reply.Problem == nil {
			lines = append(lines, "  "+strings.ReplaceAll(clip(detail, budget), "\n", "\n  "))
		}
	}
	count := fmt.Sprintf("%d profiles: %d done, %d failed, %d pending", len(parts), len(parts)-failed-pending, failed, pending)
	return count + "\n" + strings.Join(lines, "\n")
}
