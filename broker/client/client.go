// Package client talks to a running broker. It needs no cgo.
package client

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/json"
	"net/http"

	"github.com/gorilla/websocket"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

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
	nonce := rand.Text()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+runtime.Address+model.RouteHealth+"?nonce="+nonce, nil)
	if err != nil {
		return nil, notRunning()
	}
	var health home.Health
	if c.exchange(request, &health) != nil || !hmac.Equal([]byte(health.Proof), []byte(runtime.Proof(nonce))) {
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

// Do runs one operation of the control API.
func Do[In, Out any](ctx context.Context, c *Client, op control.Op[In, Out], in In) (Out, error) {
	var out Out
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.runtime.Address+model.RouteControl+string(op), bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	err = c.exchange(request, &out)
	return out, err
}

func (c *Client) exchange(request *http.Request, out any) error {
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return json.NewDecoder(response.Body).Decode(out)
	}
	problem := &model.Problem{}
	if err := json.NewDecoder(response.Body).Decode(problem); err != nil {
		return err
	}
	return problem
}

// Socket opens a WebSocket on one of the broker's routes. header may be nil.
func (c *Client) Socket(ctx context.Context, route string, header http.Header) (*websocket.Conn, error) {
	all := http.Header{"Authorization": {"Bearer " + c.token}}
	for name, values := range header {
		all[name] = values
	}
	dialer := websocket.Dialer{ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10}
	conn, response, err := dialer.DialContext(ctx, "ws://"+c.runtime.Address+route, all)
	if err != nil {
		return nil, err
	}
	response.Body.Close()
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
