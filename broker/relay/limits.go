package relay

import (
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/remote/wire"
)

// The rate limits, counted over all replicas. Those for strangers go by address, and never hold up a
// request with a good token, since hosted agents share their addresses.
const (
	claimsPerMinute    = 12
	badTokensPerMinute = 300
	oauthPerMinute     = 300
	tunnelsPerMinute   = 60
)

// limit counts a request and fails if it is one too many.
func (r *Relay) limit(w http.ResponseWriter, request *http.Request, kind, who string, perMinute int) error {
	count, left, err := r.store.Count(request.Context(), kind+":"+who, time.Minute)
	if err != nil || count <= perMinute {
		return err
	}
	seconds := max(1, int(math.Ceil(left.Seconds())))
	w.Header().Set("Retry-After", strconv.Itoa(seconds))
	return model.Fail(model.RateLimited, "There have been more than %d such requests in a minute, so this one was not carried out. Try again in %d s.", perMinute, seconds)
}

// callCounter bounds the calls, and so the memory, that one device's agents hold on this replica.
type callCounter struct {
	mu       sync.Mutex
	byDevice map[string]int
}

// enter reports whether there is room for a call. If so, leave must follow.
func (c *callCounter) enter(device string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byDevice[device] >= wire.MaxCalls {
		return false
	}
	if c.byDevice == nil {
		c.byDevice = map[string]int{}
	}
	c.byDevice[device]++
	return true
}

func (c *callCounter) leave(device string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byDevice[device]--; c.byDevice[device] == 0 {
		delete(c.byDevice, device)
	}
}
