package oauth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/registry"
)

// VerifyClient checks the secret of a client that has one.
func (*Server) VerifyClient(_ context.Context, r *op.Request[op.ClientCredentials]) (op.Client, error) {
	c, err := decodeClient(r.Data.ClientID)
	if err == nil && c.Secret != "" && !c.Secret.Matches(r.Data.ClientSecret) {
		err = oidc.ErrInvalidClient().WithDescription("The client_secret is wrong.")
	}
	if err != nil {
		return nil, op.NewStatusError(err, http.StatusUnauthorized)
	}
	return c, nil
}

// CodeExchange redeems an authorization code. Any try, right or wrong, uses the code up.
func (s *Server) CodeExchange(ctx context.Context, r *op.ClientRequest[oidc.AccessTokenRequest]) (*op.Response, error) {
	approved, err := s.codes.Take(ctx, string(registry.DigestOf(r.Data.Code)))
	if err != nil {
		return nil, grantError(err)
	}
	if approved.ClientID != r.Client.GetID() || approved.RedirectURI != r.Data.RedirectURI {
		return nil, oidc.ErrInvalidGrant().WithDescription("The code belongs to another client or redirect_uri.")
	}
	challenge := &oidc.CodeChallenge{Challenge: approved.Challenge, Method: oidc.CodeChallengeMethodS256}
	if err := op.AuthorizeCodeChallenge(r.Data.CodeVerifier, challenge); err != nil {
		return nil, err
	}
	if err := s.checkResources(r.Data.Resource, approved.Device); err != nil {
		return nil, err
	}
	tokens, err := s.registry.Admit(ctx, approved.Device, approved.app(), approved.ClientID)
	if err != nil {
		return nil, grantError(err)
	}
	slog.Info("app approved", "device", approved.Device, "app", approved.Approval)
	return tokenResponse(tokens), nil
}

// RefreshToken rotates an app's tokens.
func (s *Server) RefreshToken(ctx context.Context, r *op.ClientRequest[oidc.RefreshTokenRequest]) (*op.Response, error) {
	if err := s.checkResources(r.Data.Resource, registry.DeviceOf(r.Data.RefreshToken)); err != nil {
		return nil, err
	}
	tokens, err := s.registry.Refresh(ctx, r.Data.RefreshToken, r.Client.GetID())
	if err != nil {
		return nil, grantError(err)
	}
	return tokenResponse(tokens), nil
}

// Revocation ends the approval that a token belongs to. RFC 7009 counts an unknown token as revoked.
func (s *Server) Revocation(ctx context.Context, r *op.ClientRequest[oidc.RevocationRequest]) (*op.Response, error) {
	if err := s.registry.SignOut(ctx, r.Data.Token, r.Client.GetID()); err != nil && !errors.Is(err, registry.ErrBadToken) {
		return nil, unavailable(err)
	}
	return op.NewResponse(nil), nil
}

// checkResources allows the device's address, and the relay's own, at which a token alone picks the device.
func (s *Server) checkResources(resources []string, device string) error {
	for _, resource := range resources {
		if s.deviceAt(resource) != device && !s.isGeneral(resource) {
			return oidc.ErrInvalidTarget().WithDescription("The resource is not the one that was approved.")
		}
	}
	return nil
}

func grantError(err error) error {
	if errors.Is(err, kv.ErrNotFound) || errors.Is(err, registry.ErrBadToken) || model.HasCode(err, model.NotFound) {
		return oidc.ErrInvalidGrant().WithDescription("The grant is unknown, used, expired or revoked. Sign in again.")
	}
	return unavailable(err)
}

func tokenResponse(tokens registry.Tokens) *op.Response {
	return op.NewResponse(oidc.AccessTokenResponse{
		AccessToken:  tokens.Access,
		RefreshToken: tokens.Refresh,
		TokenType:    oidc.BearerToken,
		ExpiresIn:    uint64(registry.AccessLifetime.Seconds()),
		Scope:        []string{scope},
	})
}
