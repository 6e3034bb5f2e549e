package broker

import (
	"context"
	"crypto/subtle"
	"errors"
	"log/slog"
	"strings"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

const rivalTimeout = 2 * time.Second

// Accept takes the connection of an extension that has dialled in.
func (b *Broker) Accept(conn browser.Browser) {
	p, err := b.identify(conn)
	if err == nil {
		err = b.bindExtension(p, conn)
	}
	if err != nil {
		slog.Warn("refused a browser", "error", err)
		_ = conn.Close()
	}
}

// identify finds the record of the profile that an extension runs in, or makes one.
func (b *Broker) identify(conn browser.Browser) (*profile, error) {
	ctx, cancel := context.WithTimeout(b.ctx, choreTimeout)
	defer cancel()
	info := conn.Info()
	p := get(b, func() *profile { return b.recognize(info) })
	if p != nil && b.hasRival(ctx, p, info) {
		return nil, errors.New("its profile is connected already")
	}
	if p == nil || get(b, func() bool { return p.Kind == model.Personal && p.Run != info.Run }) {
		if twin := b.debuggedTwin(ctx, conn); twin != nil {
			return twin, b.locked(func() error { return b.absorb(twin, p) })
		}
	}
	return try(b, func() (*profile, error) {
		if p := b.recognize(info); p != nil {
			return p, nil
		}
		return b.addProfile(store.Profile{Kind: model.Personal, Identity: info.Identity})
	})
}

// recognize returns the profile that an extension's launch token or key belongs to, or nil. Locked.
func (b *Broker) recognize(info browser.Info) *profile {
	var byKey *profile
	for _, p := range b.allProfiles() {
		if p.LaunchToken != "" && subtle.ConstantTimeCompare([]byte(p.LaunchToken), []byte(info.LaunchToken)) == 1 {
			return p
		}
		// AdsPower copies profiles, keys and all, so there a key holds for one run of the browser.
		if byKey == nil && p.Identity == info.Identity && (p.Kind != model.AdsPower || p.Run == info.Run) {
			byKey = p
		}
	}
	return byKey
}

// hasRival reports whether another browser is connected as the profile. A copy of a profile's
// folder has its key too, and must not take the place of the one that works.
func (b *Broker) hasRival(ctx context.Context, p *profile, info browser.Info) bool {
	rival := b.connOf(p)
	if rival == nil || rival.Info().Run == info.Run {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, rivalTimeout)
	defer cancel()
	_, err := rival.Inventory(ctx)
	return err == nil
}

// bind makes conn the profile's connection, once our tabs agree with what the browser really has.
// prepare runs under the lock just before, and may still refuse.
func (b *Broker) bind(ctx context.Context, p *profile, conn browser.Browser, prepare func() error) error {
	inventory, err := conn.Inventory(ctx)
	if err != nil {
		return err
	}
	err = b.locked(func() error {
		if b.closing || b.profiles[p.Ref] == nil {
			return errStopping()
		}
		if err := prepare(); err != nil {
			return err
		}
		b.disconnect(p)
		info := conn.Info()
		if info.Run != p.Run {
			b.dropTabs(p)
			clear(p.windows)
		}
		p.conn, p.problem, p.Run, p.Identity = conn, nil, info.Run, info.Identity
		p.Browser = strings.TrimSpace(info.Product + " " + info.Version)
		b.note(p.Profile)
		b.reconcile(p, inventory)
		b.background.Go(func() { b.follow(p, conn) })
		return nil
	})
	if err == nil {
		conn.Observe(observer{b, p, conn})
	}
	return err
}

// reconcile brings a profile's tabs and windows in line with a fresh inventory. Locked.
func (b *Broker) reconcile(p *profile, inventory browser.Inventory) {
	b.noteWindows(p, inventory.Windows)
	open := map[browser.TabID]bool{}
	for _, info := range inventory.Tabs {
		open[info.ID] = true
		if t := p.tabs[info.ID]; t != nil {
			b.tabChanged(t, info)
		} else if info.Opener != "" {
			b.adoptChild(p, info)
		}
	}
	for id, t := range p.tabs {
		if !open[id] {
			b.dropTab(t)
		}
	}
}

// disconnect ends a profile's connection. Its tabs stay, in case the browser comes back. Locked.
func (b *Broker) disconnect(p *profile) {
	p.openElsewhere = false
	conn := p.conn
	if conn == nil {
		return
	}
	p.conn, p.lostAt = nil, time.Now()
	for _, t := range p.tabs {
		b.dropHandle(t)
	}
	b.later(func() { _ = conn.Close() })
	b.notify()
}
