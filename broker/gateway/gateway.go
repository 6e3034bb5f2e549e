package gateway

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"tabwarden/broker"
	"tabwarden/broker/browser/link"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

// Options are what a Gateway serves.
type Options struct {
	Broker  *broker.Broker
	Runtime home.Runtime
	// PersonToken is known to the tray and its window alone.
	PersonToken string
	App         App
}

// App is what the control API needs of the program around the broker.
type App interface {
	Quit(context.Context, control.QuitRequest) error
	Doctor(context.Context) []control.Check
	Pair(context.Context, control.Pairing) (control.Paired, error)
	Unpair(context.Context) error
}

// Gateway is the handler of the broker's one listener.
type Gateway struct {
	broker      *broker.Broker
	runtime     home.Runtime
	personToken string
	hosts       []string
	extension   http.Handler
	ops         map[string]operation

	// replying is held for reading by each request that came over a WebSocket, until its reply is out.
	replying sync.RWMutex

	mu    sync.Mutex
	faces map[string]*face
}

// New makes a Gateway.
func New(options Options) *Gateway {
	_, port, _ := net.SplitHostPort(options.Runtime.Address)
	g := &Gateway{
		broker: options.Broker, runtime: options.Runtime, personToken: options.PersonToken,
		hosts:     []string{options.Runtime.Address, "localhost:" + port},
		extension: link.Handler(options.Broker.Accept),
		faces:     map[string]*face{},
	}
	g.ops = g.operations(options.App)
	return g
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A web page can reach loopback too: by DNS rebinding it has a foreign Host, and otherwise a foreign Origin.
	origin, _ := strings.CutPrefix(cmp.Or(r.Header.Get("Origin"), "http://"+g.hosts[0]), "http://")
	if !slices.Contains(g.hosts, strings.ToLower(r.Host)) || !slices.Contains(g.hosts, origin) {
		refuse(w, http.StatusForbidden, model.Fail(model.Unauthorized, "Only programs on this computer may call Tabwarden. Use %s.", g.runtime.MCPURL))
		return
	}
	if r.URL.Path == model.RouteHealth {
		g.serveHealth(w, r)
		return
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	person := sameToken(token, g.personToken)
	if person || sameToken(token, g.runtime.Token) {
		g.serveOurOwn(w, r, person)
	} else if client := g.broker.ClientOfToken(token); client != "" && r.URL.Path == model.RouteMCP {
		g.serveMCP(w, r, callerOf(r, client))
	} else {
		w.Header().Set("WWW-Authenticate", `Bearer realm="tabwarden"`)
		refuse(w, http.StatusUnauthorized, model.Fail(model.Unauthorized, "The token is missing, revoked or not for this route. Get one with tabwarden config NAME --http."))
	}
}

// serveOurOwn serves a program that could read the home folder.
func (g *Gateway) serveOurOwn(w http.ResponseWriter, r *http.Request, person bool) {
	caller := callerOf(r, cmp.Or(r.Header.Get(model.HeaderClient), "agent"))
	name, isControl := strings.CutPrefix(r.URL.Path, model.RouteControl)
	switch {
	case r.URL.Path == model.RouteMCP:
		g.serveMCP(w, r, caller)
	case r.URL.Path == model.RouteAgent:
		g.serveAgent(w, r, caller)
	case r.URL.Path == model.RouteExtension:
		g.extension.ServeHTTP(w, r)
	case r.URL.Path == model.RouteWatch:
		g.serveWatch(w, r)
	case isControl && g.ops[name] != nil && r.Method == http.MethodPost:
		g.serveControl(w, r, g.ops[name], person)
	default:
		refuse(w, http.StatusNotFound, model.Fail(model.NotFound, "This Tabwarden (%s) has no such route. Restart it if it was just upgraded.", model.Version))
	}
}

func (g *Gateway) serveHealth(w http.ResponseWriter, r *http.Request) {
	health := home.Health{InstanceRef: g.runtime.InstanceRef, Version: model.Version, MCPContractVersion: model.ContractVersion}
	if nonce := r.URL.Query().Get("nonce"); nonce != "" {
		health.Proof = g.runtime.Proof(nonce)
	}
	respond(w, http.StatusOK, health)
}

func sameToken(given, ours string) bool {
	return ours != "" && subtle.ConstantTimeCompare([]byte(given), []byte(ours)) == 1
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, err error) { respond(w, status, model.AsProblem(err)) }

// upgrade opens a WebSocket that closes with the server or with hangUp. The connection is nil if it failed.
func (g *Gateway) upgrade(w http.ResponseWriter, r *http.Request) (conn *websocket.Conn, ctx context.Context, hangUp func()) {
	upgrader := websocket.Upgrader{WriteBufferSize: 32 << 10}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil, nil, nil
	}
	ctx, hangUp = context.WithCancel(r.Context())
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return conn, ctx, hangUp
}

// Drain waits for the replies that are under way on WebSockets, which an HTTP server's shutdown does not.
func (g *Gateway) Drain(ctx context.Context) {
	drained := make(chan struct{})
	go func() {
		g.replying.Lock()
		defer g.replying.Unlock()
		close(drained)
	}()
	select {
	case <-drained:
	case <-ctx.Done():
	}
}
