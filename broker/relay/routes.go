package relay

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/oauth"
	"tabwarden/broker/relay/registry"
	"tabwarden/broker/remote/wire"
)

// maxSmallBodyBytes bounds the headers of every request, and every body but an MCP message.
const maxSmallBodyBytes = 16 << 10

func (r *Relay) routes() http.Handler {
	mux := http.NewServeMux()
	small := func(pattern string, h handler) {
		mux.Handle(pattern, http.MaxBytesHandler(r.handle(h), maxSmallBodyBytes))
	}
	mux.Handle(model.RouteMCP, r.handle(r.serveMCP))
	mux.Handle(model.RouteMCP+"/{device}", r.handle(r.serveMCP))
	small("POST "+wire.RoutePair, r.pair)
	small("GET "+wire.RouteDevice, r.connect)
	small("DELETE "+wire.RouteDevice, r.unpair)
	small("POST "+routeInvite, admin(r, r.invite))
	small("GET "+routeDevices, admin(r, r.devices))
	small("POST "+routeRotate, admin(r, r.rotate))
	small("POST "+routeRotateAdmin, admin(r, r.rotateAdmin))
	small("POST "+routeRevoke, admin(r, r.revoke))
	small(oauth.RouteEndpoints, r.serveOAuth)
	mux.Handle(oauth.RouteMetadata, r.oauth)

	// Health checks come from the platform, not through the proxy.
	outer := http.NewServeMux()
	outer.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	outer.HandleFunc("GET /readyz", r.ready)
	outer.Handle("/", r.requireTLS(http.NewCrossOriginProtection().Handler(mux)))
	return outer
}

func (r *Relay) requireTLS(next http.Handler) http.Handler {
	if r.config.ownTLS() || len(r.proxies) == 0 {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.proxies.vouchFor(request) {
			next.ServeHTTP(w, request)
			return
		}
		writeJSON(w, http.StatusForbidden, model.Fail(model.Denied,
			"This request came from %s, and not from a trusted proxy with X-Forwarded-Proto: https. Use %s, or correct --trusted-proxy.",
			parseAddress(request.RemoteAddr), r.config.URL))
	})
}

func (r *Relay) ready(w http.ResponseWriter, request *http.Request) {
	if r.hub.Draining() {
		http.Error(w, "draining", http.StatusServiceUnavailable)
	} else if _, err := r.registry.Exists(request.Context(), ""); err != nil {
		http.Error(w, "the store is not answering", http.StatusServiceUnavailable)
	} else {
		fmt.Fprintln(w, "ok")
	}
}

func (r *Relay) serveOAuth(w http.ResponseWriter, request *http.Request) error {
	if err := r.limit(w, request, "oauth", r.proxies.source(request), oauthPerMinute); err != nil {
		return err
	}
	r.oauth.ServeHTTP(w, request)
	return nil
}

// handler fails with a model.Problem, or with the store's error.
type handler func(http.ResponseWriter, *http.Request) error

var statuses = map[model.Code]int{
	model.InvalidArgument: http.StatusBadRequest,
	model.Unauthorized:    http.StatusUnauthorized,
	model.PairingRefused:  http.StatusForbidden,
	model.NotFound:        http.StatusNotFound,
	model.Unsupported:     http.StatusMethodNotAllowed,
	model.PayloadTooLarge: http.StatusRequestEntityTooLarge,
	model.RateLimited:     http.StatusTooManyRequests,
	model.OutcomeUnknown:  http.StatusBadGateway,
}

func (r *Relay) handle(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		err := h(w, request)
		if errors.Is(err, registry.ErrBadToken) {
			if limited := r.limit(w, request, "bad-token", r.proxies.source(request), badTokensPerMinute); limited != nil {
				err = limited
			}
		}
		if err != nil {
			r.refuse(w, err)
		}
	})
}

func (r *Relay) refuse(w http.ResponseWriter, err error) {
	problem, ok := errors.AsType[*model.Problem](err)
	if !ok {
		slog.Warn("the store failed", "error", err)
		problem = model.Fail(model.StorageFailed, "The relay's store is not answering. Try again in a moment.")
	}
	status, ok := statuses[problem.Code]
	if !ok {
		status = http.StatusServiceUnavailable
		w.Header().Set("Retry-After", "1")
	}
	r.metrics.refusals.WithLabelValues(string(problem.Code)).Inc()
	writeJSON(w, status, problem)
}

func bearer(request *http.Request) string {
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func readJSON(request *http.Request, into any) error {
	if err := json.NewDecoder(request.Body).Decode(into); err != nil {
		return invalid("The body cannot be read (%v). Send one JSON object of at most %d kB.", err, maxSmallBodyBytes>>10)
	}
	return nil
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has gone
}
