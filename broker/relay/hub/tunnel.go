package hub

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"

	"golang.org/x/sync/semaphore"

	"tabwarden/broker/remote/wire"
)

// tunnel is the relay's end of a device's connection.
type tunnel struct {
	device string
	// since orders a device's tunnels. The greatest wins.
	since  int64
	conn   *wire.Conn
	client *http.ClientConn
	calls  *semaphore.Weighted
}

func openTunnel(ctx context.Context, device string, conn *wire.Conn) (*tunnel, error) {
	transport := http.Transport{
		Protocols:              wire.Protocols(),
		HTTP2:                  wire.HTTP2(),
		DisableCompression:     true,
		MaxResponseHeaderBytes: 16 << 10,
		DialContext:            func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}
	client, err := transport.NewClientConn(ctx, "http", "device:80")
	return &tunnel{device: device, conn: conn, client: client, calls: semaphore.NewWeighted(wire.MaxCalls)}, err
}

func (t *tunnel) send(ctx context.Context, request Request) (*http.Response, error) {
	if !t.calls.TryAcquire(1) {
		return nil, ErrBusy
	}
	release := sync.OnceFunc(func() { t.calls.Release(1) })
	response, err := request.sendOnce(ctx, t.client, "http://device")
	if err != nil {
		release()
		return nil, err
	}
	response.Body = releasingBody{response.Body, release}
	return response, nil
}

func (t *tunnel) drain(ctx context.Context) {
	defer t.conn.Close()
	if response, err := (Request{Route: wire.RouteMove}).sendOnce(ctx, t.client, "http://device"); err == nil {
		response.Body.Close()
	}
	_ = t.calls.Acquire(ctx, wire.MaxCalls) // once ctx ends, the calls that remain are cut off
}

// releasingBody keeps a call counted until its reply has been read.
type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}
