package broker

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"tabwarden/broker/browser"
)

// follow keeps the extension's own UI up to date until the connection ends.
func (b *Broker) follow(p *profile, conn browser.Browser) {
	ctx, cancel := context.WithCancel(b.ctx)
	defer cancel()
	b.background.Go(func() {
		var shown browser.View
		b.Watch(ctx, func() bool {
			if view := get(b, func() browser.View { return b.viewOf(p) }); !reflect.DeepEqual(view, shown) {
				shown = view
				conn.Display(view)
			}
			return true
		})
	})
	select {
	case <-conn.Done():
	case <-ctx.Done():
	}
	b.update(func() {
		if p.conn == conn {
			b.disconnect(p)
		}
	})
}

// viewOf is what a profile's extension shows. Locked.
func (b *Broker) viewOf(p *profile) browser.View {
	view := browser.View{
		Profile: p.DisplayName, Paused: p.Paused || p.Killed || b.settings[pausedSetting] != "",
		Tabs: []browser.TabView{}, Chats: []browser.Chat{},
	}
	for _, t := range p.tabs {
		view.Tabs = append(view.Tabs, browser.TabView{
			ID: t.BrowserID, Ref: t.Ref, Shared: t.offered(), Holder: t.holder(), Working: t.working,
		})
	}
	slices.SortFunc(view.Tabs, func(a, b browser.TabView) int { return compareRefs(a.Ref, b.Ref) })
	for _, c := range b.clients {
		if len(c.chat.entries) > 0 || c.present() && !c.Revoked {
			view.Chats = append(view.Chats, browser.Chat{
				Client: c.Name, Listening: c.chat.listeners > 0, Entries: append([]browser.ChatEntry{}, c.chat.entries...),
			})
		}
	}
	slices.SortFunc(view.Chats, func(a, b browser.Chat) int { return strings.Compare(a.Client, b.Client) })
	return view
}
