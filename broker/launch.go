package broker

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/direct"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// A browser's exit is not an event, so those who wait for its extension look for it this often.
const exitPoll = 200 * time.Millisecond

// start makes sure that a profile runs and is connected. It reports whether it launched the browser.
func (b *Broker) start(ctx context.Context, p *profile) (launched bool, err error) {
	if get(b, func() bool { return p.conn != nil && p.transition == "" }) {
		return false, nil
	}
	if b.rowOf(p).Kind == model.Personal {
		_, err := b.reach(ctx, p)
		return false, err
	}
	err = b.transit(ctx, p, model.Starting, func(ctx context.Context, row store.Profile) error {
		switch {
		case b.connOf(p) != nil:
			return nil
		case row.Kind == model.Managed:
			launched = !b.launcher.Running(row.Locator)
			return b.startManaged(ctx, p, launched)
		case row.Kind == model.AdsPower:
			launched, err = b.startAdsPower(ctx, p)
			return err
		}
		return b.dial(ctx, p, row.Locator)
	})
	return launched, err
}

// stop closes a profile's browser cleanly. check, which runs under the lock, may still refuse.
func (b *Broker) stop(ctx context.Context, p *profile, check func() error) error {
	return b.transit(ctx, p, model.Stopping, func(ctx context.Context, row store.Profile) error {
		err := b.locked(check)
		if err == nil {
			b.ungroupAll(ctx, p)
		}
		switch {
		case err != nil:
		case row.Kind == model.Managed:
			err = b.launcher.Stop(ctx, row.Locator)
		case row.Kind == model.AdsPower:
			err = b.stopAdsPower(ctx, row.Locator)
		default:
			err = model.Fail(model.ProfileForbidden, "Tabwarden did not start %s, so it does not stop it. The person can close that browser.", row.Name)
		}
		if err == nil {
			b.update(func() {
				b.disconnect(p)
				b.dropTabs(p)
			})
		}
		return err
	})
}

// ungroupAll keeps Chrome from saving our tab groups as it closes.
func (b *Broker) ungroupAll(ctx context.Context, p *profile) {
	var own []browser.TabID
	conn := get(b, func() browser.Browser {
		for id, t := range p.tabs {
			if t.SharedSite == "" && p.Kind == model.Managed {
				own = append(own, id)
			}
		}
		return p.conn
	})
	if conn != nil && len(own) > 0 {
		ctx, cancel := context.WithTimeout(ctx, closeGrace)
		defer cancel()
		_ = conn.UngroupTabs(ctx, own...)
	}
}

// transit runs a start or a stop: one at a time in a profile, and a few at a time in all.
func (b *Broker) transit(ctx context.Context, p *profile, state model.ProfileState, work func(context.Context, store.Profile) error) error {
	queue, cancel := context.WithTimeoutCause(ctx, launchTimeout,
		model.Fail(model.ProfileQueueTimeout, "Other browsers took too long to start or stop. Try again."))
	defer cancel()
	if err := acquire(queue, p.busy); err != nil {
		return err
	}
	defer func() { <-p.busy }()
	if err := b.takeLaunchSlot(queue); err != nil {
		return err
	}
	defer func() { <-b.launches }()

	row, err := try(b, func() (store.Profile, error) {
		if b.profiles[p.Ref] == nil {
			return p.Profile, model.Fail(model.ProfileNotFound, "The profile %s was removed. Choose another.", p.Name)
		}
		p.transition, p.problem = state, nil
		b.notify()
		return p.Profile, nil
	})
	if err != nil {
		return err
	}
	err = work(ctx, row)
	b.update(func() {
		p.transition = ""
		if err != nil && state == model.Starting && ctx.Err() == nil {
			p.problem = model.AsProblem(err)
		}
	})
	return err
}

func (b *Broker) takeLaunchSlot(ctx context.Context) error {
	defer b.update(func() { b.waitingLaunch-- })
	err := b.locked(func() error {
		defer func() { b.waitingLaunch++ }()
		return b.roomToLaunch()
	})
	if err != nil {
		return err
	}
	return acquire(ctx, b.launches)
}

// roomToLaunch fails if the queue of starts and stops is full. Locked.
func (b *Broker) roomToLaunch() error {
	if b.waitingLaunch >= maxWaitingLaunches {
		return model.Fail(model.ProfileQueueFull, "%d browsers are waiting to start or stop. Try again when some have.", maxWaitingLaunches)
	}
	return nil
}

func acquire(ctx context.Context, semaphore chan<- struct{}) error {
	select {
	case semaphore <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (b *Broker) startManaged(ctx context.Context, p *profile, launch bool) error {
	row, err := try(b, func() (store.Profile, error) {
		if !launch {
			return p.Profile, nil
		}
		p.LaunchToken = rand.Text()
		return p.Profile, b.save(p.Profile)
	})
	if err == nil {
		err = b.launcher.Start(ctx, row.Locator, row.LaunchToken)
	}
	for deadline := time.Now().Add(launchTimeout); err == nil && b.awaitConn(ctx, p, exitPoll) == nil; {
		switch {
		case ctx.Err() != nil:
			err = context.Cause(ctx)
		case time.Now().After(deadline):
			err = model.Fail(model.ExtensionTimeout, "The browser of %s runs, but its extension did not connect. Run tabwarden doctor.", row.Name)
		case b.launcher.Running(row.Locator):
		case !launch:
			// It was on its way out when we looked.
			return b.startManaged(ctx, p, true)
		default:
			err = model.Fail(model.EndpointUnavailable, "The browser of %s closed as it started. Run tabwarden doctor.", row.Name)
		}
	}
	return err
}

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
	return b.bind(ctx, p, conn)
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
