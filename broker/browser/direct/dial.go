// Package direct drives a browser over its debugging endpoint, with nothing installed in it.
package direct

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// dialTimeout is long because Chrome may ask the person before it accepts a connection.
const dialTimeout = time.Minute

// Neither client uses a proxy: whoever sees this traffic controls the browser.
var (
	httpClient = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 10 * time.Second}
	dialer     = &websocket.Dialer{ReadBufferSize: 64 << 10, WriteBufferSize: 64 << 10}
)

// Dial connects to a browser at http://host:port, or at its WebSocket endpoint.
func Dial(ctx context.Context, address string) (browser.Browser, error) {
	endpoint, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	b, err := connect(ctx, endpoint)
	if err != nil {
		// The path and query are left out because they can hold a secret.
		return nil, model.Fail(model.EndpointUnavailable,
			"No browser could be reached at %s (%v). Check that it is running with remote debugging on.",
			endpoint.Host, withoutAddress(err))
	}
	return b, nil
}

func parseAddress(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	endpoint, err := url.Parse(address)
	switch {
	case err != nil || endpoint.Hostname() == "" || !isWebSocket(endpoint) && endpoint.Scheme != "http" && endpoint.Scheme != "https":
		return nil, model.Fail(model.InvalidArgument,
			"That is not a debugging address. Give http://127.0.0.1:PORT or the browser's ws:// endpoint.")
	case strings.HasPrefix(endpoint.Path, "/devtools/page/"):
		return nil, model.Fail(model.InvalidArgument,
			"That endpoint belongs to one page. Give the browser's own, or http://%s.", endpoint.Host)
	}
	return endpoint, nil
}

func isWebSocket(endpoint *url.URL) bool { return endpoint.Scheme == "ws" || endpoint.Scheme == "wss" }

func connect(ctx context.Context, endpoint *url.URL) (*Browser, error) {
	if !isWebSocket(endpoint) {
		var err error
		if endpoint, err = askEndpoint(ctx, endpoint); err != nil {
			return nil, err
		}
	}
	socket, _, err := dialer.DialContext(ctx, endpoint.String(), nil) //nolint:bodyclose // the dialer has closed it
	if err != nil {
		return nil, err
	}
	b := newBrowser(socket)
	if err := b.start(ctx, endpoint.Path); err != nil {
		_ = b.Close()
		return nil, err
	}
	return b, nil
}

// askEndpoint asks a debugging port for the browser's WebSocket endpoint.
func askEndpoint(ctx context.Context, base *url.URL) (*url.URL, error) {
	versionURL := *base
	versionURL.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/json/version") + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, versionURL.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return nil, fmt.Errorf("it answers with HTTP %d and names no endpoint", response.StatusCode)
	}
	endpoint, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil {
		return nil, err
	}
	// Behind a forwarded port the browser names an address that only it can reach.
	endpoint.Scheme, endpoint.Host = strings.Replace(base.Scheme, "http", "ws", 1), base.Host
	return endpoint, nil
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
