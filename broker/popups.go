package broker

import (
	"context"
	"slices"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

const popupWait = 2 * time.Second

// adoptChild takes a tab that one of ours opened into the same workspace or, if it has a window of
// its own, into a child workspace. What the person opens stays theirs. Locked.
func (b *Broker) adoptChild(p *profile, info browser.TabInfo) {
	opener := p.tabs[info.Opener]
	if opener == nil {
		return
	}
	opener.opened++
	b.notify()
	w := opener.workspace
	if w == nil || opener.ReadOnly || opener.HandedOver || b.hold(w.owner, p, w) != nil {
		return
	}
	if opener.SharedSite != "" && (!opener.working || !b.granted(w.owner, p, model.MayUse)) {
		return
	}
	if err := b.roomForTab(w.owner); err != nil {
		opener.tell("the page opened a tab that you cannot use: " + err.Error())
		return
	}
	source := sourceSameWindow
	if info.Window != opener.window {
		child, err := b.newWorkspace(w.owner, p, store.Workspace{Task: w.Task, Parent: w.Ref})
		if err != nil {
			logged(err)
			return
		}
		w, source = child, sourceNewWindow
	}
	t := b.addTab(p, w, info, store.Tab{Source: source})
	t.opener = opener
	if b.closeIfBlocked(t) {
		return
	}
	opener.popups = appendWithin(opener.popups, t, maxNewsPerTab)
	if source == sourceSameWindow {
		b.groupSoon(t)
	}
	// Attached at once, its dialogs can be answered and its redirects are ruled on.
	h := b.wake(t)
	b.spawn(func(ctx context.Context) error { return h.page().Prepare(ctx) })
}

// awaitPopups waits a little for the browser to report that the ticket's tab has opened that many
// tabs in all, and where the new ones lead.
func (t *Ticket) awaitPopups(count int) {
	ctx, cancel := context.WithTimeout(t.ctx, popupWait)
	defer cancel()
	blank := func(popup *tab) bool { return !popup.gone && (popup.url == "" || popup.url == policy.Blank) }
	_ = t.b.waitUntil(ctx, func() bool { return t.tab.opened >= count && !slices.ContainsFunc(t.tab.popups, blank) })
}

// takeNews returns what has happened around a tab since its last reply. Locked.
func (b *Broker) takeNews(s *session, t *tab) (news []string) {
	for _, popup := range t.popups {
		news = append(news, "new "+b.header(s, popup))
	}
	news = append(news, t.news...)
	t.popups, t.news = nil, nil
	return news
}

// closeIfBlocked closes a pop-up that reached a blocked site before we could attach to it. Locked.
func (b *Broker) closeIfBlocked(t *tab) bool {
	if t.opener == nil || t.workspace == nil || t.HandedOver || policy.Host(t.url) == "" {
		return false
	}
	if !b.blocks(t.workspace.owner, t.profile, t.url) {
		return false
	}
	t.opener.tell("a pop-up was closed: " + errBlocked(t.url).Error())
	b.closeSoon(t)
	return true
}
