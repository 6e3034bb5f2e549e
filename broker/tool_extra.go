package broker

import (
	"tabwarden/broker/browser"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

// arrangeTool moves tabs and windows, so unlike the other extra tools it may touch a verification page.
const arrangeTool = "browser_arrange"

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
	j.run = func(t *Ticket) (Reply, error) {
		if t.tab != nil {
			return h.runInTabs(c.Action)
		}
		if err := h.reachProfile(); err != nil {
			return Reply{}, err
		}
		body, err := h.run(c.Action)
		return Reply{Body: body}, err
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
	} else if !b.mayUseAnyProfile(t.session) {
		return model.Fail(model.FileNotAllowed, "The exchange folder is for agents that may use a profile. Open a page first.")
	}
	return b.hold(t.session, t.profile, nil)
}

func (h *extraHost) run(action extra.Action) (string, error) {
	if action.Mutates {
		if err := h.Begin(0); err != nil {
			return "", err
		}
	}
	body, err := action.Run(h.ctx, h)
	return body, browserProblem(err)
}

func (h *extraHost) runInTabs(action extra.Action) (Reply, error) {
	reply, err := h.inPage(func(t *Ticket, first *handle) (result page.Result, err error) {
		defer h.noteBusy()
		err = h.reachTabs()
		if err == nil && t.job.tool != arrangeTool {
			err = t.stopAtChallenge(first)
		}
		if err == nil {
			result.Body, err = h.run(action)
		}
		return result, err
	})
	if len(h.tabs) > 1 {
		reply.Header = ""
	}
	return reply, err
}

// reachProfile connects to the call's profile, if it has one.
func (h *extraHost) reachProfile() (err error) {
	if h.profile == nil {
		return nil
	}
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
