package broker

import (
	"cmp"
	"slices"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

// pageWork is what a ticket does once it is in its tab's page.
type pageWork func(t *Ticket, h *handle) (page.Result, error)

// submitOnTab submits a job that works in the page of a tab that the caller names.
func (b *Broker) submitOnTab(caller model.Caller, ref string, j job, work pageWork) (*Ticket, error) {
	j.admit = admitTab(ref)
	j.run = func(t *Ticket) (Reply, error) { return t.inPage(work) }
	return b.submit(caller, j)
}

func admitTab(ref string) func(*Ticket) error {
	return func(t *Ticket) error {
		tb, err := t.b.lease(t.session, ref)
		if err != nil {
			return err
		}
		t.bindTab(tb)
		return nil
	}
}

// inPage is the only way by which a page tool reaches a tab.
func (t *Ticket) inPage(work pageWork) (Reply, error) {
	if err := t.authorize(); err != nil {
		return Reply{}, err
	}
	if err := t.awaitTurn(); err != nil {
		return Reply{}, err
	}
	reply, lost, err := t.visit(work)
	if lost && !t.job.mutates {
		// A read has no effect, so it can simply be done again.
		reply, _, err = t.visit(work)
	}
	return reply, err
}

// visit does the work once. lost says that it failed because the connection ended under it.
func (t *Ticket) visit(work pageWork) (reply Reply, lost bool, err error) {
	h, opened, err := t.enterPage()
	if err != nil {
		return Reply{}, false, err
	}
	defer t.b.update(t.leavePage)
	result, err := work(t, h)
	if result.OpenedTabs > 0 {
		t.awaitPopups(opened + result.OpenedTabs)
	}
	lost = err != nil && h.disconnected()
	news := h.page().TakeNews()
	if recorder := h.extraInUse.Load(); recorder != nil {
		if t.job.event == eventOpen || t.job.steps > 0 {
			recorder.Acted(t.ctx)
		}
		news = append(news, recorder.TakeNews()...)
	}
	return get(t.b, func() Reply { return t.replyFrom(result, news, err) }), lost, err
}

// enterPage waits for the browser, applies the rules and marks the tab as in use.
func (t *Ticket) enterPage() (h *handle, opened int, err error) {
	for h == nil && err == nil {
		if err := t.ruleOnPage(); err != nil {
			return nil, 0, err
		}
		waitErr := t.b.waitUntil(t.ctx, func() bool {
			if err = t.obstacle(); err != nil {
				return true
			}
			if t.tab.detaching > 0 {
				return false
			}
			h, opened = t.use(), t.tab.opened
			return true
		})
		err = cmp.Or(err, waitErr)
	}
	return h, opened, err
}

// ruleOnPage waits for the browser, and applies the site rules to what the tab shows.
func (t *Ticket) ruleOnPage() error {
	b, tb := t.b, t.tab
	conn, unreachable := b.reach(t.ctx, t.profile)
	if unreachable == nil && get(b, func() bool { return tb.ReadOnly && tb.handle == nil }) {
		// The person may have gone elsewhere since they chose to show it.
		_, unreachable = b.refresh(t.ctx, conn, t.profile)
	}
	url, obstacle := try(b, func() (string, error) { return tb.url, t.obstacle() })
	if err := cmp.Or(obstacle, unreachable); err != nil || t.navigating {
		return err
	}
	return b.admitSite(t.ctx, t, t.session, t.profile, url)
}

// use marks the ticket as being in its tab's page, unless the connection has just gone. Locked.
func (t *Ticket) use() *handle {
	tb := t.tab
	h := t.b.wake(tb)
	if h != nil {
		tb.working, tb.calls = true, append(tb.calls, t)
		t.b.notify()
	}
	return h
}

// leavePage undoes use. Locked.
func (t *Ticket) leavePage() {
	tb := t.tab
	tb.calls = slices.DeleteFunc(tb.calls, func(other *Ticket) bool { return other == t })
	tb.lastUsed = time.Now()
	t.b.restIfShutOut(tb)
}

// replyFrom words a page's result, and withholds it if the tab has gone where the agent may not look. Locked.
func (t *Ticket) replyFrom(result page.Result, news []string, err error) Reply {
	b, tb := t.b, t.tab
	if result.URL != "" {
		tb.url, tb.title = result.URL, result.Title
	}
	reply := Reply{Header: b.header(t.session, tb)}
	if err == nil {
		logged(b.set(firstActionSetting, flagSet))
	}
	hidden := b.whyHidden(t.session, tb)
	switch {
	case hidden == nil:
		reply.Body, reply.Image, reply.News = result.Body, result.Image, append(news, b.takeNews(t.session, tb)...)
	case err == nil:
		why := model.AsProblem(hidden)
		reply.Problem = model.Fail(why.Code, "The call ran, so do not repeat it, but you may not see the page now. %s", why.Message)
	default:
		reply.Body = t.tally
	}
	return reply
}
