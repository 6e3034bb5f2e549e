package direct

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// target is CDP's TargetInfo.
type target struct {
	TargetID, OpenerID        browser.TabID
	Type, Subtype, URL, Title string
	EmbedderData              struct{ TabActive bool }
}

// isTab leaves out prerendered pages and the browser's own panels.
func (t target) isTab() bool {
	return t.Type == "page" && t.Subtype == "" && !strings.HasPrefix(t.URL, "devtools://")
}

func isTargetGone(err error) bool {
	refusal, ok := errors.AsType[*browser.CDPError](err)
	return ok && strings.HasPrefix(refusal.Message, "No target with given id")
}

func (b *Browser) targetSeen(params json.RawMessage) {
	var event struct{ TargetInfo target }
	if json.Unmarshal(params, &event) != nil || !event.TargetInfo.isTab() {
		return
	}
	seen := event.TargetInfo

	b.mu.Lock()
	t, known := b.tabs[seen.TargetID]
	if !known {
		t = &tab{b: b, id: seen.TargetID, closed: make(chan struct{})}
		t.info = browser.TabInfo{ID: t.id, Opener: seen.OpenerID}
		b.tabs[t.id] = t
	}
	before := t.info
	t.info.URL, t.info.Title = seen.URL, seen.Title
	now, started := t.info, b.started
	b.mu.Unlock()

	switch {
	case !known:
		b.locate(t, started && now.Opener != "")
	case now != before && now.Window != "":
		b.changes.Report(func(o browser.Observer) { o.TabChanged(now) })
	}
}

// locate learns a new tab's window. Nothing is reported of the tab before that.
func (b *Browser) locate(t *tab, announce bool) {
	b.call("Browser.getWindowForTarget", object{"targetId": t.id}, func(result json.RawMessage, err error) {
		b.mu.Lock()
		t.info.Window = windowIn(result)
		info := t.info
		b.mu.Unlock()
		if announce && err == nil {
			b.changes.Report(func(o browser.Observer) { o.TabOpened(info) })
		}
	})
}

func (b *Browser) targetDestroyed(params json.RawMessage) {
	id := browser.TabID(gjson.GetBytes(params, "targetId").Str)
	b.mu.Lock()
	t := b.tabs[id]
	delete(b.tabs, id)
	b.mu.Unlock()
	if t != nil {
		b.changes.Report(func(o browser.Observer) { o.TabClosed(id) })
		close(t.closed)
	}
}

// OpenTab opens the tab in the last focused window, since CDP cannot name one.
func (b *Browser) OpenTab(ctx context.Context, _ browser.WindowID) (browser.TabInfo, error) {
	return b.createTarget(ctx, object{"url": "about:blank", "background": true})
}

// OpenWindow implements browser.Browser.
func (b *Browser) OpenWindow(ctx context.Context) (browser.TabInfo, error) {
	return b.createTarget(ctx, object{"url": "about:blank", "background": true, "newWindow": true})
}

func (b *Browser) createTarget(ctx context.Context, params object) (browser.TabInfo, error) {
	var created struct{ TargetID browser.TabID }
	if err := b.send(ctx, "Target.createTarget", params, &created); err != nil {
		return browser.TabInfo{}, err
	}
	window, err := b.Start("Browser.getWindowForTarget", object{"targetId": created.TargetID}).Wait(ctx)
	return browser.TabInfo{ID: created.TargetID, Window: windowIn(window), URL: "about:blank"}, err
}

// CloseTabs returns once the tabs are gone.
func (b *Browser) CloseTabs(ctx context.Context, ids ...browser.TabID) error {
	closing := map[*tab]browser.Pending{}
	for _, id := range ids {
		if t := b.Tab(id).(*tab); t.closed != nil {
			closing[t] = b.Start("Target.closeTarget", object{"targetId": id})
		}
	}
	for t, asked := range closing {
		if _, err := asked.Wait(ctx); err != nil && !isTargetGone(err) {
			return err
		}
		select {
		case <-t.closed:
		case <-b.done:
			return browser.ErrDisconnected
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// ShowTab implements browser.Browser.
func (b *Browser) ShowTab(ctx context.Context, id browser.TabID) error {
	err := b.send(ctx, "Target.activateTarget", object{"targetId": id}, nil)
	if isTargetGone(err) {
		return browser.ErrTabGone
	}
	return err
}
