package relay

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/hub"
	"tabwarden/broker/relay/registry"
	"tabwarden/broker/remote/wire"
)

const (
	maxCallBytes = 2 << 20
	// callTimeout bounds a call together with the reading of its reply.
	callTimeout = 5 * time.Minute
)

var (
	errTooLarge  = model.Fail(model.PayloadTooLarge, "The request is over %d MiB, so it was not forwarded. Send less at once.", maxCallBytes>>20)
	errOffline   = model.Fail(model.NotForwarded, "The computer is not connected to the relay, so nothing was done. Ask its owner to check that it is awake and that Tabwarden is running, then call again.")
	errBusy      = model.Fail(model.NotForwarded, "The computer already has %d calls under way, so nothing was done. Call again when one has finished.", wire.MaxCalls)
	errStoreAway = model.Fail(model.NotForwarded, "The relay's store is not answering, so nothing was done. Call again in a moment.")
	errCutOff    = model.Fail(model.OutcomeUnknown, "The connection to the computer was lost after the call was sent, so it may or may not have acted. Read the page before you repeat it, or repeat it with the idempotency_key that it had.")
)

func (r *Relay) serveMCP(w http.ResponseWriter, request *http.Request) error {
	device, app, err := r.admit(w, request)
	if _, refused := errors.AsType[*model.Problem](err); refused {
		return err
	} else if err != nil {
		return errStoreAway
	}
	if !r.underWay.enter(device) {
		return errBusy
	}
	defer r.underWay.leave(device)
	body, message, err := readMessage(w, request)
	if err != nil {
		return err
	}
	query := app.Query()
	query.Set("tools", request.URL.Query().Get("tools"))
	answer := &reply{w: w, to: message, canStream: acceptsEvents(request)}

	began, outcome := time.Now(), "answered"
	problem := r.forward(request.Context(), device, hub.Request{Route: wire.RouteCall, Query: query, Header: request.Header, Body: body}, answer)
	if problem != nil {
		outcome = string(problem.Code)
	}
	r.metrics.calls.WithLabelValues(outcome).Observe(time.Since(began).Seconds())
	if problem != nil {
		return answer.fail(problem)
	}
	return nil
}

// admit finds whom the token reaches. A device in the path must be that one.
func (r *Relay) admit(w http.ResponseWriter, request *http.Request) (string, wire.App, error) {
	device, app, err := r.registry.CheckAgent(request.Context(), bearer(request))
	if named := request.PathValue("device"); err == nil && named != "" && named != device {
		err = registry.ErrBadToken
	}
	switch {
	case errors.Is(err, registry.ErrBadToken):
		w.Header().Set("WWW-Authenticate", r.oauth.Challenge(request.URL))
	case err != nil:
	case request.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		err = model.Fail(model.Unsupported, "This endpoint keeps no session and no standing stream. Send each message with POST.")
	default:
		err = r.limit(w, request, "call", device, r.config.CallsPerMinute)
	}
	return device, app, err
}

// message is as much of a JSON-RPC message as the relay needs in order to report a failure.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
}

func readMessage(w http.ResponseWriter, request *http.Request) (body []byte, m message, err error) {
	if request.ContentLength > maxCallBytes {
		return nil, m, errTooLarge
	}
	body, err = io.ReadAll(http.MaxBytesReader(w, request.Body, maxCallBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, m, errTooLarge
	}
	if err != nil || json.Unmarshal(body, &m) != nil {
		return nil, m, invalid("The body is not one JSON-RPC message, so it was not forwarded. Send one JSON object in each request.")
	}
	return body, m, nil
}

func (r *Relay) forward(ctx context.Context, device string, call hub.Request, answer *reply) *model.Problem {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	response, err := r.hub.Send(ctx, device, call)
	if err == nil {
		defer response.Body.Close()
		err = answer.pass(response)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, hub.ErrOffline):
		return errOffline
	case errors.Is(err, hub.ErrBusy):
		return errBusy
	}
	return errCutOff
}
