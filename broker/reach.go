package broker

import (
	"context"
	"errors"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/direct"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// dial connects to a profile's debugging endpoint. Without a URL it looks for a running Chrome.
func (b *Broker) dial(ctx context.Context, p *profile, url string) (err error) {
	if url == "" {
		if url, err = direct.Discover(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, choreTimeout)
	defer cancel()
	conn, err := direct.Dial(ctx, url)
	if err != nil {
		return err
	}
	if err = b.bindDirect(ctx, p, conn); err != nil {
		_ = conn.Close()
	}
	if errors.Is(err, errHasExtension) {
		return nil
	}
	return err
}

// reach returns a profile's connection, waiting out a sleeping extension or a restart of ours.
func (b *Broker) reach(ctx context.Context, p *profile) (browser.Browser, error) {
	for wait := time.Duration(0); ; wait = exitPoll {
		if conn := b.awaitConn(ctx, p, wait); conn != nil {
			return conn, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		mayReturn := b.rejoin(ctx, p)
		err := b.locked(func() error {
			if p.conn != nil || mayReturn && time.Since(p.lostAt) < reconnectGrace {
				return nil
			}
			return model.Fail(model.EndpointUnavailable, "The browser of %s is not connected. "+
				"Call browser_open to start it again; a personal one the person must open.", p.Name)
		})
		if err != nil {
			return nil, err
		}
	}
}

// rejoin dials a disconnected profile that cannot dial us, and drops the tabs of one that has
// closed. It reports whether the browser may still be there.
func (b *Broker) rejoin(ctx context.Context, p *profile) bool {
	select {
	case p.busy <- struct{}{}:
		defer func() { <-p.busy }()
	default:
		return true
	}
	row := b.rowOf(p)
	switch {
	case b.connOf(p) != nil || row.Kind == model.Personal:
		return true
	case row.Kind == model.Attached:
		return b.dial(ctx, p, row.Locator) == nil
	case row.Kind == model.AdsPower:
		if err := b.rejoinAdsPower(ctx, p); !errors.Is(err, errNotOpen) {
			return err == nil
		}
	case b.launcher.Running(row.Locator):
		return true
	}
	b.update(func() { b.dropTabs(p) })
	return false
}

func (b *Broker) awaitConn(ctx context.Context, p *profile, limit time.Duration) (conn browser.Browser) {
	if conn = b.connOf(p); conn != nil || limit == 0 {
		return conn
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = b.waitUntil(ctx, func() bool { conn = p.conn; return conn != nil })
	return conn
}

func (b *Broker) connOf(p *profile) browser.Browser {
	return get(b, func() browser.Browser { return p.conn })
}

func (b *Broker) rowOf(p *profile) store.Profile {
	return get(b, func() store.Profile { return p.Profile })
}
