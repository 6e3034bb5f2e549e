package hub

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"

	"tabwarden/broker/remote/wire"
)

// headerRefused carries ErrOffline or ErrBusy back from the replica that was thought to hold a device.
// A device cannot forge it, because wire.CopyHeaders drops it.
const (
	headerRefused  = "Tabwarden-Refused"
	refusedOffline = "offline"
	refusedBusy    = "busy"
)

func (c *cluster) forward(ctx context.Context, replica, device string, request Request) (*http.Response, error) {
	response, err := request.sendOnce(ctx, c.transport, "https://"+replica+"/send/"+device)
	if err != nil {
		return nil, err
	}
	switch response.Header.Get(headerRefused) {
	case refusedOffline:
		err = ErrOffline
	case refusedBusy:
		err = ErrBusy
	default:
		return response, nil
	}
	response.Body.Close()
	return nil, err
}

// nudge has another replica review its tunnel to a device now, and not at the next renewal.
func (c *cluster) nudge(ctx context.Context, replica, device string) {
	if replica == c.address {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	response, err := Request{Route: "/review/" + device}.sendOnce(ctx, c.transport, "https://"+replica)
	if err != nil {
		slog.Debug("a replica did not answer", "replica", replica)
		return
	}
	response.Body.Close()
}

func (h *Hub) peerRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /send/{device}/{route}", h.sendForPeer)
	mux.HandleFunc("POST /review/{device}", func(_ http.ResponseWriter, r *http.Request) {
		h.reviewHere(r.Context(), r.PathValue("device"))
	})
	return mux
}

func (h *Hub) sendForPeer(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	request := Request{Route: "/" + r.PathValue("route"), Query: r.URL.Query(), Header: r.Header, Body: body}
	response, err := h.sendHere(r.Context(), r.PathValue("device"), request)
	switch {
	case errors.Is(err, ErrOffline):
		w.Header().Set(headerRefused, refusedOffline)
	case errors.Is(err, ErrBusy):
		w.Header().Set(headerRefused, refusedBusy)
	case err != nil:
		panic(http.ErrAbortHandler) // resets the stream, which the peer takes as ErrCutOff
	default:
		defer response.Body.Close()
		wire.CopyHeaders(w.Header(), response.Header)
		w.WriteHeader(response.StatusCode)
		if Stream(w, response.Body) != nil {
			panic(http.ErrAbortHandler)
		}
	}
}
