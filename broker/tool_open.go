package broker

import (
	"cmp"
	"context"
	"slices"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

var historyMoves = []string{"back", "forward", "reload"}

// Open is browser_open.
func (b *Broker) Open(caller model.Caller, args model.OpenArgs) (*Ticket, error) {
	url, err := destination(args)
	if err != nil {
		return nil, err
	}
	j := job{tool: "browser_open", event: eventOpen, detail: "opened", url: url, mutates: true}
	if args.Tab != "" {
		j.admit = func(t *Ticket) error {
			if err := admitTab(args.Tab)(t); err != nil {
				return err
			}
			return t.checkTabArgs(args, url)
		}
		j.run = func(t *Ticket) (Reply, error) { return t.navigate(url, false) }
		return b.submit(caller, j)
	}
	var created bool
	j.admit = func(t *Ticket) (err error) {
		var p *profile
		if p, created, err = b.chooseProfile(t.session, args.Profile); err != nil {
			return err
		}
		t.bindProfile(p)
		return b.hold(t.session, p, nil)
	}
	j.run = func(t *Ticket) (Reply, error) {
		if _, err := t.openTab(url, args.Task); err != nil {
			return Reply{}, err
		}
		reply, err := t.navigate(url, false)
		if t.closeIfUnused(err) {
			reply = Reply{}
		}
		if created {
			reply.News = append(reply.News, "this is a new profile, with no logins")
		}
		return reply, err
	}
	return b.submit(caller, j)
}

// closeIfUnused closes the ticket's new tab if it never got its page, so that retries leave no tabs behind.
func (t *Ticket) closeIfUnused(err error) bool {
	if err == nil {
		return false
	}
	return get(t.b, func() bool {
		refused := slices.Contains([]model.Code{model.NavigationFailed, model.SiteBlocked, model.Denied, model.NoAnswer}, model.AsProblem(err).Code)
		abandoned := t.ctx.Err() != nil && !t.announced
		if (!refused && !abandoned) || t.tab.Activated {
			return false
		}
		t.b.closeSoon(t.tab)
		return true
	})
}

// destination checks where browser_open is to go.
func destination(args model.OpenArgs) (string, error) {
	if args.Task != "" {
		if err := checkName("task", args.Task); err != nil {
			return "", err
		}
	}
	if !slices.Contains(historyMoves, args.URL) {
		return policy.Address(args.URL)
	}
	if args.Tab == "" {
		return "", model.Fail(model.InvalidArgument, "%q needs a tab. Pass tab too.", args.URL)
	}
	return args.URL, nil
}

// checkTabArgs refuses a navigation that is not for the tab that it names. Locked.
func (t *Ticket) checkTabArgs(args model.OpenArgs, url string) error {
	if args.Profile != "" {
		p, err := t.b.profileNamed(args.Profile)
		if err != nil {
			return err
		}
		if p != t.profile {
			return model.Fail(model.InvalidArgument, "Tab %s is in %s, not in %s. Leave out tab to open a new one there.", args.Tab, t.profile.Name, p.Name)
		}
	}
	if slices.Contains(historyMoves, url) {
		return nil
	}
	return t.tab.staysShared(url)
}

// chooseProfile returns the named profile, or the only one, or a new one where there is none. Locked.
func (b *Broker) chooseProfile(s *session, name string) (p *profile, created bool, err error) {
	switch {
	case name != "":
		p, err = b.profileNamed(name)
	case len(b.profiles) == 0:
		p, err = b.createFor(s, s.Client)
		created = true
	case len(b.profiles) == 1:
		p = b.allProfiles()[0]
	default:
		err = model.Fail(model.ProfileAmbiguous, "There are several profiles. Pass profile with one of: %s.", nicknames(b.allProfiles()))
	}
	return p, created, err
}

// askToVisit gets from the person what the ticket lacks to go to a URL in its profile.
func (t *Ticket) askToVisit(url string) error {
	if err := t.authorize(); err != nil || slices.Contains(historyMoves, url) {
		return err
	}
	return t.b.admitSite(t.ctx, t, t.session, t.profile, url)
}

// openTab gets the ticket a new tab for a URL in its profile. It reports whether it launched the browser.
func (t *Ticket) openTab(url, task string) (launched bool, err error) {
	b := t.b
	if err := t.askToVisit(url); err != nil {
		return false, err
	}
	if err := b.locked(t.obstacle); err != nil {
		return false, err
	}
	if launched, err = b.start(t.ctx, t.profile); err != nil {
		return launched, err
	}
	w, err := try(b, func() (*workspace, error) {
		if err := t.obstacle(); err != nil {
			return nil, err
		}
		w, err := b.workspaceFor(t.session, t.profile, task)
		if err == nil {
			w.opening++
		}
		return w, err
	})
	if err != nil {
		return launched, err
	}
	tb, err := b.openIn(t.ctx, w)
	b.update(func() {
		b.doneOpening(w)
		if err == nil {
			t.bindTab(tb)
			b.groupSoon(tb)
		}
	})
	return launched, err
}

// openIn opens a blank tab in a workspace.
func (b *Broker) openIn(ctx context.Context, w *workspace) (*tab, error) {
	conn, err := b.reach(ctx, w.profile)
	if err != nil {
		return nil, err
	}
	row, err := try(b, func() (store.Workspace, error) { return w.Workspace, b.roomForTab(w.owner) })
	if err != nil {
		return nil, err
	}
	// A cancelled call must still learn of its tab, or the tab would stay open with no owner.
	opening, cancel := context.WithTimeout(b.ctx, choreTimeout)
	defer cancel()
	info, err := conn.OpenTab(opening, row.Window)
	if err != nil && row.Window != "" && b.windowIsGone(opening, conn, w.profile, row.Window) {
		info, err = conn.OpenTab(opening, "")
	}
	if err != nil {
		return nil, creationError{err, model.Fail(model.TabCreationFailed, "The browser did not open a tab: %v. Try again.", err)}
	}
	return try(b, func() (*tab, error) {
		if err := w.ended(); err != nil {
			b.spawn(func(ctx context.Context) error { return conn.CloseTabs(ctx, info.ID) })
			return nil, err
		}
		source := sourceCreated
		if len(w.tabs) == 0 {
			source = sourceInitial
		}
		info.URL = cmp.Or(info.URL, policy.Blank)
		return b.addTab(w.profile, w, info, store.Tab{Source: source}), nil
	})
}

// creationError is a Problem that keeps the driver's error, which tells whether a tab may have opened.
type creationError struct{ cause, problem error }

func (e creationError) Error() string   { return e.problem.Error() }
func (e creationError) Unwrap() []error { return []error{e.problem, e.cause} }

// navigate takes the ticket's tab to a URL. opening says that the ticket's own steps come later.
func (t *Ticket) navigate(url string, opening bool) (Reply, error) {
	if err := t.askToVisit(url); err != nil {
		return Reply{}, err
	}
	t.navigating = true
	defer func() { t.navigating = false }()
	reply, err := t.inPage(func(t *Ticket, h *handle) (page.Result, error) {
		return h.page().Navigate(t.ctx, call{t, opening}, url)
	})
	if err == nil && reply.Problem == nil && !opening {
		reply.News = append(reply.News, t.briefing()...)
	}
	return reply, err
}
