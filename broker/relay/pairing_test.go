package relay_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
)

func deviceToken(t testing.TB, desktop *relaytest.Desktop) string {
	stored, err := desktop.Home.Secret("relay")
	must(t, err)
	return gjson.Get(stored, "token").String()
}

func TestAPairingCodeWorksOnceHoweverItIsTyped(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		invitation, err := d.admin.Invite(d.Context(), "")
		must(d, err)
		typed := control.Pairing{URL: " " + address(d.holder) + "/\r\n", Code: strings.ToLower(strings.ReplaceAll(invitation.Code, "-", " ")) + "\r\n"}
		first := relaytest.NewDesktop(d, home.Home(d.TempDir()))
		paired, err := first.Pair(d.Context(), typed)
		must(d, err)
		if want := (control.Remote{Paired: true, Connected: true, URL: paired.URL}); first.State() != want {
			d.Errorf("after pairing the state is %+v", first.State())
		}
		_, err = first.Pair(d.Context(), typed)
		wantCode(d, err, model.AlreadyPaired)
		_, err = relaytest.NewDesktop(d, home.Home(d.TempDir())).Pair(d.Context(), typed)
		wantCode(d, err, model.PairingRefused)
		wantPrefix(d, relaytest.Agent{URL: paired.URL, Token: paired.Token}.Call("echo", "hello"), "hello")
	})
}

func TestGuessingCodesIsLimitedOverAllReplicas(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		for range 12 {
			fetch(d, http.MethodPost, address(d.entry)+"/pair", `{"code":"AAAA"}`).want(d, http.StatusForbidden, "PAIRING_REFUSED")
		}
		limited := fetch(d, http.MethodPost, address(d.holder)+"/pair", `{"code":"AAAA"}`, "X-Forwarded-For", "192.0.2.1")
		if limited.want(d, http.StatusTooManyRequests, "RATE_LIMITED").header.Get("Retry-After") == "" {
			d.Error("there is no Retry-After")
		}
	})
}

func TestEachCredentialOpensOnlyItsOwnDoor(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		tokens := map[string]string{"/mcp": agent.Token, "/device": deviceToken(d, desktop), "/admin/devices": adminToken}
		for route := range tokens {
			for door, token := range tokens {
				status := fetch(d, http.MethodGet, address(d.entry)+route, "", "Authorization", "Bearer "+token).status
				if (status == http.StatusUnauthorized) == (route == door) {
					d.Errorf("the token of %s got %d at %s", door, status, route)
				}
			}
			fetch(d, http.MethodGet, address(d.entry)+route+"?token="+tokens[route]+"&access_token="+tokens[route], "").want(d, http.StatusUnauthorized, "")
		}
	})
}

func TestNeitherSecretsNorPayloadsAreStored(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("a-name-that-is-stored")
		unused, err := d.admin.Invite(d.Context(), "")
		must(d, err)
		tokens := d.signIn(desktop, d.register("App"))
		wantPrefix(d, agent.Call("echo", "a-payload"), "a-payload")

		var stored strings.Builder
		must(d, filepath.WalkDir(d.dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				data, _ := os.ReadFile(path)
				stored.Write(data)
			}
			return err
		}))
		if !strings.Contains(stored.String(), "a-name-that-is-stored") {
			d.Fatal("the store's files were not found")
		}
		for _, secret := range []string{adminToken, agent.Token, deviceToken(d, desktop), tokens.access, tokens.refresh, unused.Code, strings.ReplaceAll(unused.Code, "-", ""), "a-payload"} {
			if strings.Contains(stored.String(), secret[strings.LastIndex(secret, "_")+1:]) {
				d.Errorf("the store holds %s", secret)
			}
		}
	})
}

func TestRotationReplacesOnlyTheMCPToken(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("Laptop")
		app := d.signIn(desktop, d.register("App"))
		rotated, err := d.admin.Rotate(d.Context(), "laptop")
		must(d, err)
		for _, replica := range []*relay.Relay{d.entry, d.holder} {
			url := address(replica) + "/mcp"
			wantPrefix(d, relaytest.Agent{URL: url, Token: agent.Token}.Call("echo", "old"), unauthorized)
			wantPrefix(d, relaytest.Agent{URL: url, Token: rotated.Token}.Call("echo", "new"), "new")
			wantPrefix(d, relaytest.Agent{URL: url, Token: app.access}.Call("echo", "app"), "app")
		}
	})
}

func TestRevocationClosesTheSocketAtOnce(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		held := hold(d, desktop, agent, "under way")
		_, err := d.admin.Revoke(d.Context(), desktop.ID)
		must(d, err)
		desktop.Release()
		wantPrefix(d, <-held, "OUTCOME_UNKNOWN: ")
		wantPrefix(d, agent.Call("echo", "late"), unauthorized)
		eventually(d, "the desktop knows", func() bool { return strings.Contains(desktop.State().Problem, "revoked") })
		if devices := d.devices(); len(devices) != 0 {
			d.Errorf("still listed: %v", devices)
		}

		invitation, err := d.admin.Invite(d.Context(), "")
		must(d, err)
		paired, err := desktop.Pair(d.Context(), control.Pairing{URL: address(d.holder), Code: invitation.Code})
		must(d, err)
		before := desktop.Client()
		wantPrefix(d, relaytest.Agent{URL: paired.URL, Token: paired.Token}.Call("echo", "again"), "again")
		if desktop.Client() == before {
			d.Errorf("the new pairing's agent has the old one's name, %s", before)
		}
	})
}

func TestAnUnclearNameRevokesNothing(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		first, _ := d.pair("twin")
		d.pair("twin")
		_, err := d.admin.Revoke(d.Context(), "twin")
		wantCode(d, err, model.InvalidArgument)
		_, err = d.admin.Revoke(d.Context(), "")
		wantCode(d, err, model.NotFound)
		_, err = d.admin.RevokeApp(d.Context(), first.ID, "")
		wantCode(d, err, model.NotFound)
		if len(d.devices()) != 2 {
			d.Error("a device was revoked")
		}
	})
}

func TestUnpairingForgetsOnBothSides(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		must(d, desktop.Unpair(d.Context()))
		wantPrefix(d, agent.Call("echo", "late"), unauthorized)
		if desktop.State() != (control.Remote{}) || deviceToken(d, desktop) != "" || len(d.devices()) != 0 {
			d.Errorf("something is left; the state is %+v", desktop.State())
		}
	})
}

func TestUnpairingNeedsNoRelay(t *testing.T) {
	t.Parallel()
	d := embedded(t, relay.Config{})
	desktop, _ := d.pair("laptop")
	stopNow(d.holder)
	must(t, desktop.Unpair(t.Context()))
	if desktop.State().Paired || deviceToken(t, desktop) != "" {
		t.Error("the desktop is still paired")
	}
}

func TestTheNewestConnectionWins(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		old, agent := d.pair("laptop")
		stored, err := old.Home.Secret("relay")
		must(d, err)
		copied := home.Home(d.TempDir())
		must(d, copied.SetSecret("relay", strings.Replace(stored, address(d.holder), address(d.entry), 1)))
		newer := relaytest.NewDesktop(d, copied)
		eventually(d, "the old desktop is told", func() bool { return strings.Contains(old.State().Problem, "Another computer") })
		agent.URL = address(d.holder) + "/mcp"
		wantPrefix(d, agent.Call("echo", "hello"), "hello")
		if len(newer.Calls()) != 1 || len(old.Calls()) != 0 {
			d.Error("the call went to the old desktop")
		}
	})
}

func TestTheFirstStartMakesAnAdminTokenThatLastsAndRotates(t *testing.T) {
	t.Parallel()
	config := relay.Config{Listen: anyPort, DataDir: t.TempDir()}
	first := start(t, config)
	admin := relay.Admin{Origin: address(first), Token: first.Info().AdminToken}
	desktop := relaytest.Pair(t, admin, admin.Origin, "laptop")
	stopNow(first)

	second := start(t, config)
	admin.Origin = address(second)
	if second.Info().AdminToken != "" {
		t.Error("the second start made a token too")
	}
	rotated, err := admin.RotateAdmin(t.Context())
	must(t, err)
	_, err = admin.Devices(t.Context())
	wantCode(t, err, model.Unauthorized)
	admin.Token = rotated.Token
	if devices, err := admin.Devices(t.Context()); len(devices) != 1 || devices[0].ID != desktop.ID {
		t.Errorf("after the restart the devices are %v, %v", devices, err)
	}
}
