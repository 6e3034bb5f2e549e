package hub

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"tabwarden/broker/remote/wire"
)

const (
	presenceLifetime = time.Minute
	renewEvery       = presenceLifetime / 3
	beatEvery        = time.Second
	storeTimeout     = 3 * time.Second
	reviewsAtOnce    = 8
)

var errReplaced = errors.New("the device has a newer tunnel")

// presence says where a device's newest tunnel is.
type presence struct {
	// Replica is the cluster address of the replica that holds it.
	Replica string `json:"replica"`
	Since   int64  `json:"since"`
}

// Connected reports whether any replica holds the device.
func (h *Hub) Connected(ctx context.Context, device string) (bool, error) {
	return h.presence.Has(ctx, device)
}

// Review has the replicas that may hold a device close its tunnel if it has been revoked.
func (h *Hub) Review(ctx context.Context, device string) {
	if where, err := h.presence.Get(ctx, device); err == nil {
		h.cluster.nudge(ctx, where.Replica, device)
	}
	h.reviewHere(ctx, device)
}

func (h *Hub) reviewHere(ctx context.Context, device string) {
	if t := h.tunnel(device); t != nil {
		_ = h.review(ctx, t) // keepPresence will try again
	}
}

// announce points the other replicas at a new tunnel.
func (h *Hub) announce(ctx context.Context, t *tunnel) error {
	var former *presence
	err := h.presence.Update(ctx, t.device, func(old *presence) (*presence, error) {
		former, t.since = old, time.Now().UnixNano()
		if old != nil {
			t.since = max(t.since, old.Since+1) // the replicas' clocks may differ
		}
		return &presence{Replica: h.cluster.address, Since: t.since}, nil
	})
	if err == nil && former != nil {
		go h.cluster.nudge(h.ctx, former.Replica, t.device)
	}
	return err
}

// review closes a tunnel that is revoked or replaced, and renews the presence of any other.
func (h *Hub) review(ctx context.Context, t *tunnel) error {
	paired, err := h.registry.Exists(ctx, t.device)
	if err != nil {
		return err
	}
	if !paired {
		t.conn.CloseWith(wire.CloseRevoked)
		return nil
	}
	if h.draining.Load() {
		return nil // its replacement is expected, and its calls may finish
	}
	err = h.presence.Update(ctx, t.device, func(old *presence) (*presence, error) {
		if old != nil && old.Since > t.since || h.tunnel(t.device) != t {
			return nil, errReplaced
		}
		return &presence{Replica: h.cluster.address, Since: t.since}, nil
	})
	if errors.Is(err, errReplaced) {
		t.conn.CloseWith(wire.CloseReplaced)
		return nil
	}
	return err
}

func (h *Hub) withdraw(t *tunnel) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	// If the store is away, the presence expires.
	_ = h.presence.Update(ctx, t.device, func(old *presence) (*presence, error) {
		if old == nil || old.Since != t.since {
			return nil, errReplaced
		}
		return nil, nil
	})
}

// keepAlive renews the replica's own record, and so notices when the store has lost recent writes.
func (h *Hub) keepAlive() {
	for sleep(h.ctx, beatEvery) {
		if intact, err := h.cluster.beat(h.ctx); err == nil && !intact {
			slog.Info("the store was away or has lost data; announcing all devices again")
			h.running.Go(h.reviewAll)
		}
	}
}

func (h *Hub) keepPresence() {
	for sleep(h.ctx, renewEvery) {
		h.reviewAll()
	}
}

func (h *Hub) reviewAll() {
	group, ctx := errgroup.WithContext(h.ctx)
	group.SetLimit(reviewsAtOnce)
	for _, t := range h.all() {
		group.Go(func() error { return h.review(ctx, t) })
	}
	if err := group.Wait(); err != nil && h.ctx.Err() == nil {
		slog.Warn("presence was not renewed", "error", err)
	}
}
