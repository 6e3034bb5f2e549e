// Package client drives Tabwarden from Go. It needs no cgo.
//
// [Connect] finds the running broker and [ConnectOrStart] starts one if need be. A [Session] calls
// the tools as an agent does, under the same grants and rules. [Do] and [Client.Watch] are the
// control API, which the window and the command line use. Failures are [model.Problem] values.
package client

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

// proofTimeout bounds the wait for a listener that has taken a dead broker's port and says nothing.
const proofTimeout = 5 * time.Second

// Client is a connection to one run of a broker. It is safe for concurrent use.
type Client struct {
	runtime home.Runtime
	token   string
	http    *http.Client
}

// Connect finds the home's broker and has it prove itself, so that no token goes to whatever else
// has taken its port. It fails with BROKER_NOT_RUNNING if there is none.
func Connect(ctx context.Context, h home.Home) (*Client, error) {
	runtime, err := h.ReadRuntime()
	if err != nil {
		return nil, notRunning()
	}
	c := &Client{runtime: runtime, token: runtime.Token, http: &http.Client{Transport: &http.Transport{}}}
	ctx, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	nonce := rand.Text()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+runtime.Address+model.RouteHealth+"?nonce="+nonce, nil)
	if err != nil {
		return nil, notRunning()
	}
	var health home.Health
	if c.exchange(request, &health) != nil || !hmac.Equal([]byte(health.Proof), []byte(runtime.Proof(nonce))) {
		c.Close()
		return nil, notRunning()
	}
	return c, nil
}

func notRunning() error {
	return model.Fail(model.BrokerNotRunning, "Tabwarden is not running. Start the Tabwarden app, or run tabwarden serve.")
}

// WithToken returns a Client that presents another token, such as the one that the tray gives its window.
func (c *Client) WithToken(token string) *Client {
	return &Client{runtime: c.runtime, token: token, http: c.http}
}

// Runtime says which run of the broker this is, and where it listens.
func (c *Client) Runtime() home.Runtime { return c.runtime }

// Close drops the idle connections. Calls in flight go on.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Do runs one operation of the control API.
func Do[In, Out any](ctx context.Context, c *Client, op control.Op[In, Out], in In) (Out, error) {
	var out Out
	err := c.post(ctx, model.RouteControl+string(op), nil, in, &out)
	return out, err
}

func (c *Client) post(ctx context.Context, route string, header http.Header, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.runtime.Address+route, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = c.authorized(header)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	return c.exchange(request, out)
}

func (c *Client) authorized(header http.Header) http.Header {
	all := http.Header{"Authorization": {"Bearer " + c.token}}
	maps.Copy(all, header)
	return all
}

func (c *Client) exchange(request *http.Request, out any) error {
	response, err := c.http.Do(request)
	if err != nil {
		return lost(request.Context(), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusal(response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, model.MaxMessageBytes))
	if err != nil {
		return lost(request.Context(), err)
	}
	return json.Unmarshal(body, out)
}

// lost tells a request that never left from one that the broker may have acted on.
func lost(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return notRunning()
	}
	return ErrCutOff
}

// ErrCutOff ends a call that was open when the broker went. Such a call is never sent again.
var ErrCutOff error = model.Fail(model.OutcomeUnknown, "Tabwarden stopped before it answered, so this call may or may not have acted. "+
	"Read the page before you repeat it, or repeat it with the same idempotency_key.")

func refusal(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if problem := new(model.Problem); json.Unmarshal(body, problem) == nil && problem.Code != "" {
		return problem
	}
	return model.Fail(model.InternalError, "Tabwarden answered %s: %s. Run tabwarden doctor.", response.Status, bytes.TrimSpace(body))
}

// Socket opens a WebSocket on one of the broker's routes. header may be nil.
func (c *Client) Socket(ctx context.Context, route string, header http.Header) (*websocket.Conn, error) {
	dialer := websocket.Dialer{ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10}
	conn, response, err := dialer.DialContext(ctx, "ws://"+c.runtime.Address+route, c.authorized(header))
	if response == nil {
		return nil, notRunning()
	}
	defer response.Body.Close()
	if err != nil {
		return nil, refusal(response)
	}
	conn.SetReadLimit(model.MaxMessageBytes)
	return conn, nil
}

// Watch calls show with the state, at once and after every change, until ctx or the broker ends.
func (c *Client) Watch(ctx context.Context, show func(control.State)) error {
	conn, err := c.Socket(ctx, model.RouteWatch, nil)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	for {
		var state control.State
		if err := conn.ReadJSON(&state); err != nil {
			return err
		}
		show(state)
	}
}
