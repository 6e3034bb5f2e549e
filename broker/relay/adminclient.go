package relay

import (
	"context"
	"net/http"
	"time"

	"tabwarden/broker/remote/wire"
)

// The routes of the admin API.
const (
	routeInvite      = "/admin/pair"
	routeDevices     = "/admin/devices"
	routeRotate      = "/admin/rotate"
	routeRotateAdmin = "/admin/rotate-admin"
	routeRevoke      = "/admin/revoke"
)

type none struct{}

// target names a device, or one of its apps. An empty App is an app that is not found, never the whole device.
type target struct {
	Device string  `json:"device"`
	App    *string `json:"app,omitempty"`
}

// Invitation is what a person needs in order to pair one desktop.
type Invitation struct {
	URL       string    `json:"url"`
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Device is a paired desktop.
type Device struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	URL       string    `json:"url"`
	Connected bool      `json:"connected"`
	PairedAt  time.Time `json:"paired_at"`
	Apps      []App     `json:"apps"`
}

// App is an OAuth client that a device's person has approved.
type App struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	ApprovedAt time.Time `json:"approved_at"`
}

// Rotated holds a new token, which cannot be shown again.
type Rotated struct {
	Token string `json:"token"`
}

// Revoked says what was revoked.
type Revoked struct {
	Device string `json:"device"`
	App    string `json:"app,omitempty"`
}

// Admin administers a relay through any of its replicas. A device is named by its ID or its name.
type Admin wire.API

func do[Out any](ctx context.Context, a Admin, method, route string, in any) (out Out, err error) {
	err = wire.API(a).Do(ctx, method, route, in, &out)
	return out, err
}

// Invite makes a pairing code. An empty name leaves the device to be named after its computer.
func (a Admin) Invite(ctx context.Context, name string) (Invitation, error) {
	return do[Invitation](ctx, a, http.MethodPost, routeInvite, target{Device: name})
}

// Devices lists the devices, oldest first.
func (a Admin) Devices(ctx context.Context) ([]Device, error) {
	return do[[]Device](ctx, a, http.MethodGet, routeDevices, nil)
}

// Rotate replaces a device's MCP token.
func (a Admin) Rotate(ctx context.Context, device string) (Rotated, error) {
	return do[Rotated](ctx, a, http.MethodPost, routeRotate, target{Device: device})
}

// RotateAdmin replaces the admin token.
func (a Admin) RotateAdmin(ctx context.Context) (Rotated, error) {
	return do[Rotated](ctx, a, http.MethodPost, routeRotateAdmin, nil)
}

// Revoke removes a device and closes its tunnel.
func (a Admin) Revoke(ctx context.Context, device string) (Revoked, error) {
	return do[Revoked](ctx, a, http.MethodPost, routeRevoke, target{Device: device})
}

// RevokeApp ends one app's approval.
func (a Admin) RevokeApp(ctx context.Context, device, app string) (Revoked, error) {
	return do[Revoked](ctx, a, http.MethodPost, routeRevoke, target{Device: device, App: &app})
}
