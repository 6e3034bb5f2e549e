package registry

import (
	"context"
	"slices"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/remote/wire"
)

// AccessLifetime is how long an access token works.
const AccessLifetime = time.Hour

const (
	refreshLifetime = 90 * 24 * time.Hour
	// reuseGrace tells an app that raced with itself to refresh from a thief who holds a copy.
	reuseGrace = time.Minute
	maxApps    = 32
)

// App is one approval of an OAuth client by a device's person.
type App struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	// Client is the digest of the OAuth client ID.
	Client     Digest    `json:"client"`
	ApprovedAt time.Time `json:"approved_at"`
	Current    issued    `json:"current"`
	// Previous keeps calls that are under way during a refresh from being refused.
	Previous issued `json:"previous,omitzero"`
}

type issued struct {
	Access  Digest    `json:"access"`
	Refresh Digest    `json:"refresh"`
	At      time.Time `json:"at"`
}

// Tokens are an app's credentials.
type Tokens struct {
	Access  string
	Refresh string
}

func issue(device string) (Tokens, issued) {
	tokens, digests := Tokens{}, issued{At: time.Now().UTC()}
	tokens.Access, digests.Access = newToken(accessKind, device)
	tokens.Refresh, digests.Refresh = newToken(refreshKind, device)
	return tokens, digests
}

func (i issued) admits(token string) bool {
	return time.Since(i.At) < AccessLifetime && i.Access.Matches(token)
}

func (a App) admits(token string) bool { return a.Current.admits(token) || a.Previous.admits(token) }

func (a App) holds(token string) bool {
	return a.admits(token) || a.Current.Refresh.Matches(token) || a.Previous.Refresh.Matches(token)
}

// Admit records an approval and issues its first tokens. A full device drops its longest unused app.
func (r *Registry) Admit(ctx context.Context, id string, app wire.App, client string) (Tokens, error) {
	tokens, digests := issue(id)
	return tokens, r.edit(ctx, id, func(device *Device) error {
		if len(device.Apps) >= maxApps {
			device.remove(slices.MinFunc(device.Apps, func(a, b App) int { return a.Current.At.Compare(b.Current.At) }).ID)
		}
		device.Apps = append(device.Apps, App{ID: app.ID, Label: app.Label, Client: DigestOf(client), ApprovedAt: digests.At, Current: digests})
		return nil
	})
}

// Refresh trades a refresh token, once, for new tokens. Its late reuse ends the approval.
func (r *Registry) Refresh(ctx context.Context, token, client string) (Tokens, error) {
	tokens, digests := issue(DeviceOf(token))
	var refreshed bool
	err := r.editApp(ctx, token, client, func(device *Device, app *App) {
		age := time.Since(app.Current.At)
		refreshed = app.Current.Refresh.Matches(token) && age < refreshLifetime
		if refreshed {
			app.Previous, app.Current = app.Current, digests
		} else if app.Previous.Refresh.Matches(token) && age > reuseGrace {
			device.remove(app.ID)
		}
	})
	if err == nil && !refreshed {
		err = ErrBadToken
	}
	return tokens, err
}

// SignOut ends the approval to which a client's token belongs.
func (r *Registry) SignOut(ctx context.Context, token, client string) error {
	return r.editApp(ctx, token, client, func(device *Device, app *App) { device.remove(app.ID) })
}

// RevokeApp ends one approval.
func (r *Registry) RevokeApp(ctx context.Context, id, app string) error {
	return r.edit(ctx, id, func(device *Device) error {
		if !device.remove(app) {
			return model.Fail(model.NotFound, "The device has no app with the ID %q. See tabwarden-relay devices.", app)
		}
		return nil
	})
}

// editApp changes the app that holds a token, and fails with ErrBadToken unless it is the client's.
func (r *Registry) editApp(ctx context.Context, token, client string, change func(*Device, *App)) error {
	err := r.edit(ctx, DeviceOf(token), func(device *Device) error {
		i := slices.IndexFunc(device.Apps, func(app App) bool { return app.Client.Matches(client) && app.holds(token) })
		if i < 0 {
			return ErrBadToken
		}
		change(device, &device.Apps[i])
		return nil
	})
	if model.HasCode(err, model.NotFound) {
		return ErrBadToken
	}
	return err
}

func (d *Device) remove(app string) (found bool) {
	before := len(d.Apps)
	d.Apps = slices.DeleteFunc(d.Apps, func(a App) bool { return a.ID == app })
	return len(d.Apps) < before
}
