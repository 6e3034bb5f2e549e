package direct

import "sync"

const maxRecent = 256

// recent is a map that forgets its oldest entry beyond maxRecent. The zero value is ready.
type recent[V any] struct {
	mu     sync.Mutex
	values map[string]V
	order  []string
}

func (r *recent[V]) get(key string) (value V, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	value, ok = r.values[key]
	return value, ok
}

// keep stores the value unless the key has one, and returns the one that it then has.
func (r *recent[V]) keep(key string, value V) V {
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier, ok := r.values[key]; ok {
		return earlier
	}
	if r.values == nil {
		r.values = map[string]V{}
	}
	if len(r.order) == maxRecent {
		delete(r.values, r.order[0])
		r.order = r.order[1:]
	}
	r.values[key], r.order = value, append(r.order, key)
	return value
}
