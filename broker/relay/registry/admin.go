package registry

import (
	"context"
	"errors"

	"tabwarden/broker/relay/kv"
)

const adminKey = "token"

// NewAdminToken returns a token fit to be the administrator's.
func NewAdminToken() string { return adminKind + "_" + NewID() }

// FirstAdminToken makes and returns an admin token if the store has none, and else returns "".
func (r *Registry) FirstAdminToken(ctx context.Context) (string, error) {
	var token string
	err := r.admin.Update(ctx, adminKey, func(stored *Digest) (*Digest, error) {
		if token = ""; stored != nil {
			return stored, nil
		}
		token = NewAdminToken()
		return new(DigestOf(token)), nil
	})
	return token, err
}

// SetAdminToken replaces the admin token.
func (r *Registry) SetAdminToken(ctx context.Context, token string) error {
	return r.admin.Put(ctx, adminKey, new(DigestOf(token)))
}

// CheckAdmin fails with ErrBadToken for all but the admin token.
func (r *Registry) CheckAdmin(ctx context.Context, token string) error {
	stored, err := r.admin.Get(ctx, adminKey)
	if errors.Is(err, kv.ErrNotFound) || err == nil && !stored.Matches(token) {
		return ErrBadToken
	}
	return err
}
