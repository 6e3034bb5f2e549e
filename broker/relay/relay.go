// Package relay is the public server through which cloud agents reach paired desktops.
package relay

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/hub"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/oauth"
	"tabwarden/broker/relay/registry"
)

// Relay is one running replica.
type Relay struct {
	config   Config
	proxies  proxies
	store    kv.Store
	registry *registry.Registry
	hub      *hub.Hub
	oauth    *oauth.Server
	metrics  *metrics
	underWay callCounter

	// The last two listeners are nil unless configured.
	public, cluster, scrapes net.Listener
	servers                  []*http.Server
	newAdminToken            string
}

// Start checks the configuration and serves until Shutdown.
func Start(ctx context.Context, config Config) (*Relay, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	r := &Relay{config: config}
	if err := r.start(ctx); err != nil {
		r.Shutdown(ctx)
		return nil, err
	}
	return r, nil
}

func (r *Relay) start(ctx context.Context) (err error) {
	if r.proxies, err = parseProxies(r.config.TrustedProxies); err != nil {
		return err
	}
	if err := r.listen(); err != nil {
		return err
	}
	if r.config.RedisURL != "" {
		r.store, err = kv.OpenRedis(ctx, r.config.RedisURL)
	} else {
		r.store, err = kv.OpenFile(r.config.DataDir)
	}
	if err != nil {
		return err
	}
	certificates, err := tlsConfig(&r.config, r.store)
	if err != nil {
		return err
	}
	if r.hub, err = hub.Start(r.store, r.cluster, r.config.Cluster); err != nil {
		return err
	}
	// This comes last of all that can fail, so that no token is made and then never shown.
	r.registry = registry.New(r.store)
	if r.config.AdminToken != "" {
		err = r.registry.SetAdminToken(ctx, r.config.AdminToken)
	} else {
		r.newAdminToken, err = r.registry.FirstAdminToken(ctx)
	}
	if err != nil {
		return err
	}
	r.oauth = oauth.New(r.config.URL, r.store, r.hub)
	r.metrics = newMetrics(r.hub)
	r.serve(r.public, &http.Server{Handler: r.routes(), TLSConfig: certificates})
	if r.scrapes != nil {
		r.serve(r.scrapes, &http.Server{Handler: r.metrics.handler})
	}
	return nil
}

func (r *Relay) listen() (err error) {
	if r.public, err = listen(&r.config.Listen); err != nil {
		return err
	}
	if r.config.URL == "" && r.config.ownTLS() {
		r.config.URL = "https://" + r.config.Listen
	} else if r.config.URL == "" {
		r.config.URL = "http://" + r.config.Listen
	}
	if r.cluster, err = listen(&r.config.Cluster); err != nil {
		return err
	}
	r.scrapes, err = listen(&r.config.Metrics)
	return err
}

// listen opens an address unless it is empty, and writes into it the port that it got.
func listen(address *string) (net.Listener, error) {
	if *address == "" {
		return nil, nil
	}
	listener, err := net.Listen("tcp", *address)
	if failure, ok := errors.AsType[*os.SyscallError](err); ok && failure.Syscall == "bind" {
		return nil, model.Fail(model.RelayInUse, "%s cannot be had (%v). Stop what is using it, or give another address.", *address, failure.Err)
	} else if err != nil {
		return nil, invalid("%s cannot be listened on (%v). Give HOST:PORT.", *address, err)
	}
	host, _, _ := net.SplitHostPort(*address)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	*address = net.JoinHostPort(host, port)
	return listener, nil
}

func (r *Relay) serve(listener net.Listener, server *http.Server) {
	server.ReadHeaderTimeout = 10 * time.Second
	server.ReadTimeout = 30 * time.Second
	server.WriteTimeout = callTimeout + 10*time.Second
	server.IdleTimeout = 2 * time.Minute
	server.MaxHeaderBytes = maxSmallBodyBytes
	r.servers = append(r.servers, server)
	go func() {
		var err error
		if server.TLSConfig != nil {
			err = server.ServeTLS(listener, "", "")
		} else {
			err = server.Serve(listener)
		}
		if !errors.Is(err, http.ErrServerClosed) {
			slog.Error("a listener failed", "address", listener.Addr(), "error", err)
		}
	}()
}

// Info tells where a replica runs.
type Info struct {
	URL     string `json:"url"`
	Listen  string `json:"listen"`
	Cluster string `json:"cluster,omitempty"`
	Metrics string `json:"metrics,omitempty"`
	// AdminToken is set only by the start that made it.
	AdminToken string `json:"admin_token,omitempty"`
}

// Info tells where this replica runs.
func (r *Relay) Info() Info {
	return Info{URL: r.config.URL, Listen: r.config.Listen, Cluster: r.config.Cluster, Metrics: r.config.Metrics, AdminToken: r.newAdminToken}
}

// Shutdown sends the devices to other replicas and lets calls finish. Those still under way when ctx
// ends are cut off.
func (r *Relay) Shutdown(ctx context.Context) {
	if r.hub != nil {
		r.hub.Drain(ctx)
	}
	// Agents whose calls were just cut off need a moment to be told so.
	ctx, cancel := extend(ctx, time.Second)
	defer cancel()
	for _, server := range r.servers {
		if server.Shutdown(ctx) != nil {
			server.Close()
		}
	}
	if r.hub != nil {
		r.hub.Close(ctx)
	}
	for _, listener := range []net.Listener{r.public, r.cluster, r.scrapes} {
		if listener != nil {
			listener.Close()
		}
	}
	if r.store != nil {
		r.store.Close()
	}
}

// extend returns a context that ends some time after its parent.
func extend(parent context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	context.AfterFunc(parent, func() { time.AfterFunc(by, cancel) })
	return ctx, cancel
}
