package oauth

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tabwarden/broker/relay/registry"
	"tabwarden/broker/remote/wire"
)

const (
	maxNameRunes     = 32
	maxHostRunes     = 40
	maxClientIDBytes = 2 << 10
)

var (
	grantTypes  = []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeRefreshToken}
	authMethods = []oidc.AuthMethod{oidc.AuthMethodNone, oidc.AuthMethodPost, oidc.AuthMethodBasic}
	// unsafeSchemes run or read something in the browser, where other schemes open an app.
	unsafeSchemes = []string{"", "about", "blob", "data", "file", "javascript", "vbscript"}
)

// client is a registered app. Its ID is this value, encoded, so that strangers can register without
// taking up room in the store. Forging an ID gains nothing that registering would not give.
type client struct {
	Name      string          `json:"n"`
	Redirects []string        `json:"r"`
	Secret    registry.Digest `json:"s,omitempty"`
	Nonce     string          `json:"x"`
	id        string
}

// registration is the metadata of RFC 7591, as asked for and as granted.
type registration struct {
	Name            string              `json:"client_name,omitempty"`
	Redirects       []string            `json:"redirect_uris"`
	AuthMethod      oidc.AuthMethod     `json:"token_endpoint_auth_method"`
	GrantTypes      []oidc.GrantType    `json:"grant_types"`
	ResponseTypes   []oidc.ResponseType `json:"response_types"`
	ID              string              `json:"client_id"`
	Secret          string              `json:"client_secret,omitempty"`
	SecretExpiresAt *int                `json:"client_secret_expires_at,omitempty"`
}

func register(w http.ResponseWriter, r *http.Request) {
	refuse := func(kind, description string) {
		httphelper.MarshalJSONWithStatus(w, map[string]string{"error": kind, "error_description": description}, http.StatusBadRequest)
	}
	var asked registration
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		refuse("invalid_client_metadata", "The body is not client metadata in JSON: "+err.Error())
		return
	}
	c := client{Name: wire.Label(asked.Name, maxNameRunes), Redirects: asked.Redirects, Nonce: registry.NewCode(2)}
	granted := registration{Name: c.Name, Redirects: c.Redirects, AuthMethod: oidc.AuthMethodNone, GrantTypes: grantTypes, ResponseTypes: c.ResponseTypes()}
	if asked.AuthMethod == oidc.AuthMethodPost || asked.AuthMethod == oidc.AuthMethodBasic {
		granted.AuthMethod, granted.Secret, granted.SecretExpiresAt = asked.AuthMethod, registry.NewID(), new(0)
		c.Secret = registry.DigestOf(granted.Secret)
	}
	encoded, _ := json.Marshal(c)
	granted.ID = base64.RawURLEncoding.EncodeToString(encoded)
	if _, err := decodeClient(granted.ID); err != nil {
		refuse("invalid_redirect_uri", "Give a few short redirect_uris with no fragment: https, http on loopback, or the app's own scheme.")
		return
	}
	httphelper.MarshalJSONWithStatus(w, granted, http.StatusCreated)
}

func decodeClient(id string) (*client, error) {
	c := &client{id: id}
	encoded, err := base64.RawURLEncoding.DecodeString(id)
	if err != nil || len(id) > maxClientIDBytes || json.Unmarshal(encoded, c) != nil ||
		len(c.Redirects) == 0 || slices.ContainsFunc(c.Redirects, unsafeRedirect) {
		return nil, oidc.ErrInvalidClient().WithDescription("The client_id is unknown. Register again.")
	}
	return c, nil
}

func unsafeRedirect(uri string) bool {
	u, err := url.Parse(uri)
	switch {
	case err != nil, strings.Contains(uri, "#"), u.User != nil:
		return true
	case u.Scheme == "https":
		return u.Hostname() == ""
	case u.Scheme == "http":
		return !wire.IsLoopback(u.Hostname())
	}
	return slices.Contains(unsafeSchemes, u.Scheme)
}

func (c *client) name() string { return cmp.Or(wire.Label(c.Name, maxNameRunes), "An app") }

// destination says where a redirect URI sends the approval, which is the one thing about an app that
// it cannot make up. A long host keeps its end, where its owner shows.
func destination(redirectURI string) string {
	u, _ := url.Parse(redirectURI)
	if u.Scheme != "https" && u.Scheme != "http" {
		return wire.Label(u.Scheme, maxNameRunes) + "://"
	}
	host := url.PathEscape(u.Hostname()) // so that a look-alike letter does not look alike
	if len(host) > maxHostRunes {
		return "…" + host[len(host)-maxHostRunes+1:]
	}
	return host
}

// The rest is op.Client. Calling every client native lets a loopback redirect use any port.

func (c *client) GetID() string                     { return c.id }
func (c *client) RedirectURIs() []string            { return c.Redirects }
func (*client) ApplicationType() op.ApplicationType { return op.ApplicationTypeNative }
func (*client) AuthMethod() oidc.AuthMethod         { return oidc.AuthMethodNone }
func (*client) GrantTypes() []oidc.GrantType        { return grantTypes }
func (*client) IsScopeAllowed(name string) bool     { return name == scope }
func (*client) AccessTokenType() op.AccessTokenType { return op.AccessTokenTypeBearer }
func (*client) ResponseTypes() []oidc.ResponseType {
	return []oidc.ResponseType{oidc.ResponseTypeCode}
}

func (*client) PostLogoutRedirectURIs() []string                             { return nil }
func (*client) LoginURL(string) string                                       { return "" }
func (*client) IDTokenLifetime() time.Duration                               { return 0 }
func (*client) DevMode() bool                                                { return false }
func (*client) RestrictAdditionalIdTokenScopes() func([]string) []string     { return nil } //nolint:revive // the library's spelling
func (*client) RestrictAdditionalAccessTokenScopes() func([]string) []string { return nil }
func (*client) IDTokenUserinfoClaimsAssertion() bool                         { return false }
func (*client) ClockSkew() time.Duration                                     { return 0 }
