package broker

import (
	"context"
	"log/slog"
	"time"
)

// redrawInterval is the least time between two pictures of the state sent to one watcher.
const redrawInterval = 100 * time.Millisecond

// Changed returns a channel that is closed at the next change of state.
func (b *Broker) Changed() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.changed
}

// notify wakes all who wait for a change. Locked.
func (b *Broker) notify() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// unlock releases the lock and then does what was put off with later.
func (b *Broker) unlock() {
	actions := b.afterUnlock
	b.afterUnlock = nil
	b.mu.Unlock()
	for _, action := range actions {
		action()
	}
}

// later puts off a short call to a page or a driver, which may call us back. Locked.
func (b *Broker) later(action func()) { b.afterUnlock = append(b.afterUnlock, action) }

// spawn runs work that nobody waits for, such as tidying a browser. Locked.
func (b *Broker) spawn(work func(ctx context.Context) error) {
	if b.closing {
		return
	}
	b.background.Go(func() {
		ctx, cancel := context.WithTimeout(b.ctx, choreTimeout)
		defer cancel()
		if err := work(ctx); err != nil {
			slog.Debug("a background task failed", "error", err)
		}
	})
}

// locked runs fn under the lock.
func (b *Broker) locked(fn func() error) error {
	b.mu.Lock()
	defer b.unlock()
	return fn()
}

// quietly runs fn under the lock and announces nothing.
func (b *Broker) quietly(fn func()) {
	b.mu.Lock()
	defer b.unlock()
	fn()
}

// update runs fn under the lock and announces a change.
func (b *Broker) update(fn func()) {
	b.mu.Lock()
	defer b.unlock()
	fn()
	b.notify()
}

// get computes a value under the lock.
func get[T any](b *Broker, fn func() T) T {
	b.mu.Lock()
	defer b.unlock()
	return fn()
}

// try computes a value under the lock, or fails.
func try[T any](b *Broker, fn func() (T, error)) (T, error) {
	b.mu.Lock()
	defer b.unlock()
	return fn()
}

// waitUntil returns once done, which runs under the lock after every change, reports true.
func (b *Broker) waitUntil(ctx context.Context, done func() bool) error {
	for {
		b.mu.Lock()
		met := done()
		changed := b.changed
		b.unlock()
		if met {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Watch calls draw at once and after changes, until it returns false or ctx ends.
func (b *Broker) Watch(ctx context.Context, draw func() bool) {
	for {
		changed := b.Changed()
		if !draw() {
			return
		}
		select {
		case <-time.After(redrawInterval):
		case <-ctx.Done():
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
