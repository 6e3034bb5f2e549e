package kv

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"tabwarden/broker/model"
)

const (
	namespace = "tabwarden:"
	listBatch = 500
)

type redisStore struct{ client *redis.Client }

// OpenRedis connects to the Redis that a cluster's replicas have in common.
func OpenRedis(ctx context.Context, url string) (Store, error) {
	options, err := redis.ParseURL(url)
	if err != nil {
		// The error would repeat the URL, and so its password.
		return nil, model.Fail(model.InvalidArgument, "--redis is not a Redis URL. Give one like redis://:PASSWORD@HOST:6379/0, or rediss:// for TLS.")
	}
	options.ContextTimeoutEnabled = true
	client := redis.NewClient(options)
	if err := client.Ping(ctx).Err(); err != nil {
		client.Close()
		return nil, model.Fail(model.StorageFailed, "Redis at %s cannot be used (%v). Check that it runs, and the address and password.", options.Addr, err)
	}
	if strings.Contains(client.Info(ctx, "persistence").Val(), "aof_enabled:0") {
		slog.Warn("Redis runs without appendonly, so its crash would undo recent pairings and revocations")
	}
	return redisStore{client}, nil
}

func (s redisStore) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := s.client.Get(ctx, namespace+key).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, ErrNotFound
	}
	return value, err
}

func (s redisStore) Update(ctx context.Context, key string, lifetime time.Duration, change func([]byte) ([]byte, error)) error {
	key = namespace + key
	attempt := func(tx *redis.Tx) error {
		value, err := tx.Get(ctx, key).Bytes()
		if errors.Is(err, redis.Nil) {
			value = nil
		} else if err != nil {
			return err
		}
		if value, err = change(value); err != nil {
			return err
		}
		_, err = tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error {
			if value == nil {
				return pipe.Del(ctx, key).Err()
			}
			return pipe.Set(ctx, key, value, lifetime).Err()
		})
		return err
	}
	for {
		if err := s.client.Watch(ctx, attempt, key); !errors.Is(err, redis.TxFailedErr) {
			return err
		}
	}
}

func (s redisStore) List(ctx context.Context, prefix string) ([][]byte, error) {
	scan := s.client.Scan(ctx, 0, namespace+prefix+"*", listBatch).Iterator()
	keys := slices.Sorted(scan.Vals(ctx))
	if scan.Err() != nil {
		return nil, scan.Err()
	}
	var values [][]byte
	for batch := range slices.Chunk(slices.Compact(keys), listBatch) { // a scan may give a key twice
		found, err := s.client.MGet(ctx, batch...).Result()
		if err != nil {
			return nil, err
		}
		for _, value := range found {
			if text, ok := value.(string); ok {
				values = append(values, []byte(text))
			}
		}
	}
	return values, nil
}

const countScript = `
local count = redis.call("INCR", KEYS[1])
if count == 1 then redis.call("PEXPIRE", KEYS[1], ARGV[1]) end
return {count, redis.call("PTTL", KEYS[1])}`

func (s redisStore) Count(ctx context.Context, key string, window time.Duration) (int, time.Duration, error) {
	reply, err := s.client.Eval(ctx, countScript, []string{namespace + "count:" + key}, window.Milliseconds()).Int64Slice()
	if err != nil {
		return 0, 0, err
	}
	return int(reply[0]), time.Duration(reply[1]) * time.Millisecond, nil
}

func (s redisStore) Close() error { return s.client.Close() }
