package hub

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"tabwarden/broker/remote/wire"
)

const (
	// patience is how long a request waits for its device, which may be moving between replicas.
	patience   = 4 * time.Second
	retryEvery = 50 * time.Millisecond
)

// The ways in which Send fails. After ErrOffline and ErrBusy the device has not seen the request's body.
var (
	ErrOffline = errors.New("the device is not connected")
	ErrBusy    = errors.New("the device has too many calls under way")
	ErrCutOff  = errors.New("the request was sent and no reply came")
)

// Request is a POST to one of the desktop's routes.
type Request struct {
	Route  string
	Query  url.Values
	Header http.Header
	Body   []byte
}

// Send delivers a request at most once. The caller closes the response's body.
func (h *Hub) Send(ctx context.Context, device string, request Request) (*http.Response, error) {
	for deadline := time.Now().Add(patience); ; {
		response, err := h.sendHere(ctx, device, request)
		if errors.Is(err, ErrOffline) {
			response, err = h.sendThrough(ctx, device, request)
		}
		if !errors.Is(err, ErrOffline) || time.Now().After(deadline) || !sleep(ctx, retryEvery) {
			return response, err
		}
	}
}

func (h *Hub) sendHere(ctx context.Context, device string, request Request) (*http.Response, error) {
	t := h.tunnel(device)
	if t == nil || h.draining.Load() {
		return nil, ErrOffline
	}
	response, err := t.send(ctx, request)
	if errors.Is(err, ErrBusy) && h.draining.Load() {
		return nil, ErrOffline // the drain began just now and has taken the room
	}
	return response, err
}

func (h *Hub) sendThrough(ctx context.Context, device string, request Request) (*http.Response, error) {
	where, err := h.presence.Get(ctx, device)
	if err != nil || where.Replica == h.cluster.address {
		return nil, ErrOffline
	}
	return h.cluster.forward(ctx, where.Replica, device, request)
}

// sendOnce tells a request that never left (ErrOffline) from one that may have arrived (ErrCutOff).
func (r Request) sendOnce(ctx context.Context, transport http.RoundTripper, base string) (*http.Response, error) {
	body := &guardedBody{data: bytes.NewReader(r.Body)}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, base+r.Route+"?"+r.Query.Encode(), body)
	if err != nil {
		return nil, ErrOffline
	}
	request.ContentLength = int64(len(r.Body))
	wire.CopyHeaders(request.Header, r.Header)
	response, err := transport.RoundTrip(request)
	switch {
	case err == nil:
		return response, nil
	case body.withhold():
		return nil, ErrOffline
	}
	return nil, ErrCutOff
}

// guardedBody is either read or withheld, whichever is asked first. A transport may still be using a
// body after RoundTrip has failed, so merely noting whether it has been read would prove nothing.
type guardedBody struct {
	data     io.Reader
	decide   sync.Once
	released atomic.Bool
}

func (b *guardedBody) Read(p []byte) (int, error) {
	b.decide.Do(func() { b.released.Store(true) })
	if !b.released.Load() {
		return 0, ErrOffline
	}
	return b.data.Read(p)
}

// withhold reports whether none of the body has been read, in which case none ever will be.
func (b *guardedBody) withhold() bool {
	b.decide.Do(func() {})
	return !b.released.Load()
}

// Stream copies a reply to w as it comes.
func Stream(w http.ResponseWriter, body io.Reader) error {
	_, err := io.Copy(flushingWriter{w}, body)
	return err
}

type flushingWriter struct{ w http.ResponseWriter }

func (f flushingWriter) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	if err == nil {
		err = http.NewResponseController(f.w).Flush()
	}
	return n, err
}
