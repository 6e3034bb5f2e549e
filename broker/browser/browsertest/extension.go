package browsertest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/link"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/extension"
	"tabwarden/native"
)

// The test binary is its own native host, so no package needs to build one or to have a TestMain for it.
func init() {
	if args := os.Args[1:]; native.IsHostLaunch(args) {
		if err := native.RunHost(args); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// Home is the Tabwarden home of a Chromium on the extension driver.
func (c *Chromium) Home() home.Home { return home.Home(filepath.Join(c.Dir, "home")) }

func withExtension(c *Chromium, opts *Options) (func(context.Context) (browser.Browser, error), error) {
	listener, err := ListenForExtensions(c.Home())
	if err != nil {
		return nil, err
	}
	c.onClose(listener.Close)
	dir, err := extension.Install(c.Home())
	if err != nil {
		return nil, err
	}
	opts.Extensions = append([]string{dir}, opts.Extensions...)
	opts.Env = append([]string{home.EnvHome + "=" + string(c.Home())}, opts.Env...)
	return listener.Accept, native.RegisterIn(c.Home(), c.DataDir)
}

// Listener is the part of a broker that native hosts dial. It lets one in only during Accept.
type Listener struct {
	server *httptest.Server
	// accepts carries, for each waiting Accept, where to deliver its browser.
	accepts chan chan browser.Browser
	closed  chan struct{}
}

// ListenForExtensions starts a Listener and publishes it in the home.
func ListenForExtensions(h home.Home) (*Listener, error) {
	if err := h.Create(); err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	l := &Listener{server: httptest.NewServer(routes), accepts: make(chan chan browser.Browser, 1), closed: make(chan struct{})}
	runtime := home.Runtime{Address: l.server.Listener.Addr().String(), Token: rand.Text()}
	routes.HandleFunc(model.RouteHealth, func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(home.Health{Proof: runtime.Proof(r.FormValue("nonce"))})
	})
	routes.HandleFunc(model.RouteExtension, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+runtime.Token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		l.admit(w, r)
	})
	return l, h.WriteRuntime(runtime)
}

func (l *Listener) admit(w http.ResponseWriter, r *http.Request) {
	select {
	case deliver := <-l.accepts:
		var connected browser.Browser
		link.Handler(func(b browser.Browser) { connected = b }).ServeHTTP(w, r)
		deliver <- connected
	case <-r.Context().Done():
	case <-l.closed:
	}
}

// Accept waits for the next extension to connect.
func (l *Listener) Accept(ctx context.Context) (browser.Browser, error) {
	for deliver := make(chan browser.Browser, 1); ; {
		l.accepts <- deliver
		select {
		case b := <-deliver:
			if b != nil {
				return b, nil
			}
		case <-ctx.Done():
			return nil, fmt.Errorf("no extension connected: %w", ctx.Err())
		}
	}
}

// Close stops listening. Connections that were accepted stay open.
func (l *Listener) Close() {
	close(l.closed)
	l.server.Close()
}
