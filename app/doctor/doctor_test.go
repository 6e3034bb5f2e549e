package doctor_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/relay"
	"tabwarden/extension"
)

func examine(t *testing.T, app *apptest.App) (checks []control.Check, exitCode int) {
	t.Helper()
	result := app.Try(t, "doctor", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &checks); err != nil {
		t.Fatalf("%v: %+v", err, result)
	}
	return checks, result.Code
}

func expectBroken(t *testing.T, app *apptest.App, hop string, code model.Code) {
	t.Helper()
	checks, exitCode := examine(t, app)
	first := slices.IndexFunc(checks, func(c control.Check) bool { return !c.OK })
	if first < 0 || !strings.HasPrefix(checks[first].Hop, hop) || code != "" && checks[first].Code != code ||
		checks[first].Code == "" || checks[first].Fix == "" || exitCode == 0 {
		t.Errorf("want %s broken first with %s and a fix; exit code %d and %+v", hop, code, exitCode, checks)
	}
}

func hops(checks []control.Check) (names []string) {
	for _, check := range checks {
		names = append(names, check.Hop)
	}
	return names
}

func TestAHealthyChainReachesTheExtension(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	app.Run(t, "profiles", "create", "work")
	app.Run(t, "profiles", "open", "work")
	want := []string{"home", "config", "broker", "token", "database", "MCP gateway", "browser", "extension files", "native host", "profile work"}
	checks, exitCode := examine(t, app)
	if diff := cmp.Diff(want, hops(checks)); diff != "" || exitCode != 0 {
		t.Errorf("exit code %d, %+v\n%s", exitCode, checks, diff)
	}
	if diff := cmp.Diff(want, hops(apptest.Do(t, app, control.Doctor, control.None{}))); diff != "" {
		t.Errorf("the window gets another report:\n%s", diff)
	}
	if clients := app.State(t).Clients; len(clients) > 0 {
		t.Errorf("the doctor left clients behind: %+v", clients)
	}
}

func replaceIn(path, old, replacement string) error {
	text, err := os.ReadFile(path)
	return errors.Join(err, os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600))
}

func TestEachBrokenHopIsNamed(t *testing.T) {
	t.Parallel()
	manifest := func(app *apptest.App) string {
		return filepath.Join(app.Dir, ".config", "chromium", "NativeMessagingHosts", "app.tabwarden.host.json")
	}
	type saboteur func(*testing.T, *apptest.App) error
	for name, c := range map[string]struct {
		hop    string
		code   model.Code
		damage saboteur
	}{
		"open home": {"home", model.HomeUnusable, func(_ *testing.T, app *apptest.App) error { return os.Chmod(string(app.Home), 0o755) }},
		"home is a file": {"home", model.HomeUnusable, func(_ *testing.T, app *apptest.App) error {
			app.Env = append(app.Env, "TABWARDEN_HOME="+app.Home.Path("runtime.json"))
			return nil
		}},
		"config": {"config", model.ConfigInvalid, func(_ *testing.T, app *apptest.App) error {
			return os.WriteFile(app.Home.Path("config.toml"), []byte("no_such = 1"), 0o600)
		}},
		"crashed broker": {"broker", model.BrokerNotRunning, func(t *testing.T, app *apptest.App) error {
			app.KillBroker(t)
			return nil
		}},
		"lost runtime.json": {"broker", model.BrokerNotReady, func(_ *testing.T, app *apptest.App) error { return os.Remove(app.Home.Path("runtime.json")) }},
		"token": {"token", model.Unauthorized, func(_ *testing.T, app *apptest.App) error {
			return replaceIn(app.Home.Path("runtime.json"), `"token": "`, `"token": "x`)
		}},
		"database": {"database", model.StorageFailed, func(t *testing.T, app *apptest.App) error {
			app.Run(t, "quit")
			return os.WriteFile(app.Home.Path("tabwarden.db"), []byte(strings.Repeat("not a database", 100)), 0o600)
		}},
		"browser": {"browser", model.ProfileRuntimeInvalid, func(_ *testing.T, app *apptest.App) error {
			app.Env = append(app.Env, "TABWARDEN_BROWSER="+filepath.Join(app.Dir, "no-browser"))
			return nil
		}},
		"extension files": {"extension files", model.ExtensionUnusable, func(_ *testing.T, app *apptest.App) error {
			return errors.Join(os.RemoveAll(app.Home.Path("extension")), os.WriteFile(app.Home.Path("extension"), nil, 0o600))
		}},
		"registration": {"native host", model.HostNotRegistered, func(_ *testing.T, app *apptest.App) error { return os.Remove(manifest(app)) }},
		"manifest":     {"native host", model.HostManifestInvalid, func(_ *testing.T, app *apptest.App) error { return replaceIn(manifest(app), "{", "") }},
		"extension ID": {"native host", model.HostWrongExtension, func(_ *testing.T, app *apptest.App) error {
			return replaceIn(manifest(app), extension.ID, strings.Repeat("a", 32))
		}},
		"host program": {"native host", model.HostMissing, func(_ *testing.T, app *apptest.App) error {
			return replaceIn(manifest(app), `"path": "`, `"path": "/gone`)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.Options{})
			app.Run(t, "start")
			if err := c.damage(t, app); err != nil {
				t.Fatal(err)
			}
			expectBroken(t, app, c.hop, c.code)
		})
	}
}

func TestAnAdsPowerThatStoppedAnsweringIsNamed(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	adsPower := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		_, _ = w.Write([]byte(`{"code":0,"msg":"Success","data":{"list":[]}}`))
	}))
	defer adsPower.Close()
	app := apptest.New(t, apptest.Options{})
	app.Run(t, "profiles", "adspower", adsPower.URL)
	if checks, exitCode := examine(t, app); exitCode != 0 || !slices.Contains(hops(checks), "AdsPower") {
		t.Errorf("exit code %d and %+v", exitCode, checks)
	}
	down.Store(true)
	expectBroken(t, app, "AdsPower", "")
}

func TestARelayThatWentAwayIsNamed(t *testing.T) {
	t.Parallel()
	server, err := relay.Start(t.Context(), relay.Config{Listen: "127.0.0.1:0", DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	shutDown := sync.OnceFunc(func() { server.Shutdown(browsertest.Context(t)) })
	defer shutDown()
	invitation, err := relay.Admin{Origin: server.Info().URL, Token: server.Info().AdminToken}.Invite(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	app := apptest.New(t, apptest.Options{})
	if said := app.Run(t, "remote", "pair", server.Info().URL, invitation.Code); !strings.Contains(said, server.Info().URL+"/mcp/") {
		t.Errorf("pairing said %q", said)
	}
	app.Await(t, "the link is up", func(s control.State) bool { return s.Remote.Connected })
	if checks, exitCode := examine(t, app); exitCode != 0 || !slices.Contains(hops(checks), "relay") {
		t.Errorf("exit code %d and %+v", exitCode, checks)
	}
	shutDown()
	app.Await(t, "the link is down", func(s control.State) bool { return !s.Remote.Connected })
	expectBroken(t, app, "relay", model.RelayUnreachable)
}

// Nothing outside a real broker can break just its gateway, so this one is a stand-in.
func TestAGatewayThatRefusesAgentsIsNamed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	broker := httptest.NewUnstartedServer(nil)
	defer broker.Close()
	published := home.Runtime{Address: broker.Listener.Addr().String(), Token: "token"}
	broker.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case model.RouteHealth:
			_ = json.NewEncoder(w).Encode(home.Health{Proof: published.Proof(r.FormValue("nonce"))})
		case model.RouteAgent:
			http.Error(w, "out of order", http.StatusInternalServerError)
		default:
			_, _ = w.Write([]byte("null"))
		}
	})
	broker.Start()
	if err := errors.Join(app.Home.Create(), app.Home.WriteRuntime(published)); err != nil {
		t.Fatal(err)
	}
	expectBroken(t, app, "MCP gateway", model.InternalError)
}
