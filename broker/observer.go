package broker

import (
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/control"
)

// observer applies what one connection reports, for as long as it is the profile's connection.
type observer struct {
	b    *Broker
	p    *profile
	conn browser.Browser
}

func (o observer) apply(change func(b *Broker, p *profile)) {
	o.b.quietly(func() {
		if o.p.conn == o.conn {
			change(o.b, o.p)
		}
	})
}

func (o observer) TabOpened(info browser.TabInfo) {
	o.apply(func(b *Broker, p *profile) {
		if p.tabs[info.ID] == nil {
			b.adoptChild(p, info)
		}
	})
}

func (o observer) TabChanged(info browser.TabInfo) {
	o.apply(func(b *Broker, p *profile) {
		if t := p.tabs[info.ID]; t != nil {
			b.tabChanged(t, info)
		} else if info.Active {
			p.activatedAt = time.Now()
		}
	})
}

func (o observer) TabReplaced(old, replacement browser.TabID) {
	o.apply(func(b *Broker, p *profile) {
		if t := p.tabs[old]; t != nil {
			b.dropHandle(t)
			delete(p.tabs, old)
			t.BrowserID, p.tabs[replacement] = replacement, t
			b.note(t.Tab)
		}
	})
}

func (o observer) TabClosed(id browser.TabID) {
	o.apply(func(b *Broker, p *profile) {
		if t := p.tabs[id]; t != nil {
			if t.opener != nil {
				t.opener.tell("tab " + t.Ref + " closed")
			}
			b.dropTab(t)
		}
	})
}

func (o observer) Gesture(gesture browser.Gesture) {
	o.apply(func(b *Broker, p *profile) {
		switch gesture.Kind {
		case browser.Pause, browser.Cancel:
			logged(b.setPaused(control.Scope{Profile: p.Name}, true))
		case browser.Resume:
			logged(b.resumeAllIn(p))
		case browser.Say:
			b.hear(p, gesture)
		case browser.Share:
			if gesture.Tab != nil {
				b.share(p, *gesture.Tab)
			}
		case browser.Unshare:
			if gesture.Tab != nil && p.tabs[gesture.Tab.ID] != nil {
				b.auditPerson(p.Name, "stopped sharing a tab")
				b.giveUp(p.tabs[gesture.Tab.ID])
			}
		}
	})
}
