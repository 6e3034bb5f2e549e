package relay

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/gorilla/websocket"

	"tabwarden/broker/model"
	"tabwarden/broker/remote/wire"
)

func (r *Relay) pair(w http.ResponseWriter, request *http.Request) error {
	if err := r.limit(w, request, "claim", r.proxies.source(request), claimsPerMinute); err != nil {
		return err
	}
	var claim wire.Claim
	if err := readJSON(request, &claim); err != nil {
		return err
	}
	device, pairing, err := r.registry.Pair(request.Context(), claim)
	if err != nil {
		return err
	}
	slog.Info("device paired", "device", device)
	pairing.MCPURL = r.oauth.MCPURL(device)
	writeJSON(w, http.StatusOK, pairing)
	return nil
}

func (r *Relay) connect(w http.ResponseWriter, request *http.Request) error {
	if r.hub.Draining() {
		return model.Fail(model.RelayUnreachable, "The relay is restarting. Reconnecting.")
	}
	device, err := r.registry.CheckDevice(request.Context(), bearer(request))
	if err != nil {
		return err
	}
	if err := r.limit(w, request, "tunnel", device, tunnelsPerMinute); err != nil {
		return err
	}
	socket, err := new(websocket.Upgrader).Upgrade(w, request, nil)
	if err != nil {
		return nil // Upgrade has answered
	}
	ctx, cancel := context.WithTimeout(context.Background(), wire.RequestTimeout)
	defer cancel()
	if err := r.hub.Hold(ctx, device, wire.NewConn(socket)); err != nil {
		slog.Warn("a tunnel was not taken", "device", device, "error", err)
	}
	return nil
}

func (r *Relay) unpair(w http.ResponseWriter, request *http.Request) error {
	device, err := r.registry.CheckDevice(request.Context(), bearer(request))
	if err == nil {
		err = r.revokeDevice(request.Context(), device)
	}
	if err == nil {
		writeJSON(w, http.StatusOK, none{})
	}
	return err
}

func (r *Relay) revokeDevice(ctx context.Context, device string) error {
	if err := r.registry.Revoke(ctx, device); err != nil {
		return err
	}
	slog.Info("device revoked", "device", device)
	r.hub.Review(context.WithoutCancel(ctx), device)
	return nil
}
