// Package registry knows who may use a relay: devices, the apps approved for each, and the
// administrator. It stores digests and never a credential.
package registry

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/remote/wire"
)

// PairingLifetime is how long a pairing code works.
const PairingLifetime = 10 * time.Minute

const (
	pairingCodeGroups = 3
	maxNameRunes      = 60
)

// ErrBadToken means that a token is unknown, of another kind, expired or revoked.
var ErrBadToken = model.Fail(model.Unauthorized, "The token is missing, wrong, expired or revoked. Send a current one as Authorization: Bearer.")

// Device is a paired desktop. Everything that reaches it is in this one record, so that one write
// rotates or revokes on all replicas.
type Device struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	PairedAt    time.Time `json:"paired_at"`
	DeviceToken Digest    `json:"device_token"`
	MCPToken    Digest    `json:"mcp_token"`
	Apps        []App     `json:"apps"`
}

type invitation struct {
	Name string `json:"name"`
}

// Registry is safe for concurrent use, also by several replicas over one store.
type Registry struct {
	devices     kv.Table[Device]
	invitations kv.Table[invitation]
	admin       kv.Table[Digest]
}

// New returns the registry in a store.
func New(store kv.Store) *Registry {
	return &Registry{
		devices:     kv.NewTable[Device](store, "device", kv.Forever),
		invitations: kv.NewTable[invitation](store, "pairing", PairingLifetime),
		admin:       kv.NewTable[Digest](store, "admin", kv.Forever),
	}
}

// Invite returns a new pairing code. name, if not empty, will be the device's.
func (r *Registry) Invite(ctx context.Context, name string) (string, error) {
	code := NewCode(pairingCodeGroups)
	return code, r.invitations.Put(ctx, codeKey(code), &invitation{Name: wire.Label(name, maxNameRunes)})
}

// Pair uses up a pairing code and makes a device.
func (r *Registry) Pair(ctx context.Context, claim wire.Claim) (id string, tokens wire.Pairing, err error) {
	invited, err := r.invitations.Take(ctx, codeKey(claim.Code))
	if errors.Is(err, kv.ErrNotFound) {
		err = model.Fail(model.PairingRefused, "The pairing code is wrong, used or more than %.0f minutes old. Get a new one with tabwarden-relay pair.", PairingLifetime.Minutes())
	}
	if err != nil {
		return "", tokens, err
	}
	device := Device{ID: NewID(), Name: cmp.Or(invited.Name, wire.Label(claim.Name, maxNameRunes), "unnamed"), PairedAt: time.Now().UTC()}
	tokens.DeviceToken, device.DeviceToken = newToken(deviceKind, device.ID)
	tokens.MCPToken, device.MCPToken = newToken(mcpKind, device.ID)
	return device.ID, tokens, r.devices.Put(ctx, device.ID, &device)
}

// Exists reports whether a device is paired.
func (r *Registry) Exists(ctx context.Context, id string) (bool, error) {
	return r.devices.Has(ctx, id)
}

// Devices lists the devices, oldest first.
func (r *Registry) Devices(ctx context.Context) ([]*Device, error) {
	devices, err := r.devices.List(ctx)
	slices.SortFunc(devices, func(a, b *Device) int { return a.PairedAt.Compare(b.PairedAt) })
	return devices, err
}

// Find returns the one device that has this ID or name.
func (r *Registry) Find(ctx context.Context, name string) (*Device, error) {
	// An ID goes first, since a device chooses its own name and could choose another's ID.
	if device, err := r.devices.Get(ctx, name); !errors.Is(err, kv.ErrNotFound) {
		return device, err
	}
	devices, err := r.Devices(ctx)
	if err != nil {
		return nil, err
	}
	devices = slices.DeleteFunc(devices, func(d *Device) bool { return !strings.EqualFold(d.Name, name) })
	switch len(devices) {
	case 0:
		return nil, noDevice(name)
	case 1:
		return devices[0], nil
	}
	return nil, model.Fail(model.InvalidArgument, "%d devices are named %q. Give an ID from tabwarden-relay devices.", len(devices), name)
}

func noDevice(name string) error {
	return model.Fail(model.NotFound, "No device has the ID or name %q. See tabwarden-relay devices.", name)
}

// Rotate replaces a device's MCP token. Its tunnel and its approved apps go on working.
func (r *Registry) Rotate(ctx context.Context, id string) (string, error) {
	token, digest := newToken(mcpKind, id)
	return token, r.edit(ctx, id, func(device *Device) error {
		device.MCPToken = digest
		return nil
	})
}

// Revoke removes a device with all its tokens and apps.
func (r *Registry) Revoke(ctx context.Context, id string) error { return r.devices.Put(ctx, id, nil) }

// CheckDevice returns the ID of the device whose device token this is.
func (r *Registry) CheckDevice(ctx context.Context, token string) (string, error) {
	device, err := r.holder(ctx, token)
	if err != nil {
		return "", err
	}
	if !device.DeviceToken.Matches(token) {
		return "", ErrBadToken
	}
	return device.ID, nil
}

// CheckAgent returns the device that an MCP token or an access token reaches, and as which app.
func (r *Registry) CheckAgent(ctx context.Context, token string) (string, wire.App, error) {
	device, err := r.holder(ctx, token)
	if err != nil {
		return "", wire.App{}, err
	}
	if device.MCPToken.Matches(token) {
		return device.ID, wire.App{ID: "bearer", Label: "Remote agent"}, nil
	}
	for _, app := range device.Apps {
		if app.admits(token) {
			return device.ID, wire.App{ID: app.ID, Label: app.Label}, nil
		}
	}
	return "", wire.App{}, ErrBadToken
}

// holder returns the device that a token claims to belong to.
func (r *Registry) holder(ctx context.Context, token string) (*Device, error) {
	device, err := r.devices.Get(ctx, DeviceOf(token))
	if errors.Is(err, kv.ErrNotFound) {
		return nil, ErrBadToken
	}
	return device, err
}

func (r *Registry) edit(ctx context.Context, id string, change func(*Device) error) error {
	return r.devices.Update(ctx, id, func(device *Device) (*Device, error) {
		if device == nil {
			return nil, noDevice(id)
		}
		return device, change(device)
	})
}
