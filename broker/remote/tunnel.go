package remote

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"tabwarden/broker/model"
	"tabwarden/broker/remote/wire"
)

const (
	maxLabelRunes = 80
	maxCodeBytes  = 16
)

// serve answers the relay's requests until the tunnel or ctx ends.
func serve(ctx context.Context, conn *wire.Conn, handler http.Handler) {
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	server := http.Server{Handler: handler, Protocols: wire.Protocols(), HTTP2: wire.HTTP2()}
	_ = server.Serve(&tunnelListener{Conn: conn}) // it ends only because the tunnel has
}

// tunnelListener hands one connection to an http.Server.
type tunnelListener struct {
	*wire.Conn
	accepted bool
}

func (l *tunnelListener) Accept() (net.Conn, error) {
	if l.accepted {
		<-l.Done()
		return nil, net.ErrClosed
	}
	l.accepted = true
	return l.Conn, nil
}

func (l *tunnelListener) Addr() net.Addr { return l.LocalAddr() }

func (d *dialer) routes(move func()) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+wire.RouteCall, d.call)
	mux.HandleFunc("POST "+wire.RouteApprove, d.approve)
	mux.HandleFunc("POST "+wire.RouteMove, func(http.ResponseWriter, *http.Request) { move() })
	return mux
}

// call rebuilds the request from what is allowed, so that not even the relay can pass for a local client.
func (d *dialer) call(w http.ResponseWriter, r *http.Request) {
	local := r.Clone(r.Context())
	local.Host = "localhost"
	local.URL = &url.URL{Path: model.RouteMCP}
	if tools := r.URL.Query().Get("tools"); tools != "" {
		local.URL.RawQuery = url.Values{"tools": {tools}}.Encode()
	}
	local.RequestURI = local.URL.RequestURI()
	local.Header = http.Header{}
	wire.CopyHeaders(local.Header, r.Header)
	d.link.options.Serve(d.clientName(r)).ServeHTTP(w, local)
}

func (d *dialer) approve(w http.ResponseWriter, r *http.Request) {
	code, err := io.ReadAll(io.LimitReader(r.Body, maxCodeBytes))
	if err != nil || !d.link.asking.CompareAndSwap(false, true) {
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	defer d.link.asking.Store(false)
	if d.link.options.Approve(r.Context(), d.clientName(r), wire.Label(string(code), maxCodeBytes)) {
		w.WriteHeader(http.StatusNoContent)
	} else {
		w.WriteHeader(http.StatusForbidden)
	}
}

// clientName ends in a mark of the pairing and the approval. Grants go by name, so the mark keeps an
// app from inheriting those of a namesake.
func (d *dialer) clientName(r *http.Request) string {
	app := wire.AppOf(r.URL.Query())
	mark := sha256.Sum256([]byte(d.pairing.Token + " " + app.ID))
	return fmt.Sprintf("%s #%x", wire.Label(app.Label, maxLabelRunes), mark[:4])
}
