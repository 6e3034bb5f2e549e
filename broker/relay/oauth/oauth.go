// Package oauth is the authorization server that hosted MCP connectors require. It has no accounts:
// an app signs in by being approved on the desktop that it wants to reach.
package oauth

import (
	"net/http"
	"net/url"
	"strings"

	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/hub"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/registry"
)

// The prefixes under which Server must be mounted.
const (
	RouteEndpoints = "/oauth/"
	RouteMetadata  = "/.well-known/"
)

const (
	routeAuthorize = RouteEndpoints + "authorize"
	routeToken     = RouteEndpoints + "token"
	routeRevoke    = RouteEndpoints + "revoke"
	routeRegister  = RouteEndpoints + "register"
	routeAddress   = RouteEndpoints + "address"
	routeSignIn    = RouteEndpoints + "sign-in/"
	routeResource  = RouteMetadata + "oauth-protected-resource"

	scope = "browser"
)

// Server serves the OAuth routes. The library parses and checks the protocol's requests, and calls
// the methods of op.Server to decide them.
type Server struct {
	op.UnimplementedServer
	origin   string
	store    kv.Store
	registry *registry.Registry
	hub      *hub.Hub
	signIns  kv.Table[signIn]
	codes    kv.Table[signIn]
	mux      *http.ServeMux
}

// New returns the authorization server of the relay at origin.
func New(origin string, store kv.Store, devices *hub.Hub) *Server {
	s := &Server{
		origin:   origin,
		store:    store,
		registry: registry.New(store),
		hub:      devices,
		signIns:  kv.NewTable[signIn](store, "sign-in", signInLifetime),
		codes:    kv.NewTable[signIn](store, "code", codeLifetime),
		mux:      http.NewServeMux(),
	}
	s.mux.Handle(RouteEndpoints, op.RegisterServer(s, op.Endpoints{
		Authorization: op.NewEndpoint(routeAuthorize),
		Token:         op.NewEndpoint(routeToken),
		Revocation:    op.NewEndpoint(routeRevoke),
	}, op.WithServerCORSOptions(nil)))
	s.mux.HandleFunc("GET "+RouteMetadata+"oauth-authorization-server", s.serverMetadata)
	s.mux.HandleFunc("GET "+routeResource, s.resourceMetadata)
	s.mux.HandleFunc("GET "+routeResource+model.RouteMCP, s.resourceMetadata)
	s.mux.HandleFunc("GET "+routeResource+model.RouteMCP+"/{device}", s.resourceMetadata)
	s.mux.HandleFunc("POST "+routeRegister, register)
	s.mux.HandleFunc("GET "+routeAddress, askAddress)
	s.mux.HandleFunc("GET "+routeSignIn+"{id}", s.showSignIn)
	s.mux.HandleFunc("POST "+routeSignIn+"{id}", s.askDesktop)
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	s.mux.ServeHTTP(w, r.WithContext(op.ContextWithIssuer(r.Context(), s.origin)))
}

// AuthorizationResponseIssParameterSupported has the library name the issuer in its redirects.
func (*Server) AuthorizationResponseIssParameterSupported() bool { return true }

// Challenge is the WWW-Authenticate header that starts a sign-in for the MCP endpoint at a URL.
func (s *Server) Challenge(endpoint *url.URL) string {
	return `Bearer resource_metadata="` + s.origin + routeResource + endpoint.EscapedPath() + `", scope="` + scope + `"`
}

// MCPURL is a device's own address. It names the desktop to ask at a sign-in and is no credential.
func (s *Server) MCPURL(device string) string { return s.origin + model.RouteMCP + "/" + device }

// deviceAt undoes MCPURL, and returns "" for any other address.
func (s *Server) deviceAt(address string) string {
	if device, ours := strings.CutPrefix(canonical(address), s.MCPURL("")); ours {
		return device
	}
	return ""
}

// isGeneral reports whether an address is this relay's and names no device.
func (s *Server) isGeneral(address string) bool {
	return strings.TrimSuffix(canonical(address), model.RouteMCP) == s.origin
}

func canonical(address string) string {
	address, _, _ = strings.Cut(strings.ToLower(address), "?")
	return strings.TrimSuffix(address, "/")
}

func (s *Server) serverMetadata(w http.ResponseWriter, _ *http.Request) {
	httphelper.MarshalJSON(w, oidc.DiscoveryConfiguration{
		Issuer:                                     s.origin,
		AuthorizationEndpoint:                      s.origin + routeAuthorize,
		TokenEndpoint:                              s.origin + routeToken,
		RevocationEndpoint:                         s.origin + routeRevoke,
		RegistrationEndpoint:                       s.origin + routeRegister,
		ScopesSupported:                            []string{scope},
		ResponseTypesSupported:                     []string{string(oidc.ResponseTypeCode)},
		ResponseModesSupported:                     []string{string(oidc.ResponseModeQuery)},
		GrantTypesSupported:                        grantTypes,
		TokenEndpointAuthMethodsSupported:          authMethods,
		RevocationEndpointAuthMethodsSupported:     authMethods,
		CodeChallengeMethodsSupported:              []oidc.CodeChallengeMethod{oidc.CodeChallengeMethodS256},
		AuthorizationResponseIssParameterSupported: true,
	})
}

// resourceMetadata answers alike whether or not a device exists.
func (s *Server) resourceMetadata(w http.ResponseWriter, r *http.Request) {
	httphelper.MarshalJSON(w, map[string]any{
		"resource":                 s.origin + strings.TrimPrefix(r.URL.EscapedPath(), routeResource),
		"resource_name":            "Tabwarden",
		"authorization_servers":    []string{s.origin},
		"scopes_supported":         []string{scope},
		"bearer_methods_supported": []string{"header"},
	})
}
