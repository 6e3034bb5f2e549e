package client_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

// TestMain gives the examples a throwaway Tabwarden, found as any program would find the person's.
func TestMain(m *testing.M) {
	app, err := apptest.Start(apptest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer app.Close()
	os.Clearenv()
	for _, setting := range app.Env {
		name, value, _ := strings.Cut(setting, "=")
		os.Setenv(name, value)
	}
	m.Run()
}

func TestNoTokenGoesToAnotherListenerOnTheOldPort(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(fmt.Sprint(r.URL, r.Header), "the-token") {
			t.Errorf("the listener was sent the token: %v %v", r.URL, r.Header)
		}
		fmt.Fprint(w, `{"proof":"guess"}`)
	}))
	defer other.Close()
	h := home.Home(t.TempDir())
	if err := h.WriteRuntime(home.Runtime{Address: other.Listener.Addr().String(), Token: "the-token"}); err != nil {
		t.Fatal(err)
	}
	if _, err := client.Connect(t.Context(), h); !model.HasCode(err, model.BrokerNotRunning) {
		t.Errorf("Connect: %v", err)
	}
}

func TestCallFollowsAPendingReplyToItsEnd(t *testing.T) {
	app := apptest.New(t, apptest.Options{})
	session := app.Client(t).Session("asker", "")
	session.OnPending = func(client.Pending) {
		question := app.Confirmation(t)
		apptest.Do(t, app, control.Confirm, control.Answer{Ref: question.Ref, Choice: question.Choices[0], Text: "the blue one"})
	}
	reply, err := session.Call(browsertest.Context(t), "browser_user", model.UserArgs{Action: "ask", Text: "Which?"})
	if err != nil || !strings.Contains(reply.Body, "the blue one") {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

func TestQuitFreesTheHomeAndLaterCallsAreKnownNotToHaveRun(t *testing.T) {
	app := apptest.New(t, apptest.Options{})
	broker := app.Client(t)
	for _, want := range []bool{true, false} {
		if ran, err := client.Quit(browsertest.Context(t), app.Home, false); ran != want || err != nil || client.Locked(app.Home) {
			t.Fatalf("Quit = %v, %v; want %v and a free home", ran, err, want)
		}
	}
	broker.Close()
	if _, err := broker.Session("late", "").Call(context.Background(), "browser_profiles", model.ProfilesArgs{Action: "list"}); !model.HasCode(err, model.BrokerNotRunning) {
		t.Errorf("a call after Quit: %v", err)
	}
}
