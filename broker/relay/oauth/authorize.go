package oauth

import (
	"context"
	"net/http"
	"time"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tabwarden/broker/relay/registry"
	"tabwarden/broker/remote/wire"
)

const (
	signInLifetime = 10 * time.Minute
	codeLifetime   = time.Minute
	// maxSignIns is how many sign-ins may start for one device within signInLifetime.
	maxSignIns = 30
)

// signIn is an app's request to reach a device, from its start until its code is redeemed.
type signIn struct {
	Device      string `json:"device"`
	Approval    string `json:"approval"`
	ClientID    string `json:"client_id"`
	Name        string `json:"name"`
	RedirectURI string `json:"redirect_uri"`
	State       string `json:"state"`
	Challenge   string `json:"challenge"`
	// Match is the code that both the page and the desktop show.
	Match string `json:"match"`
}

func (s *signIn) app() wire.App {
	return wire.App{ID: s.Approval, Label: s.Name + " via " + destination(s.RedirectURI)}
}

// VerifyAuthRequest finds the client of an authorization request.
func (*Server) VerifyAuthRequest(_ context.Context, r *op.Request[oidc.AuthRequest]) (*op.ClientRequest[oidc.AuthRequest], error) {
	c, err := decodeClient(r.Data.ClientID)
	if err != nil {
		return nil, err
	}
	// The library lets a loopback redirect differ from the registered one.
	if unsafeRedirect(r.Data.RedirectURI) {
		return nil, oidc.ErrInvalidRequestRedirectURI().WithDescription("The redirect_uri is missing or not allowed.")
	}
	// There is one scope, and OAuth lets a client leave it out.
	r.Data.Scopes = []string{scope}
	return &op.ClientRequest[oidc.AuthRequest]{Request: r, Client: c}, nil
}

// Authorize starts a sign-in. The resource parameter says for which device.
func (s *Server) Authorize(ctx context.Context, r *op.ClientRequest[oidc.AuthRequest]) (*op.Redirect, error) {
	if r.Data.CodeChallenge == "" || r.Data.CodeChallengeMethod != oidc.CodeChallengeMethodS256 {
		return nil, oidc.ErrInvalidRequest().WithDescription("PKCE with code_challenge_method S256 is required.")
	}
	device := s.deviceAt(r.Form.Get("resource"))
	paired, err := s.registry.Exists(ctx, device)
	if err != nil {
		return nil, unavailable(err)
	}
	if !paired {
		if device == "" && s.isGeneral(r.Form.Get("resource")) {
			r.Form.Del("resource") // it is not wrong, and only says too little
		}
		return op.NewRedirect(routeAddress + "?" + r.Form.Encode()), nil
	}
	count, _, err := s.store.Count(ctx, "sign-ins:"+device, signInLifetime)
	if err != nil {
		return nil, unavailable(err)
	}
	if count > maxSignIns {
		return nil, op.NewStatusError(oidc.ErrSlowDown().WithDescription("Too many sign-ins for this computer. Try again in ten minutes."), http.StatusTooManyRequests)
	}
	id := registry.NewID()
	if err := s.signIns.Put(ctx, id, &signIn{
		Device:      device,
		Approval:    registry.NewID(),
		ClientID:    r.Data.ClientID,
		Name:        r.Client.(*client).name(),
		RedirectURI: r.Data.RedirectURI,
		State:       r.Data.State,
		Challenge:   r.Data.CodeChallenge,
		Match:       registry.NewCode(2),
	}); err != nil {
		return nil, unavailable(err)
	}
	return op.NewRedirect(routeSignIn + id), nil
}

// unavailable reports a failure of the store in a way that makes no client throw its tokens away.
func unavailable(err error) error {
	problem := oidc.ErrServerError().WithParent(err).WithDescription("The relay's store is not answering. Try again in a moment.")
	return op.NewStatusError(problem, http.StatusServiceUnavailable)
}
