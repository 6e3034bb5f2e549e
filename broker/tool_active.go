package broker

import (
	"slices"

	"tabwarden/broker/browser"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

// activeTab stands for the tab that the person is looking at.
const activeTab = "active"

// submitOnActiveTab submits a read of the person's own tab, which they must allow.
func (b *Broker) submitOnActiveTab(caller model.Caller, j job, work pageWork) (*Ticket, error) {
	var p *profile
	j.admit = func(t *Ticket) error {
		if p = b.frontProfile(); p == nil {
			return model.Fail(model.EndpointUnavailable, "No browser of the person's is connected. They can add the extension from Tabwarden's Get started.")
		}
		t.bindProfile(p)
		return b.hold(t.session, p, nil)
	}
	j.run = func(t *Ticket) (Reply, error) {
		info, err := t.findActive()
		if err != nil {
			return Reply{}, err
		}
		if q := get(b, func() *question { return t.activeTabQuestion(info) }); q != nil {
			if _, err := b.ask(t.ctx, t, *q); err != nil {
				return Reply{}, err
			}
		}
		err = b.locked(func() error {
			tb, err := b.showTo(t.session, p, info)
			if err == nil {
				t.bindTab(tb)
			}
			return err
		})
		if err != nil {
			return Reply{}, err
		}
		return t.inPage(work)
	}
	return b.submit(caller, j)
}

// frontProfile returns the connected profile that the person used last, or nil. Locked.
func (b *Broker) frontProfile() *profile {
	connected := b.profilesWhere(func(p *profile) bool { return p.conn != nil })
	if own := slices.DeleteFunc(slices.Clone(connected), func(p *profile) bool { return p.Creator != "" }); len(own) > 0 {
		connected = own
	}
	if len(connected) == 0 {
		return nil
	}
	return slices.MaxFunc(connected, func(a, b *profile) int { return a.activatedAt.Compare(b.activatedAt) })
}

func (t *Ticket) findActive() (browser.TabInfo, error) {
	conn, err := t.b.reach(t.ctx, t.profile)
	if err != nil {
		return browser.TabInfo{}, err
	}
	inventory, err := conn.Inventory(t.ctx)
	if info, ok := frontTab(inventory); ok || err != nil {
		return info, browserProblem(err)
	}
	return browser.TabInfo{}, model.Fail(model.TabNotFound, "The person has no tab in front. Ask them to open the page that they mean.")
}

// frontTab returns the active tab of the window that had the focus last.
func frontTab(inventory browser.Inventory) (found browser.TabInfo, ok bool) {
	for _, info := range inventory.Tabs {
		focused := slices.ContainsFunc(inventory.Windows, func(w browser.WindowInfo) bool { return w.ID == info.Window && w.LastFocused })
		if info.Active && (focused || !ok) {
			found, ok = info, true
		}
	}
	return found, ok
}

// activeTabQuestion returns what to ask before a tab is shown, or nil. "Once" is for this tab alone. Locked.
func (t *Ticket) activeTabQuestion(info browser.TabInfo) *question {
	b, s := t.b, t.session
	allowance := store.Allowance{Client: s.Client, Kind: control.AskActiveTab, Profile: t.profile.Ref}
	tb := t.profile.tabs[info.ID]
	shownAlready := tb != nil && b.visible(s, tb) && tb.staysShared(info.URL) == nil
	if shownAlready || b.allowances[allowance] || policy.Host(info.URL) == "" {
		return nil
	}
	q := &question{Confirmation: t.about(control.AskActiveTab, info.Title), why: "reading the tab that they are on"}
	q.Site = policy.Host(info.URL)
	q.apply = func(answer control.Answer) error {
		if answer.Choice != control.Always {
			return nil
		}
		return b.storeAllowance(allowance)
	}
	return q
}
