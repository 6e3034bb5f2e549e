package e2e

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/model"
)

func TestASecondBrokerLeavesTheFirstAlone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	first := app.Client(t).Runtime()
	second := app.Try(t, "serve")
	if wantIn(t, second.Stderr, "already running"); second.Code == 0 || app.Client(t).Runtime() != first {
		t.Errorf("the second exited with %d, and the first is now %+v", second.Code, app.Client(t).Runtime())
	}
}

func TestAStaleRuntimeFileAndATakenPortGiveAwayNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	app.Run(t, "profiles", "create", "kept")
	before := app.Client(t).Runtime()
	app.KillBroker(t)
	if app.Run(t, "start"); app.Client(t).Runtime().Address != before.Address {
		t.Errorf("the free port of %s was not taken again", before.Address)
	}
	app.KillBroker(t)

	squatter, err := net.Listen("tcp", before.Address)
	must(t, err)
	defer squatter.Close()
	var tokens atomic.Int32
	go http.Serve(squatter, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { //nolint:errcheck // it ends with the listener
		tokens.Add(int32(len(r.Header.Values("Authorization"))))
		_, _ = w.Write([]byte(`{"instanceRef":"` + before.InstanceRef + `"}`))
	}))
	if status := app.Try(t, "status"); status.Code != 3 || !strings.Contains(status.Stdout+status.Stderr, "not running") {
		t.Errorf("status took the squatter for the broker: %+v", status)
	}
	wantIn(t, app.Agent(t, "agent").Call("browser_profiles", model.ProfilesArgs{Action: "list"}).Text, "kept: managed")
	log, _ := os.ReadFile(app.Home.Path("logs", "tabwarden.log"))
	if wantIn(t, string(log), "is taken"); tokens.Load() > 0 {
		t.Error("a token went to the squatter")
	}
}

func TestADamagedDatabaseIsNamedAndKept(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	app.Run(t, "start")
	app.Run(t, "quit")
	damaged := bytes.Repeat([]byte("damaged "), 2000)
	must(t, os.WriteFile(app.Home.Path("tabwarden.db"), damaged, 0o600))

	wantIn(t, app.Try(t, "serve").Stderr, "tabwarden.db is damaged", "move it away")
	_, err := app.Agent(t, "agent").Try("browser_tabs", model.TabsArgs{Action: "list"})
	wantIn(t, err.Error(), "is damaged")
	if after, _ := os.ReadFile(app.Home.Path("tabwarden.db")); !bytes.Equal(after, damaged) {
		t.Error("the file was changed")
	}
}
