package broker

import (
	"context"
	"os"
	"slices"

	"tabwarden/broker/browser"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

// ExtraCall is a checked call of one of the extra tools.
type ExtraCall struct {
	extra.Action
	Tool, Verb string
	// Key is an idempotency key, which belongs to Args.
	Key  string
	Args any
}

// Extra is browser_arrange, browser_data, browser_record and browser_emulate.
func (b *Broker) Extra(caller model.Caller, c ExtraCall) (*Ticket, error) {
	j := job{tool: c.Tool, event: eventAct, detail: c.Tool + " " + c.Verb, mutates: c.Mutates, key: c.Key, args: c.Args}
	switch c.Permission {
	case extra.RunScripts:
		j.event, j.needs = eventScript, model.MayScript
	case extra.UseData:
		j.event, j.needs = eventData, model.MayReadData
	}
	h := &extraHost{}
	j.admit = func(t *Ticket) error {
		h.call = call{Ticket: t}
		return h.admit(c.Action)
	}
	j.run = func(t *Ticket) (reply Reply, err error) {
		run := func() (string, error) {
			if c.Mutates {
				if err := h.Begin(0); err != nil {
					return "", err
				}
			}
			body, err := c.Run(t.ctx, h)
			return body, browserProblem(err)
		}
		if t.tab != nil {
			reply, err = t.inPage(func(*Ticket, *handle) (page.Result, error) {
				defer h.noteBusy()
				if err := h.reachTabs(); err != nil {
					return page.Result{}, err
				}
				body, err := run()
				return page.Result{Body: body}, err
			})
			if len(h.tabs) > 1 {
				reply.Header = ""
			}
			return reply, err
		}
		if t.profile != nil {
			if err = h.reachProfile(); err != nil {
				return Reply{}, err
			}
		}
		reply.Body, err = run()
		return reply, err
	}
	return b.submit(caller, j)
}

// extraHost is the broker's side of one call of an extra tool.
type extraHost struct {
	call
	conn    browser.Browser
	tabs    []*tab
	handles map[string]*handle
}

// admit takes the leases that the action needs. Locked.
func (h *extraHost) admit(action extra.Action) error {
	b, t := h.b, h.Ticket
	for _, ref := range action.Tabs {
		tb, err := b.lease(t.session, ref)
		if err != nil {
			return err
		}
		if h.tabs = append(h.tabs, tb); tb.profile != h.tabs[0].profile {
			return model.Fail(model.InvalidArgument, "Tabs %s and %s are in different profiles. Make a call for each.", h.tabs[0].Ref, ref)
		}
	}
	if len(h.tabs) > 0 {
		t.bindTab(h.tabs[0])
		// What an action does to a profile is no part of what the person shared.
		t.beyondTab = action.Scope == extra.OnProfile
		return nil
	}
	if action.Scope == extra.OnProfile {
		p, _, err := b.chooseProfile(t.session, action.Profile)
		if err != nil {
			return err
		}
		t.bindProfile(p)
	} else if len(b.profilesWhere(func(p *profile) bool { return b.granted(t.session, p, model.MayUse) })) == 0 {
		return model.Fail(model.FileNotAllowed, "The exchange folder is for agents that may use a profile. Open a page first.")
	}
	return b.hold(t.session, t.profile, nil)
}

func (h *extraHost) reachProfile() (err error) {
	if err := h.authorize(); err != nil {
		return err
	}
	if _, err := h.b.start(h.ctx, h.profile); err != nil {
		return err
	}
	if h.conn, err = h.b.reach(h.ctx, h.profile); err != nil {
		return err
	}
	return h.Proceed()
}

// reachTabs applies to every named tab the rules that the first has met on its way here.
func (h *extraHost) reachTabs() error {
	return h.b.locked(func() error {
		h.handles = map[string]*handle{}
		for _, tb := range h.tabs {
			if err := h.obstacleIn(tb); err != nil {
				return err
			}
			if !h.b.mayRead(h.session, tb.profile, tb.url) {
				return errBlocked(tb.url)
			}
			if h.handles[tb.Ref] = h.b.wake(tb); h.handles[tb.Ref] == nil {
				return browserProblem(browser.ErrNotSent)
			}
			h.conn = h.handles[tb.Ref].conn
		}
		return nil
	})
}

// noteBusy keeps a tab that records or emulates from being detached for idleness.
func (h *extraHost) noteBusy() {
	for _, handle := range h.handles {
		if handle != nil {
			busy := handle.extra().Busy()
			h.b.update(func() { handle.busy = busy })
		}
	}
}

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
