package remote_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/relay/relaytest"
)

// The link's work with a real relay is tested in package relay. These tests are about relays that fail.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func pairedWith(t *testing.T, relay http.HandlerFunc) *relaytest.Desktop {
	server := httptest.NewServer(relay)
	t.Cleanup(server.Close)
	h := home.Home(t.TempDir())
	relaytest.Must(t, h.SetSecret("relay", fmt.Sprintf(`{"origin":%q,"token":"t"}`, server.URL)))
	return relaytest.NewDesktop(t, h)
}

func TestBadInputPairsNothing(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }))
	defer other.Close()
	desktop := relaytest.NewDesktop(t, home.Home(t.TempDir()))
	for pairing, code := range map[control.Pairing]model.Code{
		{URL: "", Code: "AAAA"}:        model.InvalidArgument,
		{URL: other.URL, Code: " "}:    model.InvalidArgument,
		{URL: other.URL, Code: "AAAA"}: model.RelayUnreachable,
	} {
		if _, err := desktop.Pair(t.Context(), pairing); !model.HasCode(err, code) {
			t.Errorf("%+v gave %v, want %s", pairing, err, code)
		}
	}
	if stored, _ := os.ReadDir(string(desktop.Home)); len(stored) != 0 || desktop.State() != (control.Remote{}) {
		t.Errorf("the home holds %v and the state is %+v", stored, desktop.State())
	}
}

func TestAFailingRelayIsReportedAndTriedAgain(t *testing.T) {
	var tries atomic.Int64
	desktop := pairedWith(t, func(w http.ResponseWriter, _ *http.Request) {
		tries.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	})
	browsertest.Eventually(t, "the link has tried three times", func() bool { return tries.Load() >= 3 })
	if state := desktop.State(); !state.Paired || state.Connected || !strings.Contains(state.Problem, "status 502") {
		t.Errorf("the state is %+v", state)
	}
}

func TestCloseHangsUpOnASilentRelayAndKeepsThePairing(t *testing.T) {
	asked, hungUp := make(chan struct{}), make(chan struct{})
	desktop := pairedWith(t, func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(hungUp)
	})
	<-asked
	desktop.Close()
	<-hungUp
	if stored, err := desktop.Home.Secret("relay"); stored == "" {
		t.Errorf("the pairing is gone: %v", err)
	}
}

func TestADamagedPairingIsReportedAndCanBeRemoved(t *testing.T) {
	h := home.Home(t.TempDir())
	relaytest.Must(t, h.SetSecret("relay", "{"))
	desktop := relaytest.NewDesktop(t, h)
	browsertest.Eventually(t, "it is reported", func() bool { return strings.Contains(desktop.State().Problem, "cannot be read") })
	relaytest.Must(t, desktop.Unpair(t.Context()))
	if desktop.State() != (control.Remote{}) {
		t.Errorf("the state is %+v", desktop.State())
	}
}
