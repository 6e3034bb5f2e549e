//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/relay/relaytest"
)

// pairApp pairs a real Tabwarden from its command line.
func (c *cluster) pairApp(t *testing.T) (*apptest.App, control.Paired) {
	app := apptest.New(t, apptest.Options{Env: []string{
		"SSL_CERT_FILE=" + certificate.CertFile,
		"TABWARDEN_BROWSER_ARGS=" + browsertest.BrowserArgs() + " --ignore-certificate-errors",
	}})
	invitation, err := c.admin.Invite(t.Context(), "")
	must(t, err)
	printed := app.Run(t, "remote", "pair", c.balancer, invitation.Code, "--json")
	return app, control.Paired{URL: gjson.Get(printed, "url").String(), Token: gjson.Get(printed, "token").String()}
}

// answer waits for a pop-up of that kind and gives its first, agreeing, answer.
func answer(t *testing.T, app *apptest.App, kind control.ConfirmationKind) control.Confirmation {
	t.Helper()
	asked := app.Confirmation(t)
	if asked.Kind != kind {
		t.Fatalf("the person is asked %+v, want a question of kind %s", asked, kind)
	}
	apptest.Do(t, app, control.Confirm, control.Answer{Ref: asked.Ref, Choice: asked.Choices[0]})
	return asked
}

func TestTheOfficialClientSignsInAndFillsAFormThroughTheOtherReplica(t *testing.T) {
	t.Parallel()
	app, paired := startCluster(t).pairApp(t)
	submitted := make(chan string, 10)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.Method == http.MethodPost {
			submitted <- r.FormValue("city")
			fmt.Fprint(w, "<h1>Received</h1>")
			return
		}
		fmt.Fprint(w, `<form method="post"><label>City <input name="city"></label><button>Send</button></form>`)
	}))
	defer site.Close()

	connector := exec.CommandContext(browsertest.Context(t), "node", "testdata/connector.js", paired.URL, site.URL)
	connector.Env = []string{"PATH=" + os.Getenv("PATH"), "NODE_EXTRA_CA_CERTS=" + certificate.CertFile}
	printed := launch(t, connector)
	signInURL, err := printed.ReadString('\n')
	must(t, err)

	// A local agent stands in for the person's hands on the sign-in page.
	person := app.Agent(t, "person")
	page := person.Open(strings.TrimSpace(signInURL))
	clicked := make(chan error)
	go func() {
		_, err := person.Try("browser_act", model.ActArgs{Tab: page.Tab.Ref, Steps: []model.Step{{Do: "click", Name: "Ask my computer"}}})
		clicked <- err
	}()
	signIn := answer(t, app, control.AskRemoteApp)
	if !strings.Contains(page.Body, signIn.Detail) || !strings.HasPrefix(signIn.Client, "Connector via 127.0.0.1 #") {
		t.Errorf("the pop-up is %+v and the page reads:\n%s", signIn, page.Body)
	}
	must(t, <-clicked)
	if grant := answer(t, app, control.AskGrant); grant.Client != signIn.Client {
		t.Errorf("%q signed in and %q asks for the profile", signIn.Client, grant.Client)
	}

	outcome, _ := io.ReadAll(printed)
	must(t, connector.Wait())
	if !strings.Contains(string(outcome), "Received") || len(submitted) != 1 || <-submitted != "Zürich" {
		t.Errorf("the form did not arrive once and whole; the connector read:\n%s", outcome)
	}
}

func TestARemoteAgentMeetsTheDesktopsRules(t *testing.T) {
	t.Parallel()
	app, paired := startCluster(t).pairApp(t)
	agent := relaytest.Agent{URL: paired.URL, Token: paired.Token}
	expect := func(code model.Code, tool string, args any) {
		t.Helper()
		request := agent.Request(tool, args)
		request.Header.Set(model.HeaderClient, "Codex")
		if got := agent.Send(request); !strings.HasPrefix(got, string(code)+": ") {
			t.Errorf("%s ended with %q, want %s", tool, got, code)
		}
	}
	create := apptest.Args{"action": "create", "name": "mine"}
	expect(model.ProfileForbidden, "browser_profiles", create)
	clients := app.State(t).Clients
	if len(clients) != 1 || !clients[0].Remote || !strings.HasPrefix(clients[0].Name, "Remote agent #") {
		t.Fatalf("the clients are %+v", clients)
	}

	app.KillBroker(t)
	app.Await(t, "the link is back", func(s control.State) bool { return s.Remote.Connected })
	apptest.Do(t, app, control.CreateProfile, control.NewProfile{Name: "work"})
	app.Run(t, "pause")
	expect(model.Paused, "browser_open", model.OpenArgs{URL: "about:blank"})

	app.Run(t, "remote", "unpair")
	if got := agent.Send(agent.Request("browser_profiles", create)); got != "HTTP 401 UNAUTHORIZED" {
		t.Errorf("after unpairing the agent got %q", got)
	}
}
