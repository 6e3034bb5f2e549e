package kv_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/relaytest"
)

var must = relaytest.Must

func onBothStores(t *testing.T, test func(*testing.T, kv.Store)) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) (kv.Store, error){
		"file":  func(t *testing.T) (kv.Store, error) { return kv.OpenFile(t.TempDir()) },
		"redis": func(t *testing.T) (kv.Store, error) { return kv.OpenRedis(t.Context(), relaytest.StartRedis(t).URL) },
	} {
		t.Run(name, func(t *testing.T) {
			store, err := open(t)
			must(t, err)
			defer store.Close()
			test(t, store)
		})
	}
}

func TestUpdatesAreAtomicAndOneTakerWins(t *testing.T) {
	onBothStores(t, func(t *testing.T, store kv.Store) {
		for _, lifetime := range []time.Duration{kv.Forever, time.Hour} {
			table := kv.NewTable[int](store, lifetime.String(), lifetime)
			must(t, table.Put(t.Context(), "n", new(0)))
			var all sync.WaitGroup
			for range 16 {
				all.Go(func() {
					if err := table.Update(t.Context(), "n", func(n *int) (*int, error) { return new(*n + 1), nil }); err != nil {
						t.Error(err)
					}
				})
			}
			all.Wait()
			var taken atomic.Int64
			for range 16 {
				all.Go(func() {
					if n, err := table.Take(t.Context(), "n"); err == nil {
						taken.Add(int64(*n))
					} else if !errors.Is(err, kv.ErrNotFound) {
						t.Error(err)
					}
				})
			}
			all.Wait()
			if taken.Load() != 16 {
				t.Errorf("with lifetime %v, took %d in all, want 16", lifetime, taken.Load())
			}
		}
	})
}

func TestAFailedChangeLeavesTheValue(t *testing.T) {
	onBothStores(t, func(t *testing.T, store kv.Store) {
		table, refusal := kv.NewTable[int](store, "n", kv.Forever), errors.New("no")
		must(t, table.Put(t.Context(), "a", new(1)))
		if err := table.Update(t.Context(), "a", func(*int) (*int, error) { return new(2), refusal }); !errors.Is(err, refusal) {
			t.Errorf("Update returned %v", err)
		}
		if n, err := table.Get(t.Context(), "a"); err != nil || *n != 1 {
			t.Errorf("Get returned %v, %v", n, err)
		}
	})
}

func TestListKeepsToItsTable(t *testing.T) {
	onBothStores(t, func(t *testing.T, store kv.Store) {
		table := kv.NewTable[string](store, "device", kv.Forever)
		must(t, table.Put(t.Context(), "a", new("a")))
		must(t, table.Put(t.Context(), "b", new("b")))
		must(t, kv.NewTable[string](store, "devices", kv.Forever).Put(t.Context(), "c", new("c")))
		values, err := table.List(t.Context())
		must(t, err)
		if len(values) != 2 || slices.ContainsFunc(values, func(v *string) bool { return *v == "c" }) {
			t.Errorf("listed %d values", len(values))
		}
	})
}

func TestValuesAndCountersExpire(t *testing.T) {
	onBothStores(t, func(t *testing.T, store kv.Store) {
		table := kv.NewTable[int](store, "brief", 20*time.Millisecond)
		must(t, table.Put(t.Context(), "a", new(1)))
		browsertest.Eventually(t, "the value expires", func() bool {
			_, err := table.Get(t.Context(), "a")
			return errors.Is(err, kv.ErrNotFound)
		})
		for want := 1; want <= 3; want++ {
			if count, left, err := store.Count(t.Context(), "long", time.Hour); count != want || left <= 0 || left > time.Hour {
				t.Errorf("Count returned %d, %v, %v, want %d", count, left, err, want)
			}
		}
		starts := 0
		browsertest.Eventually(t, "the counter starts again", func() bool {
			if count, _, _ := store.Count(t.Context(), "brief", 50*time.Millisecond); count == 1 {
				starts++
			}
			return starts == 2
		})
	})
}

func TestAFileInUseOrDamagedIsRefusedAndKept(t *testing.T) {
	dir := t.TempDir()
	store, err := kv.OpenFile(dir)
	must(t, err)
	if _, err := kv.OpenFile(dir); !model.HasCode(err, model.RelayInUse) {
		t.Errorf("a second open returned %v", err)
	}
	must(t, store.Close())

	path := filepath.Join(dir, "relay.db")
	must(t, os.WriteFile(path, []byte("not a database"), 0o600))
	if _, err := kv.OpenFile(dir); !model.HasCode(err, model.StorageFailed) {
		t.Errorf("opening a damaged file returned %v", err)
	}
	if kept, _ := os.ReadFile(path); string(kept) != "not a database" {
		t.Error("the damaged file was changed")
	}
}
