package broker

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// How a tab came to its workspace.
const (
	sourceInitial    = "workspace_initial"
	sourceCreated    = "agent_created"
	sourceSameWindow = "same_window_child"
	sourceNewWindow  = "new_window_child"
	sourceShared     = "shared_by_person"
)

// tab is a tab that agents can reach.
type tab struct {
	store.Tab
	profile   *profile
	workspace *workspace
	// opener is the tab whose page opened this one, and opened counts those that this one has opened.
	opener *tab
	opened int
	// popups are those among them that no reply has told of yet.
	popups []*tab

	url, title string
	window     browser.WindowID
	active     bool
	// gone is set once the tab has closed or is the person's again.
	gone bool

	handle *handle
	// detaching counts the attachments that are on their way out.
	detaching int
	// lane holds the mutations in order of arrival. The first one runs.
	lane []*Ticket
	// calls are the tickets that are in the page now.
	calls    []*Ticket
	lastUsed time.Time
	working  bool
	news     []string
}

// closedTab lets us tell a client that its tab has closed, and anyone else that there is none.
type closedTab struct{ ref, client string }

// holder returns the client whose live session holds the tab's lease, or "".
func (t *tab) holder() string {
	if t.workspace == nil || !t.workspace.owner.live() {
		return ""
	}
	return t.workspace.owner.Client
}

// offered reports whether the person shared the tab for any agent to work in.
func (t *tab) offered() bool { return t.SharedSite != "" && !t.ReadOnly }

// tell leaves a line of news for the tab's next reply.
func (t *tab) tell(line string) {
	t.news = appendWithin(t.news, line, maxNewsPerTab)
}

func (b *Broker) holdTab(p *profile, w *workspace, row store.Tab) *tab {
	t := &tab{Tab: row, profile: p, workspace: w}
	b.tabs[row.Ref], p.tabs[row.BrowserID] = t, t
	if w != nil {
		w.tabs[row.Ref] = t
	}
	return t
}

// addTab gives a browser's tab a ref. The row says where it came from; w may be nil. Locked.
func (b *Broker) addTab(p *profile, w *workspace, info browser.TabInfo, row store.Tab) *tab {
	row.Ref, row.Profile, row.BrowserID, row.HeldSince, row.NextRef = b.newRef(tabRef), p.Ref, info.ID, now(), 1
	if w != nil {
		row.Workspace = w.Ref
	}
	t := b.holdTab(p, w, row)
	t.url, t.title, t.window, t.active = info.URL, info.Title, info.Window, info.Active
	if w != nil && row.SharedSite == "" && row.Source != sourceSameWindow && w.Window != info.Window {
		w.Window = info.Window
		logged(b.saveWorkspace(w))
	}
	b.note(row)
	return t
}

// tabChanged takes in what the browser now says of a tab. Locked.
func (b *Broker) tabChanged(t *tab, info browser.TabInfo) {
	t.url, t.title, t.window = t.masked(info.URL), t.masked(info.Title), info.Window
	if info.Active != t.active {
		t.active = info.Active
		if h := t.handle; h != nil {
			b.later(func() { h.page().SetWatched(info.Active) })
		}
		if info.Active && !t.Activated {
			t.Activated = true
			b.note(t.Tab)
		}
	}
	b.notify()
	b.closeIfBlocked(t)
}

var queryPart = regexp.MustCompile(`[^?#&=]+`)

// masked hides what a form has put into an address that the browser reports, as the page does in its
// own results. The title of a page that has none is its address too. Locked.
func (t *tab) masked(address string) string {
	query := strings.IndexAny(address, "?#")
	if query < 0 || t.handle == nil || t.handle.mask == nil {
		return address
	}
	// Part by part, so that a parameter is not masked for its name alone.
	return address[:query] + queryPart.ReplaceAllStringFunc(clip(address[query:], maxQueryLength), t.handle.mask)
}

// roomForTab fails if a session has all the tabs that it may. Locked.
func (b *Broker) roomForTab(s *session) error {
	held := 0
	for _, t := range b.tabs {
		if s.owns(t.workspace) {
			held++
		}
	}
	if held >= maxTabsPerSession {
		return model.Fail(model.TabCreationFailed, "This session has %d tabs open. Close some with browser_tabs.", held)
	}
	return nil
}

// closeSoon closes a tab without waiting for the browser. Locked.
func (b *Broker) closeSoon(t *tab) {
	if conn, id := t.profile.conn, t.BrowserID; conn != nil {
		b.spawn(func(ctx context.Context) error { return conn.CloseTabs(ctx, id) })
	}
	b.dropTab(t)
}

// giveUp leaves a tab open and makes it the person's alone. Locked.
func (b *Broker) giveUp(t *tab) {
	if conn, id := t.profile.conn, t.BrowserID; conn != nil && t.SharedSite == "" {
		b.spawn(func(ctx context.Context) error { return conn.UngroupTabs(ctx, id) })
	}
	b.letGo(t)
}

// letGo detaches from a tab that stays open, and forgets it. Locked.
func (b *Broker) letGo(t *tab) {
	b.retire(t)
	b.dropTab(t)
}

// dropTab forgets a tab. Its ref is never used again. Locked.
func (b *Broker) dropTab(t *tab) {
	if t.gone {
		return
	}
	t.gone, t.opener = true, nil
	for _, call := range t.calls {
		if call.parked != "" {
			call.cancel(errTabClosed(t.Ref))
		}
	}
	b.dropHandle(t)
	delete(b.tabs, t.Ref)
	delete(t.profile.tabs, t.BrowserID)
	logged(b.erase(t.Tab))
	if w := t.workspace; w != nil {
		b.closedTabs = appendWithin(b.closedTabs, closedTab{t.Ref, w.owner.Client}, maxClosedTabs)
		delete(w.tabs, t.Ref)
		b.endIfEmpty(w)
	}
}

// dropTabs forgets the tabs of a browser that has closed. Locked.
func (b *Broker) dropTabs(p *profile) {
	for _, t := range p.tabs {
		b.dropTab(t)
	}
}

// errNoTab explains to a session why a ref names no tab of its own. Locked.
func (b *Broker) errNoTab(s *session, ref string) error {
	if slices.Contains(b.closedTabs, closedTab{ref, s.Client}) {
		return errTabClosed(ref)
	}
	return model.Fail(model.TabNotFound, "You have no tab %.40q. List yours with browser_tabs, or open one with browser_open.", ref)
}

func errTabClosed(ref string) error {
	return model.Fail(model.TabClosed, "Tab %s has closed, or is the person's again. Open another with browser_open.", ref)
}

// tabRow returns a tab's record as it is now, and whether the tab has gone.
func (b *Broker) tabRow(t *tab) (row store.Tab, gone bool) {
	b.quietly(func() { row, gone = t.Tab, t.gone })
	return row, gone
}
