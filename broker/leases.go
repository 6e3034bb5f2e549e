package broker

import (
	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

// lease returns a tab that the session may use. Naming a free shared tab, or a lapsed one of the
// same client, takes it. Locked.
func (b *Broker) lease(s *session, ref string) (*tab, error) {
	t := b.tabs[ref]
	if t == nil || !b.visible(s, t) {
		return nil, b.errNoTab(s, ref)
	}
	if err := b.hold(s, t.profile, t.workspace); err != nil || s.owns(t.workspace) {
		return t, err
	}
	if holder := t.holder(); holder != "" {
		return nil, model.Fail(model.TabHeld, "Tab %s is held by another session of %s. Open a tab of your own, or wait until it is released.", ref, holder)
	}
	task := ""
	if t.workspace != nil {
		task = t.workspace.Task
	}
	w, err := b.workspaceFor(s, t.profile, task)
	if err != nil {
		return nil, err
	}
	b.move(t, w)
	b.groupSoon(t)
	return t, nil
}

// visible reports whether a session may know that a tab exists. Locked.
func (b *Broker) visible(s *session, t *tab) bool {
	if t.workspace != nil && t.workspace.owner.client == s.client {
		return true
	}
	if !t.offered() {
		return false
	}
	return !s.client.Remote || b.granted(s, t.profile, model.MayUse)
}

// move puts a tab into another workspace, or into none. Locked.
func (b *Broker) move(t *tab, to *workspace) {
	from := t.workspace
	t.workspace, t.Workspace, t.HeldSince = to, "", now()
	t.news, t.popups = nil, nil
	if to != nil {
		t.Workspace, to.tabs[t.Ref] = to.Ref, t
	}
	b.note(t.Tab)
	if from != nil {
		delete(from.tabs, t.Ref)
		b.endIfEmpty(from)
	}
	b.rulesChanged(t)
}

// release ends a lease. A shared tab stays shared; any other is the person's from now on. Locked.
func (b *Broker) release(t *tab) {
	if !t.offered() {
		b.giveUp(t)
		return
	}
	b.retire(t)
	b.move(t, nil)
}

// share opens one of the person's tabs to agents, on the site that it shows now. Locked.
func (b *Broker) share(p *profile, info browser.TabInfo) {
	site := policy.Site(info.URL)
	t := p.tabs[info.ID]
	switch {
	case site == "" || t != nil && t.SharedSite == "":
		return
	case t == nil:
		b.addTab(p, nil, info, store.Tab{Source: sourceShared, SharedSite: site, Activated: true})
	default:
		t.SharedSite, t.ReadOnly, t.url = site, false, t.masked(info.URL)
		b.note(t.Tab)
	}
	b.auditPerson(p.Name, "shared a tab on "+site)
}

// showTo lets a session read one of the person's tabs, on the site that it shows now. Locked.
func (b *Broker) showTo(s *session, p *profile, info browser.TabInfo) (*tab, error) {
	site := policy.Site(info.URL)
	if t := p.tabs[info.ID]; t != nil {
		if !b.visible(s, t) {
			return nil, model.Fail(model.TabHeld, "Another agent holds the tab that the person is on. Ask them for its address instead.")
		}
		if t.ReadOnly && site != "" && s.owns(t.workspace) {
			t.SharedSite, t.url = site, t.masked(info.URL)
			b.note(t.Tab)
		}
		return b.lease(s, t.Ref)
	}
	if site == "" {
		return nil, model.Fail(model.URLNotAllowed, "The person is not on a web page. Ask them to open the page that they mean.")
	}
	w, err := b.workspaceFor(s, p, "")
	if err != nil {
		return nil, err
	}
	return b.addTab(p, w, info, store.Tab{Source: sourceShared, SharedSite: site, ReadOnly: true, Activated: true}), nil
}
