package broker

import (
	"context"
	"errors"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// An AdsPower or attached profile is driven over its debugging endpoint, until our extension dials
// in from the same browser. From then on it is driven through that.

var (
	errHasExtension = errors.New("the profile is connected through the extension")
	errInUse        = errors.New("a call is under way in the profile")
)

// direct reports whether the profile is connected over a debugging endpoint.
func (p *profile) direct() bool { return p.conn != nil && p.Identity == "" }

// bindDirect connects a profile over a debugging endpoint, unless its extension comes first.
func (b *Broker) bindDirect(ctx context.Context, p *profile, conn browser.Browser) error {
	// After a restart of ours, only the extension knows the tabs that were opened through it.
	if get(b, func() bool { return p.Identity != "" && len(p.tabs) > 0 }) && b.awaitConn(ctx, p, returnWait) != nil {
		return errHasExtension
	}
	twin := b.personalTwin(ctx, conn)
	return b.bind(ctx, p, conn, func() error {
		if p.conn != nil && !p.direct() {
			return errHasExtension
		}
		if twin != nil && b.inUse(twin) {
			return model.Fail(model.ProfileActiveWork, "That browser is connected already as %s, and in use. Use that profile, or end its workspaces first.", twin.Name)
		}
		return b.absorb(p, twin)
	})
}

// bindExtension connects a profile through its extension. One that is driven directly changes over
// between calls, and keeps its tabs.
func (b *Broker) bindExtension(p *profile, conn browser.Browser) error {
	for {
		err := b.tryExtension(p, conn)
		if !errors.Is(err, errInUse) {
			return err
		}
		select {
		case <-time.After(exitPoll):
		case <-conn.Done():
			return browser.ErrDisconnected
		case <-b.ctx.Done():
			return errStopping()
		}
	}
}

func (b *Broker) tryExtension(p *profile, conn browser.Browser) (err error) {
	ctx, cancel := context.WithTimeout(b.ctx, choreTimeout)
	defer cancel()
	var targets map[browser.TabID]browser.TabID
	if get(b, p.direct) {
		if get(b, p.atWork) {
			return errInUse
		}
		if targets, err = targetsOf(ctx, conn); err != nil {
			return err
		}
	}
	return b.bind(ctx, p, conn, func() error {
		if !p.direct() {
			return nil
		}
		return b.changeDriver(p, conn.Info().Run, targets)
	})
}

// atWork reports whether the profile has a call, or state in a tab that a new attachment would undo. Locked.
func (p *profile) atWork() bool {
	for _, t := range p.tabs {
		if t.handle != nil && (t.handle.pinned || t.handle.busy) {
			return true
		}
	}
	return p.queued > 0
}

// changeDriver gives a profile's tabs the IDs that they have in the extension's run. Locked.
func (b *Broker) changeDriver(p *profile, run string, targets map[browser.TabID]browser.TabID) error {
	if p.atWork() {
		return errInUse
	}
	renamed := map[browser.TabID]*tab{}
	for id, t := range p.tabs {
		if targets[id] == "" {
			// It opened after the extension listed them, or is closing.
			return errInUse
		}
		renamed[targets[id]] = t
	}
	b.disconnect(p)
	p.Run, p.tabs = run, renamed
	for id, t := range renamed {
		t.BrowserID = id
		b.note(t.Tab)
	}
	return nil
}
