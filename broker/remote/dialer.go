package remote

import (
	"context"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/remote/wire"
)

// The pauses between tries. The longest is short so that calls flow again soon after an outage.
const (
	firstPause   = 100 * time.Millisecond
	longestPause = 3 * time.Second
	// refusedPause follows a refusal. Trying again at all lets a relay be restored from a backup.
	refusedPause = time.Minute
)

const (
	revokedProblem  = "The relay has revoked this computer. Pair it again with a new code."
	replacedProblem = "Another computer has connected with this one's pairing. Unpair one of them and give it a pairing of its own."
	droppedProblem  = "The connection to the relay was lost. Reconnecting."
)

// dialer keeps one pairing's tunnel open.
type dialer struct {
	link    *Link
	pairing pairing
	revoked atomic.Bool

	cancel  context.CancelFunc
	running sync.WaitGroup
	// tried is closed once the first try has been reported.
	tried     chan struct{}
	triedOnce sync.Once
}

func (l *Link) startDialer(paired pairing) *dialer {
	ctx, cancel := context.WithCancel(context.Background())
	d := &dialer{link: l, pairing: paired, cancel: cancel, tried: make(chan struct{})}
	l.options.Changed(control.Remote{Paired: true, URL: paired.MCPURL})
	d.running.Go(func() { d.run(ctx) })
	return d
}

func (d *dialer) stop() {
	d.cancel()
	d.running.Wait()
}

func (d *dialer) awaitFirstTry(ctx context.Context) {
	select {
	case <-d.tried:
	case <-ctx.Done():
	}
}

func (d *dialer) run(ctx context.Context) {
	pause := firstPause
	for {
		began := time.Now()
		problem := d.connect(ctx)
		if ctx.Err() != nil {
			return
		}
		d.revoked.Store(problem == revokedProblem)
		d.report(problem)
		if problem == revokedProblem || problem == replacedProblem {
			pause = refusedPause
		} else if time.Since(began) > longestPause {
			pause = firstPause
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
			pause = min(2*pause, longestPause)
		case <-ctx.Done():
			return
		}
	}
}

// report says that the link is down and why, or with no problem that it is up.
func (d *dialer) report(problem string) {
	d.link.options.Changed(control.Remote{Paired: true, Connected: problem == "", URL: d.pairing.MCPURL, Problem: problem})
	d.triedOnce.Do(func() { close(d.tried) })
}

// connect opens a tunnel, and returns the reason once a new one is needed.
func (d *dialer) connect(ctx context.Context) (problem string) {
	conn, err := d.dial(ctx)
	if model.HasCode(err, model.Unauthorized) {
		return revokedProblem
	} else if err != nil {
		return model.AsProblem(err).Message
	}
	d.revoked.Store(false)
	d.report("")
	move := make(chan struct{})
	handler := d.routes(sync.OnceFunc(func() { close(move) }))
	d.running.Go(func() { serve(ctx, conn, handler) })
	select {
	case <-move:
	case <-conn.Done():
	}
	switch conn.CloseCode() {
	case wire.CloseRevoked:
		return revokedProblem
	case wire.CloseReplaced:
		return replacedProblem
	}
	return droppedProblem
}

func (d *dialer) dial(ctx context.Context) (*wire.Conn, error) {
	api := d.pairing.api()
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: wire.RequestTimeout, WriteBufferSize: 32 << 10}
	// The library heeds a cancellation only until it has sent its request.
	keep := func() bool { return true }
	defer func() { keep() }()
	dialer.NetDialContext = func(dialing context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(dialing, network, address)
		if err == nil {
			keep = context.AfterFunc(ctx, func() { conn.Close() })
		}
		return conn, err
	}
	socket, response, err := dialer.DialContext(ctx, "ws"+strings.TrimPrefix(api.Origin, "http")+wire.RouteDevice, api.Header())
	if response == nil {
		return nil, api.Unreachable(err)
	}
	defer response.Body.Close()
	if err != nil {
		return nil, api.Refusal(response)
	}
	return wire.NewConn(socket), nil
}
