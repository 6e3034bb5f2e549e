// Package kv is the relay's store: a file for one replica, or Redis for several.
package kv

import (
	"context"
	"encoding/json"
	"errors"
	"time"
)

// Forever is the lifetime of a value that does not expire.
const Forever time.Duration = 0

// ErrNotFound means that a key has no value, or that it has expired.
var ErrNotFound = errors.New("no such key")

// Store holds small values by key. It is safe for concurrent use. A key is always written with
// Forever or never, and only the first kind is sure to outlast a restart.
type Store interface {
	// Get fails with ErrNotFound if there is no value.
	Get(ctx context.Context, key string) ([]byte, error)
	// Update replaces a value atomically. Nil stands for no value, both going into change and coming
	// out. change may run more than once; its error leaves the value alone and is returned.
	Update(ctx context.Context, key string, lifetime time.Duration, change func(old []byte) ([]byte, error)) error
	// List returns the values kept Forever under the keys that start with prefix, in any order.
	List(ctx context.Context, prefix string) ([][]byte, error)
	// Count adds one to a counter that expires a window after its first use, and says how long it has left.
	Count(ctx context.Context, key string, window time.Duration) (count int, left time.Duration, err error)
	Close() error
}

// Table is the values of one type in a Store, as JSON.
type Table[T any] struct {
	store    Store
	prefix   string
	lifetime time.Duration
}

// NewTable returns the table of that name, whose values live for lifetime after each write.
func NewTable[T any](store Store, name string, lifetime time.Duration) Table[T] {
	return Table[T]{store: store, prefix: name + ":", lifetime: lifetime}
}

// Get fails with ErrNotFound if there is no value.
func (t Table[T]) Get(ctx context.Context, key string) (*T, error) {
	data, err := t.store.Get(ctx, t.prefix+key)
	if err != nil {
		return nil, err
	}
	return decode[T](data)
}

// Has reports whether there is a value.
func (t Table[T]) Has(ctx context.Context, key string) (bool, error) {
	_, err := t.store.Get(ctx, t.prefix+key)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Update is Store.Update.
func (t Table[T]) Update(ctx context.Context, key string, change func(old *T) (*T, error)) error {
	return t.store.Update(ctx, t.prefix+key, t.lifetime, func(data []byte) ([]byte, error) {
		value, err := decode[T](data)
		if err == nil {
			value, err = change(value)
		}
		if err != nil || value == nil {
			return nil, err
		}
		return json.Marshal(value)
	})
}

// Put sets a value, or with nil removes it.
func (t Table[T]) Put(ctx context.Context, key string, value *T) error {
	return t.Update(ctx, key, func(*T) (*T, error) { return value, nil })
}

// Take removes a value and returns it. Of several takers, all but one fail with ErrNotFound.
func (t Table[T]) Take(ctx context.Context, key string) (*T, error) {
	var taken *T
	err := t.Update(ctx, key, func(old *T) (*T, error) {
		if taken = old; old == nil {
			return nil, ErrNotFound
		}
		return nil, nil
	})
	return taken, err
}

// List returns all values of a table that keeps them Forever.
func (t Table[T]) List(ctx context.Context) ([]*T, error) {
	all, err := t.store.List(ctx, t.prefix)
	if err != nil {
		return nil, err
	}
	values := make([]*T, len(all))
	for i, data := range all {
		if values[i], err = decode[T](data); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func decode[T any](data []byte) (*T, error) {
	if data == nil {
		return nil, nil
	}
	value := new(T)
	return value, json.Unmarshal(data, value)
}
