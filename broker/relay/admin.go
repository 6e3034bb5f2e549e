package relay

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"tabwarden/broker/relay/registry"
)

// admin serves one operation of the admin API.
func admin[In, Out any](r *Relay, operation func(context.Context, In) (Out, error)) handler {
	return func(w http.ResponseWriter, request *http.Request) error {
		if err := r.registry.CheckAdmin(request.Context(), bearer(request)); err != nil {
			return err
		}
		var in In
		if request.ContentLength != 0 {
			if err := readJSON(request, &in); err != nil {
				return err
			}
		}
		out, err := operation(request.Context(), in)
		if err == nil {
			writeJSON(w, http.StatusOK, out)
		}
		return err
	}
}

func (r *Relay) invite(ctx context.Context, request target) (Invitation, error) {
	code, err := r.registry.Invite(ctx, request.Device)
	return Invitation{URL: r.config.URL, Code: code, ExpiresAt: time.Now().Add(registry.PairingLifetime).UTC().Truncate(time.Second)}, err
}

func (r *Relay) devices(ctx context.Context, _ none) ([]Device, error) {
	stored, err := r.registry.Devices(ctx)
	if err != nil {
		return nil, err
	}
	devices := make([]Device, len(stored))
	for i, device := range stored {
		devices[i] = Device{ID: device.ID, Name: device.Name, URL: r.oauth.MCPURL(device.ID), PairedAt: device.PairedAt, Apps: []App{}}
		if devices[i].Connected, err = r.hub.Connected(ctx, device.ID); err != nil {
			return nil, err
		}
		for _, app := range device.Apps {
			devices[i].Apps = append(devices[i].Apps, App{ID: app.ID, Name: app.Label, ApprovedAt: app.ApprovedAt})
		}
	}
	return devices, nil
}

func (r *Relay) rotate(ctx context.Context, request target) (Rotated, error) {
	device, err := r.registry.Find(ctx, request.Device)
	if err != nil {
		return Rotated{}, err
	}
	token, err := r.registry.Rotate(ctx, device.ID)
	if err == nil {
		slog.Info("MCP token rotated", "device", device.ID)
	}
	return Rotated{Token: token}, err
}

func (r *Relay) rotateAdmin(ctx context.Context, _ none) (Rotated, error) {
	if r.config.AdminToken != "" {
		return Rotated{}, invalid("The relay was started with its admin token in the environment, so a restart would bring the old one back. Change it there and restart.")
	}
	token := registry.NewAdminToken()
	return Rotated{Token: token}, r.registry.SetAdminToken(ctx, token)
}

func (r *Relay) revoke(ctx context.Context, request target) (Revoked, error) {
	device, err := r.registry.Find(ctx, request.Device)
	if err != nil {
		return Revoked{}, err
	}
	if request.App == nil {
		return Revoked{Device: device.ID}, r.revokeDevice(ctx, device.ID)
	}
	return Revoked{Device: device.ID, App: *request.App}, r.registry.RevokeApp(ctx, device.ID, *request.App)
}
