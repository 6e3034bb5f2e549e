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
	ctx, cancel := context.WithTimeout(b.ctx, choreTimeout)
	defer cancel()
	p, err := b.identify(ctx, conn)
	if err == nil {
		err = b.bind(ctx, p, conn)
	}
	if err != nil {
		slog.Warn("refused a browser", "error", err)
		_ = conn.Close()
	}
}

// identify finds the record of the profile that an extension runs in, or makes one.
func (b *Broker) identify(ctx context.Context, conn browser.Browser) (*profile, error) {
	info := conn.Info()
	known := func() *profile {
		found := b.profilesWhere(func(p *profile) bool {
			return p.LaunchToken != "" && subtle.ConstantTimeCompare([]byte(p.LaunchToken), []byte(info.LaunchToken)) == 1
		})
		if len(found) == 0 {
			found = b.profilesWhere(func(p *profile) bool { return p.Identity == info.Identity })
		}
		if len(found) == 0 {
			return nil
		}
		return found[0]
	}
	p := get(b, known)
	if p == nil {
		return try(b, func() (*profile, error) {
			if p := known(); p != nil {
				return p, nil
			}
			return b.addProfile(store.Profile{Kind: model.Personal, Identity: info.Identity})
		})
	}
	// A copy of a profile's folder has its key too. It must not take the place of the one that works.
	if rival := b.connOf(p); rival != nil && rival.Info().Run != info.Run {
		ctx, cancel := context.WithTimeout(ctx, rivalTimeout)
		defer cancel()
		if _, err := rival.Inventory(ctx); err == nil {
			return nil, errors.New("its profile is connected already")
		}
	}
	return p, nil
}

// bind makes conn the profile's connection, once our tabs agree with what the browser really has.
func (b *Broker) bind(ctx context.Context, p *profile, conn browser.Browser) error {
	inventory, err := conn.Inventory(ctx)
	if err == nil {
		err = b.locked(func() error {
			if b.closing || b.profiles[p.Ref] == nil {
				return errStopping()
			}
			b.disconnect(p)
			info := conn.Info()
			if info.Run != p.Run {
				b.dropTabs(p)
				clear(p.windows)
			}
			if info.Identity != "" {
				p.Identity = info.Identity
			}
			p.conn, p.problem, p.Run = conn, nil, info.Run
			p.Browser = strings.TrimSpace(info.Product + " " + info.Version)
			b.note(p.Profile)
			b.reconcile(p, inventory)
			b.background.Go(func() { b.follow(p, conn) })
			return nil
		})
	}
	if err != nil {
		_ = conn.Close()
		return err
	}
	conn.Observe(observer{b, p, conn})
	return nil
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
