package broker

import (
	"context"
	"crypto/rand"
	"time"

	"tabwarden/broker/browser"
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
		if row.Kind != model.Managed && row.Kind != model.AdsPower {
			return model.Fail(model.ProfileForbidden, "Tabwarden did not start %s, so it does not stop it. The person can close that browser.", row.Name)
		}
		if err := b.locked(check); err != nil {
			return err
		}
		b.ungroupAll(ctx, p)
		closeBrowser := b.launcher.Stop
		if row.Kind == model.AdsPower {
			closeBrowser = b.stopAdsPower
		}
		if err := closeBrowser(ctx, row.Locator); err != nil {
			return err
		}
		b.update(func() {
			b.disconnect(p)
			b.dropTabs(p)
		})
		return nil
	})
}

// ungroupAll keeps Chrome from saving our tab groups as it closes.
func (b *Broker) ungroupAll(ctx context.Context, p *profile) {
	var own []browser.TabID
	conn := get(b, func() browser.Browser {
		for id, t := range p.tabs {
			if t.SharedSite == "" {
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
	err := b.locked(func() error {
		err := b.roomToLaunch()
		if err == nil {
			b.waitingLaunch++
		}
		return err
	})
	if err != nil {
		return err
	}
	defer b.update(func() { b.waitingLaunch-- })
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
