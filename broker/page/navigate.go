package page

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// Navigate opens a URL, or goes "back", "forward" or does a "reload", and returns the new tree.
func (p *Page) Navigate(ctx context.Context, call Call, address string) (Result, error) {
	err := p.attach(ctx)
	// Navigating is the cure for a tab that has crashed or was put to sleep.
	if err != nil && !errors.Is(err, errCrashed) && !errors.Is(err, errUnresponsive) {
		return p.result(""), p.explain(ctx, err)
	}
	defer p.atWork()()
	command, err := p.navigation(ctx, address)
	if err == nil {
		err = cmp.Or(p.yieldToPerson(ctx), call.Proceed())
	}
	if err == nil {
		err = call.Begin(0)
	}
	if err != nil {
		return p.result(""), p.explain(ctx, err)
	}
	if here := p.result("").URL; p.isStuck(ctx, "") {
		// The next page would share the stuck one's process. Leaving by way of a blank one ends that.
		_, _ = p.awaitFor(ctx, p.post("", "Page.navigate", object{"url": "about:blank"}), replyTimeout) // The navigation itself will say.
		p.waitUntil(ctx, replyTimeout, func(a *attachment) bool { return !a.timedOut })
		if address == "reload" {
			command = browser.Command{Method: "Page.navigate", Params: object{"url": here}}
		}
	}
	s, stop := p.newSettler(call)
	defer stop()
	if err := s.navigate(ctx, address, command); err != nil {
		return p.result(""), p.explainAfterEffect(ctx, err)
	}
	return p.look(ctx, func() (string, error) {
		tree, err := p.tree(ctx, element{frame: topFrame})
		return p.arriveAtChallenge(p.fit(tree, openBudget), err)
	})
}

func checkAddress(address string) error {
	scheme, _, _ := strings.Cut(strings.ToLower(address), "://")
	if address == "about:blank" || ((scheme == "http" || scheme == "https") && scheme != address) {
		return nil
	}
	return model.Fail(model.URLNotAllowed, "%s is not an http or https address. Give one in full, such as https://example.com/.", Quote(clip(address, 200)))
}

// navigation returns the command that goes to an address.
func (p *Page) navigation(ctx context.Context, address string) (browser.Command, error) {
	if dialog := p.openDialog(); dialog != nil {
		return browser.Command{}, dialog.problem()
	}
	step, inHistory := map[string]int64{"back": -1, "reload": 0, "forward": 1}[address]
	if !inHistory {
		return browser.Command{Method: "Page.navigate", Params: object{"url": address}}, checkAddress(address)
	}
	// The browser answers this itself, even for a tab that has crashed.
	raw, err := p.post("", "Page.getNavigationHistory", nil).Wait(ctx)
	if err != nil {
		return browser.Command{}, err
	}
	history := gjson.ParseBytes(raw)
	entries, index := history.Get("entries").Array(), history.Get("currentIndex").Int()+step
	if index < 0 || index >= int64(len(entries)) {
		return browser.Command{}, model.Fail(model.NavigationFailed, "The tab has no page to go %s to. Open an address instead.", address)
	}
	command := browser.Command{Method: "Page.reload"}
	if step != 0 {
		command = browser.Command{Method: "Page.navigateToHistoryEntry", Params: object{"entryId": entries[index].Get("id").Int()}}
	}
	return command, checkAddress(entries[index].Get("url").Str)
}

func (s *settler) navigate(ctx context.Context, address string, command browser.Command) error {
	p := s.p
	var attached *attachment
	p.update(func(a *attachment) {
		a.revive()
		a.loads[a.topID], attached = &load{requested: time.Now()}, a
	})
	raw, err := p.awaitFor(ctx, p.tab.Start(command), loadTimeout)
	if errors.Is(err, errUnresponsive) {
		p.post("", "Page.stopLoading", nil)
		return errLoadTimeout
	}
	if err != nil {
		return err
	}
	reply := gjson.ParseBytes(raw)
	reason := reply.Get("errorText").Str
	// The reply comes a moment before the new document does. An aborted navigation leaves the old one.
	if loader := reply.Get("loaderId").Str; loader != "" && reason != "net::ERR_ABORTED" {
		p.waitUntil(ctx, replyTimeout, func(a *attachment) bool {
			return a.loaderID == loader || a.documents != s.documentsAtStart || a != attached || a.usable.Err() != nil
		})
	}
	if reply.Get("isDownload").Bool() {
		p.update(func(*attachment) { s.effects.expectDownload() })
	}
	if err := p.attach(ctx); err != nil {
		return err
	}
	if err := s.finish(ctx); err != nil {
		return err
	}
	if reason != "" && !reply.Get("isDownload").Bool() {
		return loadFailure(address, reason)
	}
	return nil
}

// finish waits for all that the call has set off, and returns why a navigation failed, if one did.
func (s *settler) finish(ctx context.Context) error {
	if err := s.settle(ctx, true); err != nil {
		return err
	}
	s.awaitDownloads(ctx)
	return s.takeFailure()
}

func (s *settler) takeFailure() (err error) {
	s.p.update(func(*attachment) { err, s.effects.failure = s.effects.failure, nil })
	return err
}

// explainAfterEffect is explain for a call whose command has gone out: if the link is lost then,
// nobody can tell what it did.
func (p *Page) explainAfterEffect(ctx context.Context, err error) error {
	lost := errors.Is(err, browser.ErrDisconnected) || errors.Is(err, browser.ErrDetached)
	if err = p.explain(ctx, err); lost && !model.HasCode(err, model.TabClosed) && !model.HasCode(err, model.ForeignFrame) {
		return model.Fail(model.OutcomeUnknown, "The connection to the tab was lost during the call, which may have taken effect. Read the page before repeating it.")
	}
	return err
}
