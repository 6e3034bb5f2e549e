package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"tabwarden/broker/model"
)

const (
	// RequestTimeout bounds one request to a relay, and the opening of a tunnel.
	RequestTimeout  = 15 * time.Second
	maxProblemBytes = 4 << 10
)

// Origin reads a relay's address as people type or paste it, and returns scheme://host[:port].
func Origin(address string) (string, error) {
	text := strings.TrimSpace(address)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || (u.Scheme != "https" && u.Scheme != "http") {
		return "", model.Fail(model.InvalidArgument, "%q is not a relay's address. Give one like https://relay.example.com.", address)
	}
	host := strings.ToLower(u.Host)
	if u.Scheme == "https" {
		return "https://" + strings.TrimSuffix(host, ":443"), nil
	}
	if !IsLoopback(u.Hostname()) {
		return "", model.Fail(model.InvalidArgument, "%s would carry tokens and pages unencrypted. Use https://.", text)
	}
	return "http://" + host, nil
}

// IsLoopback reports whether a host name or IP address can only mean this machine.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// API calls a relay's JSON routes. Every failure is a model.Problem.
type API struct {
	Origin string
	Token  string
}

// Do sends in and decodes the reply into out, which may be nil.
func (a API) Do(ctx context.Context, method, route string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return model.AsProblem(err)
	}
	request, err := http.NewRequestWithContext(ctx, method, a.Origin+route, bytes.NewReader(body))
	if err != nil {
		return a.Unreachable(err)
	}
	request.Header = a.Header()
	request.Close = true
	client := http.Client{
		Timeout:       RequestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return a.Unreachable(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return a.Refusal(response)
	}
	if out != nil && json.NewDecoder(io.LimitReader(response.Body, model.MaxMessageBytes)).Decode(out) != nil {
		return a.notARelay(response)
	}
	return nil
}

// Header presents the token.
func (a API) Header() http.Header { return http.Header{"Authorization": {"Bearer " + a.Token}} }

// Unreachable explains a failure to connect.
func (a API) Unreachable(err error) *model.Problem {
	return model.Fail(model.RelayUnreachable, "The relay at %s cannot be reached (%v). Check the address, the network and its certificate.", a.Origin, err)
}

// Refusal reads the problem in a response that is not a success.
func (a API) Refusal(response *http.Response) *model.Problem {
	var problem model.Problem
	if json.NewDecoder(io.LimitReader(response.Body, maxProblemBytes)).Decode(&problem) != nil || problem.Code == "" {
		return a.notARelay(response)
	}
	return &problem
}

func (a API) notARelay(response *http.Response) *model.Problem {
	return model.Fail(model.RelayUnreachable, "%s answered with status %d, and not as a Tabwarden relay does. Check the address, and that the relay is running.", a.Origin, response.StatusCode)
}
