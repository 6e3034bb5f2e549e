package relay_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
)

const (
	adminToken   = "an-admin-token-for-tests-only"
	anyPort      = "127.0.0.1:0"
	unauthorized = "HTTP 401 UNAUTHORIZED"
)

var (
	must       = relaytest.Must
	eventually = browsertest.Eventually
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(m.Run())
}

// deployment is a relay whose desktops dial one replica, the holder, while agents and the
// administrator use the entry. With the embedded store the two are one.
type deployment struct {
	*testing.T
	entry, holder *relay.Relay
	admin         relay.Admin
	// dir holds all that the store writes.
	dir   string
	redis *relaytest.Redis
}

func start(t *testing.T, config relay.Config) *relay.Relay {
	t.Helper()
	replica, err := relay.Start(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { stopNow(replica) })
	return replica
}

func stopNow(replica *relay.Relay) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	replica.Shutdown(ctx)
}

func address(replica *relay.Relay) string { return "http://" + replica.Info().Listen }

func embedded(t *testing.T, config relay.Config) *deployment {
	config.Listen, config.AdminToken, config.DataDir = anyPort, adminToken, t.TempDir()
	only := start(t, config)
	return &deployment{T: t, entry: only, holder: only, dir: config.DataDir, admin: relay.Admin{Origin: address(only), Token: adminToken}}
}

func clustered(t *testing.T, config relay.Config) *deployment {
	redis := relaytest.StartRedis(t)
	config.Listen, config.AdminToken, config.RedisURL, config.Cluster = anyPort, adminToken, redis.URL, anyPort
	entry := start(t, config)
	config.URL = entry.Info().URL
	return &deployment{T: t, entry: entry, holder: start(t, config), dir: redis.Dir, redis: redis, admin: relay.Admin{Origin: address(entry), Token: adminToken}}
}

func onBothStores(t *testing.T, config relay.Config, test func(*deployment)) {
	t.Parallel()
	for name, deploy := range map[string]func(*testing.T, relay.Config) *deployment{"embedded": embedded, "redis": clustered} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(deploy(t, config))
		})
	}
}

func (d *deployment) pair(name string) (*relaytest.Desktop, relaytest.Agent) {
	d.Helper()
	desktop := relaytest.Pair(d, d.admin, address(d.holder), name)
	return desktop, relaytest.Agent{URL: desktop.URL, Token: desktop.Token}
}

func (d *deployment) devices() []relay.Device {
	d.Helper()
	devices, err := d.admin.Devices(d.Context())
	must(d, err)
	return devices
}

func wantPrefix(t testing.TB, got, prefix string) {
	t.Helper()
	if !strings.HasPrefix(got, prefix) {
		t.Errorf("got %.200q, want it to start with %q", got, prefix)
	}
}

func wantCode(t testing.TB, err error, code model.Code) {
	t.Helper()
	if !model.HasCode(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

// page is a response that has been read.
type page struct {
	status int
	header http.Header
	body   string
}

var noRedirects = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// fetch sends a request with headers given as name, value, name, value.
func fetch(t testing.TB, method, url, body string, headers ...string) page {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := noRedirects.Do(request)
	must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(t, err)
	return page{response.StatusCode, response.Header, string(data)}
}

func (p page) want(t testing.TB, status int, part string) page {
	t.Helper()
	if p.status != status || !strings.Contains(p.body, part) {
		t.Fatalf("got %d %.300q, want %d with %q", p.status, p.body, status, part)
	}
	return p
}

// inBackground starts a call and returns where its result will arrive.
func inBackground(call func() string) <-chan string {
	result := make(chan string, 1)
	go func() { result <- call() }()
	return result
}

// hold starts a call that stays on the desktop until it is released.
func hold(t testing.TB, desktop *relaytest.Desktop, agent relaytest.Agent, text string) <-chan string {
	before := len(desktop.Calls())
	result := inBackground(func() string { return agent.Call("hold", text) })
	eventually(t, "the call arrives", func() bool { return len(desktop.Calls()) > before })
	return result
}
