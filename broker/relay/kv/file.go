package kv

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bbolterrors "go.etcd.io/bbolt/errors"

	"tabwarden/broker/model"
)

const (
	sweepEvery = time.Minute
	// maxCounters bounds what strangers can make a replica remember. Past it, new counters start full.
	maxCounters = 200_000
	fullCount   = 1 << 30
)

var bucket = []byte("relay")

// file keeps lasting values in bbolt and expiring ones in memory.
type file struct {
	db *bbolt.DB

	mu       sync.Mutex
	values   map[string]expiring[[]byte]
	counters map[string]expiring[int]
	swept    time.Time
}

type expiring[T any] struct {
	value T
	until time.Time
}

// OpenFile opens the embedded store in a folder, making both if need be.
func OpenFile(dir string) (Store, error) {
	path := filepath.Join(dir, "relay.db")
	db, err := openBolt(path)
	if errors.Is(err, bbolterrors.ErrTimeout) {
		return nil, model.Fail(model.RelayInUse, "Another relay is using %s. Stop it, or give this one its own --data.", path)
	} else if err != nil {
		return nil, model.Fail(model.StorageFailed, "%s cannot be opened (%v). Check the folder, or restore the file from a backup.", path, err)
	}
	return &file{db: db, values: map[string]expiring[[]byte]{}, counters: map[string]expiring[int]{}}, nil
}

func openBolt(path string) (*bbolt.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: 200 * time.Millisecond})
	if err != nil {
		return nil, err
	}
	if err := db.Update(func(tx *bbolt.Tx) error {
		_, err := tx.CreateBucketIfNotExists(bucket)
		return err
	}); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func (f *file) Get(_ context.Context, key string) ([]byte, error) {
	f.mu.Lock()
	value := live(f.values, key).value
	f.mu.Unlock()
	if value != nil {
		return value, nil
	}
	err := f.db.View(func(tx *bbolt.Tx) error {
		if value = bytes.Clone(tx.Bucket(bucket).Get([]byte(key))); value == nil {
			return ErrNotFound
		}
		return nil
	})
	return value, err
}

func (f *file) Update(_ context.Context, key string, lifetime time.Duration, change func([]byte) ([]byte, error)) error {
	if lifetime == Forever {
		return f.updateOnDisk([]byte(key), change)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sweep()
	value, err := change(live(f.values, key).value)
	if err != nil {
		return err
	}
	if value == nil {
		delete(f.values, key)
	} else {
		f.values[key] = expiring[[]byte]{value, time.Now().Add(lifetime)}
	}
	return nil
}

func (f *file) updateOnDisk(key []byte, change func([]byte) ([]byte, error)) error {
	return f.db.Update(func(tx *bbolt.Tx) error {
		values := tx.Bucket(bucket)
		value, err := change(bytes.Clone(values.Get(key)))
		if err != nil {
			return err
		}
		if value == nil {
			return values.Delete(key)
		}
		return values.Put(key, value)
	})
}

func (f *file) List(_ context.Context, prefix string) ([][]byte, error) {
	var values [][]byte
	err := f.db.View(func(tx *bbolt.Tx) error {
		cursor, start := tx.Bucket(bucket).Cursor(), []byte(prefix)
		for key, value := cursor.Seek(start); bytes.HasPrefix(key, start); key, value = cursor.Next() {
			values = append(values, bytes.Clone(value))
		}
		return nil
	})
	return values, err
}

func (f *file) Count(_ context.Context, key string, window time.Duration) (int, time.Duration, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sweep()
	if _, known := f.counters[key]; !known && len(f.counters) >= maxCounters {
		return fullCount, sweepEvery, nil
	}
	counter := live(f.counters, key)
	if counter.value == 0 {
		counter.until = time.Now().Add(window)
	}
	counter.value++
	f.counters[key] = counter
	return counter.value, time.Until(counter.until), nil
}

func (f *file) Close() error { return f.db.Close() }

func (f *file) sweep() {
	if time.Since(f.swept) >= sweepEvery {
		f.swept = time.Now()
		dropExpired(f.values, f.swept)
		dropExpired(f.counters, f.swept)
	}
}

func dropExpired[T any](entries map[string]expiring[T], now time.Time) {
	maps.DeleteFunc(entries, func(_ string, entry expiring[T]) bool { return now.After(entry.until) })
}

// live returns the zero entry for a key that is missing or has expired.
func live[T any](entries map[string]expiring[T], key string) expiring[T] {
	if entry := entries[key]; time.Now().Before(entry.until) {
		return entry
	}
	return expiring[T]{}
}
