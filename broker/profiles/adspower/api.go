// Package adspower lists, creates, opens and stops profiles through AdsPower's Local API. It uses
// the v1 paths, which old and new versions of the app both have.
package adspower

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/time/rate"

	"tabwarden/broker/model"
)

const (
	maxReply = 32 << 20
	// requestTimeout leaves time for a start that first downloads the profile or its browser.
	requestTimeout = 5 * time.Minute
	// Some paths allow one request a second, and other programs use the same allowance.
	throttledWait  = time.Second
	throttledTries = 30
)

// Client talks to one AdsPower app and keeps to its rate limit. It is safe for concurrent use.
type Client struct {
	url, key string
	pace     *rate.Limiter
	http     *http.Client
}

// New returns a Client. An empty url means usualURL, and an empty key that verification is off.
func New(url, key string) *Client {
	if url = strings.TrimRight(strings.TrimSpace(url), "/"); url != "" && !strings.Contains(url, "://") {
		url = "http://" + url
	}
	return &Client{
		url: url, key: strings.TrimSpace(key), pace: rate.NewLimiter(allowance(0), 1),
		// No proxy or redirect may carry the key or a reply elsewhere. A fresh connection also keeps
		// Go from sending a request again by itself.
		http: &http.Client{
			Transport:     &http.Transport{DisableKeepAlives: true},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
			Timeout:       requestTimeout,
		},
	}
}

// usualURL is the address of the AdsPower app on this machine, which notes its port in a file.
func usualURL() string {
	folder, _ := os.UserConfigDir()
	noted, _ := os.ReadFile(filepath.Join(folder, "adspower_global", "cwd_global", "source", "local_api"))
	return "http://127.0.0.1" + cmp.Or(string(regexp.MustCompile(`:\d+`).Find(noted)), ":50325")
}

// allowance is a little under the requests a second that AdsPower allows for that many profiles.
func allowance(profiles int) rate.Limit {
	const margin = 0.9
	switch {
	case profiles > 5000:
		return 10 * margin
	case profiles > 200:
		return 5 * margin
	}
	return 2 * margin
}

var errThrottled = model.Fail(model.EndpointUnavailable,
	"AdsPower keeps answering that it gets too many requests. Pause other programs that use its Local API, and try again.")

// call returns the data of a reply. It sends a GET, or a POST if there is a body.
func (c *Client) call(ctx context.Context, path string, query url.Values, body any) (gjson.Result, error) {
	for range throttledTries {
		if c.pace.Wait(ctx) != nil {
			return gjson.Result{}, cmp.Or(ctx.Err(), context.DeadlineExceeded)
		}
		data, err := c.exchange(ctx, path+"?"+query.Encode(), body)
		if !errors.Is(err, errThrottled) {
			return data, err
		}
		select {
		case <-time.After(throttledWait):
		case <-ctx.Done():
			return gjson.Result{}, ctx.Err()
		}
	}
	return gjson.Result{}, errThrottled
}

func (c *Client) exchange(ctx context.Context, pathAndQuery string, body any) (gjson.Result, error) {
	base, method, content := c.url, http.MethodGet, []byte(nil)
	if base == "" {
		base = usualURL()
	}
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, base+"/api/v1/"+pathAndQuery, bytes.NewReader(content))
	if err != nil {
		return gjson.Result{}, model.Fail(model.InvalidArgument, "%q is not an address. Give the one that AdsPower shows for its Local API.", base)
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		content, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	}
	if err != nil {
		return gjson.Result{}, cmp.Or(ctx.Err(), error(model.Fail(model.EndpointUnavailable,
			"AdsPower does not answer at %s. Start it, sign in, and check that its Local API is on, which needs a paid plan.", base)))
	}
	return interpret(response.StatusCode, content, base)
}

// interpret never quotes a reply beyond its message, because replies hold passwords.
func interpret(status int, content []byte, base string) (gjson.Result, error) {
	reply := gjson.ParseBytes(content)
	code, message := reply.Get("code"), reply.Get("msg").Str
	says := func(words string) bool { return strings.Contains(strings.ToLower(message), words) }
	var problem *model.Problem
	switch {
	case status == http.StatusOK && code.String() == "0" && gjson.ValidBytes(content):
		return reply.Get("data"), nil
	case status == http.StatusTooManyRequests || says("too many request"):
		problem = errThrottled
	case status == http.StatusUnauthorized || says("api-key") || says("api key"):
		problem = model.Fail(model.Unauthorized, "AdsPower wants its API key, and has not been given the right one. Copy it from AdsPower into Tabwarden's settings.")
	case !code.Exists() || !gjson.ValidBytes(content):
		problem = model.Fail(model.EndpointUnavailable, "What answers at %s (HTTP %d) is not AdsPower's Local API. Check the address, and update AdsPower.", base, status)
	case says("profile does not exist"):
		problem = model.Fail(model.ProfileNotFound, "AdsPower no longer has this profile. List the profiles again.")
	default:
		problem = model.Fail(model.AdsPowerRefused, "AdsPower says %.300q. Put that right in the AdsPower app and try again.", message)
	}
	return gjson.Result{}, problem
}
