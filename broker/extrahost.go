package broker

import (
	"context"
	"os"
	"slices"

	"tabwarden/broker/browser"
	"tabwarden/broker/extra"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

// These methods make an extraHost an extra.Host.

func (h *extraHost) Browser() browser.Browser { return h.conn }

func (h *extraHost) Tab(ref string) *extra.Tab { return h.handles[ref].extra() }

func (h *extraHost) OwnTabs() (tabs []*extra.Tab) {
	handles := get(h.b, func() (handles []*handle) {
		for _, tb := range inRefOrder(h.b.tabs) {
			if tb.profile == h.profile && tb.SharedSite == "" && h.obstacleIn(tb) == nil {
				handles = append(handles, h.b.wake(tb))
			}
		}
		return handles
	})
	for _, handle := range slices.DeleteFunc(handles, func(handle *handle) bool { return handle == nil }) {
		tabs = append(tabs, handle.extra())
	}
	return tabs
}

func (h *extraHost) Adopt(_ context.Context, info browser.TabInfo) (*extra.Tab, error) {
	b := h.b
	handle, err := try(b, func() (*handle, error) {
		tb := h.profile.tabs[info.ID]
		if tb == nil {
			w, err := h.workspaceForAdopted(info)
			if err != nil {
				b.spawn(func(ctx context.Context) error { return h.conn.CloseTabs(ctx, info.ID) })
				return nil, err
			}
			if tb = b.addTab(h.profile, w, info, store.Tab{Source: sourceCreated}); w.Parent == "" {
				b.groupSoon(tb)
			}
		}
		if handle := b.wake(tb); handle != nil {
			return handle, nil
		}
		return nil, browserProblem(browser.ErrDisconnected)
	})
	if err != nil {
		return nil, err
	}
	return handle.extra(), nil
}

// workspaceForAdopted is the workspace of the call's tab or, for another window, one for that window. Locked.
func (h *extraHost) workspaceForAdopted(info browser.TabInfo) (*workspace, error) {
	b, s := h.b, h.session
	if err := b.roomForTab(s); err != nil {
		return nil, err
	}
	if h.tab != nil && !h.tab.gone && h.tab.window == info.Window {
		return h.tab.workspace, nil
	}
	if err := b.holdOnNewWork(s, h.profile); err != nil {
		return nil, err
	}
	return b.newWorkspace(s, h.profile, store.Workspace{Task: "window " + b.windowRef(h.profile, info.Window)})
}

func (h *extraHost) Admit(ctx context.Context, raw string) (string, error) {
	url, err := policy.Address(raw)
	if err != nil {
		return "", err
	}
	return url, h.b.admitSite(ctx, h.Ticket, h.session, h.profile, url)
}

func (h *extraHost) MayRead(url string) bool {
	return get(h.b, func() bool { return h.b.mayRead(h.session, h.profile, url) })
}

func (h *extraHost) ExchangeFolder() string { return h.b.home.Exchange() }

func (h *extraHost) OpenFile(name string) (*os.File, error) { return h.b.openFolders().Open(name) }

func (h *extraHost) CreateFile(name string) (*os.File, error) {
	if h.tab != nil {
		return host{h.b, h.tab}.CreateFile(name)
	}
	return h.b.openFolders().Create(name)
}
