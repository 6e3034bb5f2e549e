// Package hub carries requests to devices: down a tunnel that this replica holds, or by way of the
// replica that does.
package hub

import (
	"context"
	"errors"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/registry"
	"tabwarden/broker/remote/wire"
)

// Hub is one replica's tunnels. It is safe for concurrent use.
type Hub struct {
	registry *registry.Registry
	presence kv.Table[presence]
	cluster  *cluster
	draining atomic.Bool

	// ctx ends at Close.
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	tunnels map[string]*tunnel
}

// Start joins the replicas that use the store. They reach this one on listener, by address; a lone
// replica has neither.
func Start(store kv.Store, listener net.Listener, address string) (*Hub, error) {
	h := &Hub{
		registry: registry.New(store),
		presence: kv.NewTable[presence](store, "presence", presenceLifetime),
		tunnels:  map[string]*tunnel{},
	}
	var err error
	if h.cluster, err = newCluster(store, address, h.peerRoutes()); err != nil {
		return nil, err
	}
	if _, err := h.cluster.beat(context.Background()); err != nil {
		return nil, err
	}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	if listener != nil {
		h.running.Go(func() { h.cluster.serve(listener) })
	}
	h.running.Go(h.keepAlive)
	h.running.Go(h.keepPresence)
	return h, nil
}

// Hold makes conn the device's tunnel, in place of any other on any replica. It closes conn if it fails.
func (h *Hub) Hold(ctx context.Context, device string, conn *wire.Conn) error {
	t, err := openTunnel(ctx, device, conn)
	if err == nil {
		err = h.announce(ctx, t)
	}
	if err == nil {
		err = h.add(t)
	}
	if err != nil {
		conn.Close()
		return err
	}
	// The device may have been revoked, or have connected again, since it was let in.
	h.reviewHere(ctx, device)
	return nil
}

func (h *Hub) add(t *tunnel) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	rival := h.tunnels[t.device]
	if h.draining.Load() || rival != nil && rival.since > t.since {
		return errors.New("the tunnel is no longer wanted")
	}
	if rival != nil {
		h.running.Go(func() { rival.conn.CloseWith(wire.CloseReplaced) })
	}
	h.tunnels[t.device] = t
	h.running.Go(func() {
		<-t.conn.Done()
		h.remove(t)
		h.withdraw(t)
	})
	return nil
}

func (h *Hub) remove(t *tunnel) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.tunnels[t.device] == t {
		delete(h.tunnels, t.device)
	}
}

func (h *Hub) tunnel(device string) *tunnel {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.tunnels[device]
}

func (h *Hub) all() []*tunnel {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.tunnels))
}

// Held returns how many devices this replica holds.
func (h *Hub) Held() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.tunnels)
}

// Draining reports whether the replica has stopped taking tunnels.
func (h *Hub) Draining() bool { return h.draining.Load() }

// Drain sends the devices elsewhere, and closes each tunnel once its calls have finished or ctx ends.
func (h *Hub) Drain(ctx context.Context) {
	h.draining.Store(true)
	var leaving sync.WaitGroup
	for _, t := range h.all() {
		leaving.Go(func() { t.drain(ctx) })
	}
	leaving.Wait()
}

// Close lets replies on their way to other replicas finish until ctx ends, and leaves the cluster.
func (h *Hub) Close(ctx context.Context) {
	h.draining.Store(true)
	for _, t := range h.all() {
		t.conn.Close()
	}
	h.cluster.stop(ctx)
	h.cancel()
	h.running.Wait()
	h.cluster.leave()
}

// sleep reports whether the whole time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
