package broker

import (
	"cmp"
	"context"
	"strings"

	"tabwarden/broker/model"
)

// Tabs is browser_tabs.
func (b *Broker) Tabs(caller model.Caller, args model.TabsArgs) (*Ticket, error) {
	j := job{tool: "browser_tabs"}
	if args.Action == "list" {
		j.admit = func(t *Ticket) error { return b.hold(t.session, nil, nil) }
		j.run = func(t *Ticket) (Reply, error) {
			b.awaitAddresses(t.ctx, t.session)
			return Reply{Body: get(b, func() string { return b.listTabs(t.session) })}, nil
		}
		return b.submit(caller, j)
	}
	if len(args.Tabs) == 0 {
		return nil, model.Fail(model.InvalidArgument, "%s needs tabs, such as [\"t3\"]. List yours with action list.", args.Action)
	}
	var tabs []*tab
	j.event, j.detail, j.mutates = eventAct, args.Action+" "+clip(strings.Join(args.Tabs, " "), maxNameLength), true
	j.admit = func(t *Ticket) error {
		for _, ref := range args.Tabs {
			tb, err := b.lease(t.session, ref)
			if err == nil {
				err = checkTabAction(args.Action, tb)
			}
			if err != nil {
				return err
			}
			tabs = append(tabs, tb)
		}
		return nil
	}
	j.run = func(t *Ticket) (Reply, error) {
		var lines []string
		for _, tb := range tabs {
			line, err := t.applyToTab(args.Action, tb)
			if err != nil {
				return Reply{Body: strings.Join(lines, "\n")}, err
			}
			lines = append(lines, line)
		}
		return Reply{Body: strings.Join(lines, "\n")}, nil
	}
	return b.submit(caller, j)
}

func checkTabAction(action string, t *tab) error {
	switch {
	case t.HandedOver:
		return errHandedOver(t)
	case action == "close" && t.SharedSite != "":
		return model.Fail(model.ReadOnly, "Tab %s is the person's own, so only they close it. Use release.", t.Ref)
	}
	return nil
}

func (t *Ticket) applyToTab(action string, tb *tab) (string, error) {
	b := t.b
	switch action {
	case "close":
		return "closed " + tb.Ref, b.closeTab(t.ctx, tb)
	case "release":
		b.update(func() { b.release(tb) })
		return "released " + tb.Ref, nil
	case "show":
		if err := b.locked(func() error { return b.whyHidden(t.session, tb) }); err != nil {
			return "", err
		}
		if err := b.showTab(t.ctx, tb); err != nil {
			return "", err
		}
	}
	return get(b, func() string { return b.header(t.session, tb) }), nil
}

func (b *Broker) closeTab(ctx context.Context, t *tab) error {
	conn, err := b.reach(ctx, t.profile)
	row, gone := b.tabRow(t)
	if gone {
		return nil
	}
	if err == nil {
		err = browserProblem(conn.CloseTabs(ctx, row.BrowserID))
	}
	if err == nil {
		b.update(func() { b.dropTab(t) })
	}
	return err
}

func (b *Broker) showTab(ctx context.Context, t *tab) error {
	conn, err := b.reach(ctx, t.profile)
	if err != nil {
		return err
	}
	row, _ := b.tabRow(t)
	return browserProblem(conn.ShowTab(ctx, row.BrowserID))
}

// awaitAddresses gives the browsers of a session's tabs a moment to come back after a restart of
// ours, since what a tab shows is not stored.
func (b *Broker) awaitAddresses(ctx context.Context, s *session) {
	ctx, cancel := context.WithTimeout(ctx, returnWait)
	defer cancel()
	away := map[*profile]bool{}
	b.quietly(func() {
		for _, t := range b.tabs {
			if t.profile.conn == nil && b.visible(s, t) {
				away[t.profile] = true
			}
		}
	})
	for p := range away {
		_, _ = b.reach(ctx, p)
	}
}

// listTabs has a line for each tab that the session holds or could take. Locked.
func (b *Broker) listTabs(s *session) string {
	var lines []string
	for _, t := range inRefOrder(b.tabs) {
		owned, holder := s.owns(t.workspace), t.holder()
		rivals := !owned && holder != "" && !t.offered()
		if rivals || !b.visible(s, t) {
			continue
		}
		line := b.header(s, t)
		if b.hold(s, t.profile, t.workspace) != nil {
			line = "tab " + t.Ref + " (" + t.profile.Name + `) hidden "" paused`
		}
		if t.profile.conn == nil {
			line += " disconnected"
		}
		switch {
		case t.HandedOver:
			line += " handed over"
		case t.ReadOnly:
			line += " read-only"
		case t.SharedSite != "" && owned:
			line += " shared, held by you"
		case t.SharedSite != "" && holder != "":
			line += " shared, held by " + holder
		case t.SharedSite != "":
			line += " shared, free"
		case !owned:
			line += " lapsed"
		}
		lines = append(lines, line)
	}
	return cmp.Or(strings.Join(lines, "\n"), "No tabs. Open one with browser_open.")
}
