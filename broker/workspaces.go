package broker

import (
	"cmp"
	"context"
	"strconv"
	"sync"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// Why a workspace is over.
const (
	endedEmpty      = "empty"
	endedTerminated = "terminated"
)

var groupColors = []string{"blue", "purple", "cyan", "green", "orange", "pink", "yellow"}

// workspace is one task's tabs in one window, shown as a tab group.
type workspace struct {
	store.Workspace
	profile *profile
	owner   *session
	tabs    map[string]*tab
	// opening counts the tabs on their way in, which keep an empty workspace from ending.
	opening int
	// controls counts the unfinished stops and terminations, which go before commands.
	controls int
	// terminating is set from when a termination commits until it has succeeded or failed.
	terminating bool
	// grouping keeps two new tabs from making a group each.
	grouping sync.Mutex
}

func (w *workspace) title() string { return cmp.Or(w.Task, w.owner.Client) }

func (w *workspace) group() browser.Group {
	number, _ := strconv.Atoi(w.Ref[len(workspaceRef):])
	return browser.Group{ID: w.Group, Title: w.title(), Color: groupColors[number%len(groupColors)]}
}

func (b *Broker) holdWorkspace(p *profile, owner *session, row store.Workspace) *workspace {
	w := &workspace{Workspace: row, profile: p, owner: owner, tabs: map[string]*tab{}}
	b.workspaces[row.Ref] = w
	return w
}

// newWorkspace begins a workspace. It ends again unless it gets a tab. Locked.
func (b *Broker) newWorkspace(s *session, p *profile, row store.Workspace) (*workspace, error) {
	row.Ref, row.Profile, row.Owner, row.UpdatedAt = b.newRef(workspaceRef), p.Ref, s.Ref, now()
	if err := b.save(row); err != nil {
		return nil, err
	}
	return b.holdWorkspace(p, s, row), nil
}

// findWorkspace returns the lineage's newest workspace for a task in a profile, ended or not. Locked.
func (b *Broker) findWorkspace(s *session, p *profile, task string) (found *workspace) {
	for _, w := range b.workspaces {
		if w.profile != p || !s.owns(w) || w.Task != task || w.Parent != "" {
			continue
		}
		if w.Ending == "" {
			return w
		}
		if found == nil || compareRefs(w.Ref, found.Ref) > 0 {
			found = w
		}
	}
	return found
}

// workspaceFor returns the workspace in which a session does a task, beginning one if need be. Locked.
func (b *Broker) workspaceFor(s *session, p *profile, task string) (*workspace, error) {
	if w := b.findWorkspace(s, p, task); w != nil && w.Ending == "" {
		return w, b.hold(s, p, w)
	}
	if err := b.holdOnNewWork(s, p); err != nil {
		return nil, err
	}
	return b.newWorkspace(s, p, store.Workspace{Task: task})
}

// activeWorkspace finds a workspace that has not ended. Locked.
func (b *Broker) activeWorkspace(ref string) (*workspace, error) {
	w := b.workspaces[ref]
	if w == nil {
		return nil, model.Fail(model.WorkspaceNotFound, "There is no workspace %.40q. List the workspaces and name one of them.", ref)
	}
	return w, w.ended()
}

func (w *workspace) ended() error {
	if w.Ending == "" {
		return nil
	}
	return model.Fail(model.WorkspaceTerminated, "Workspace %s has ended. Request a new one.", w.Ref)
}

// saveWorkspace stores a change. Locked.
func (b *Broker) saveWorkspace(w *workspace) error {
	w.UpdatedAt = now()
	return b.save(w.Workspace)
}

// endIfEmpty ends a workspace whose last tab has gone. A paused one stays, or closing its tabs
// would set its agent free. Locked.
func (b *Broker) endIfEmpty(w *workspace) {
	if w.Ending == "" && len(w.tabs) == 0 && w.opening == 0 && !w.Paused {
		w.Ending = endedEmpty
		logged(b.saveWorkspace(w))
	}
}

// doneOpening lowers the count of a workspace's opening tabs. Locked.
func (b *Broker) doneOpening(w *workspace) {
	w.opening--
	b.endIfEmpty(w)
}

// handTo makes a session the owner of a workspace and of its child workspaces. Locked.
func (b *Broker) handTo(w *workspace, s *session) error {
	row := w.Workspace
	row.Owner, row.UpdatedAt = s.Ref, now()
	if err := b.save(row); err != nil {
		return err
	}
	w.Owner, w.UpdatedAt, w.owner = row.Owner, row.UpdatedAt, s
	for _, t := range w.tabs {
		t.HeldSince = now()
		b.note(t.Tab)
		b.rulesChanged(t)
	}
	for _, child := range b.childrenOf(w) {
		logged(b.handTo(child, s))
	}
	return nil
}

// childrenOf returns the active workspaces that a workspace's pages opened as new windows. Locked.
func (b *Broker) childrenOf(w *workspace) (children []*workspace) {
	for _, other := range inRefOrder(b.workspaces) {
		if other.Parent == w.Ref && other.Ending == "" {
			children = append(children, other)
		}
	}
	return children
}

// addToGroup puts a tab into its workspace's tab group, which it makes if there is none.
func (b *Broker) addToGroup(ctx context.Context, conn browser.Browser, w *workspace, id browser.TabID) error {
	w.grouping.Lock()
	defer w.grouping.Unlock()
	groupID, err := conn.GroupTabs(ctx, get(b, w.group), id)
	if err != nil {
		return err
	}
	return b.locked(func() error {
		if w.Group == groupID {
			return nil
		}
		w.Group = groupID
		return b.saveWorkspace(w)
	})
}

// groupSoon groups a tab without holding up the call. Locked.
func (b *Broker) groupSoon(t *tab) {
	if conn, w, id := t.profile.conn, t.workspace, t.BrowserID; conn != nil && t.SharedSite == "" {
		b.spawn(func(ctx context.Context) error { return b.addToGroup(ctx, conn, w, id) })
	}
}
