package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

var signupFields = []struct{ Role, Name, Value, markup string }{
	{"textbox", "Given name", "Zoë", `<input %s>`},
	{"textbox", "Family name", "O'Núñez 王", `<input %s>`},
	{"textbox", "Email", "agent@example.test", `<input type=email %s>`},
	{"textbox", "Password", "correct horse 42", `<input type=password %s>`},
	{"textbox", "Phone", "555-0100", `<input type=tel %s>`},
	{"textbox", "Company", "Engines & <Looms>", `<input %s value=old>`},
	{"textbox", "City", "Lisbon", `<input %s>`},
	{"textbox", "About you", "Notes on engines 🚂", `<textarea %s></textarea>`},
	{"combobox", "Country", "Portugal", `<select %s><option>Kenya<option>Portugal</select>`},
	{"checkbox", "Accept terms", "on", `<input type=checkbox %s>`},
}

// signUp has the official TypeScript client fill and submit a form, and checks what the server got.
func signUp(t *testing.T, app *apptest.App) (replies []string) {
	t.Helper()
	posted := make(chan url.Values, 2)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.Method == http.MethodPost {
			_ = r.ParseForm()
			posted <- r.PostForm
			fmt.Fprint(w, "<h1>Account created</h1>")
			return
		}
		fmt.Fprint(w, "<title>Sign up</title><form method=post>")
		for _, field := range signupFields {
			fmt.Fprintf(w, "<p><label>%s "+field.markup+"</label>", field.Name, fmt.Sprintf("name=%q", field.Name))
		}
		fmt.Fprint(w, "<button>Create account</button></form>")
	}))
	defer site.Close()

	fields, err := json.Marshal(signupFields)
	must(t, err)
	node := exec.CommandContext(browsertest.Context(t), "node", "testdata/signup.mjs", app.Program, site.URL, string(fields))
	var stderr bytes.Buffer
	node.Env, node.Stderr = app.Env, &stderr
	output, err := node.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	must(t, json.Unmarshal(output, &replies))
	if len(replies) != 2 || len(posted) != 1 {
		t.Fatalf("%d submissions after these replies: %q", len(posted), replies)
	}
	wantIn(t, replies[1], "Account created")
	form := <-posted
	for _, field := range signupFields {
		if got := form.Get(field.Name); got != field.Value {
			t.Errorf("the server got %s=%q, want %q", field.Name, got, field.Value)
		}
	}
	return replies
}

func TestAnAgentSignsUpInTwoCallsFromAnEmptyHome(t *testing.T) {
	for name, headed := range map[string]bool{"headless": false, "headed": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.Options{Headed: headed})
			replies := signUp(t, app)
			wantIn(t, replies[0], "(signup-agent)", "no logins")
			if len(app.Processes("--remote-debugging-port")) > 0 {
				t.Error("the managed browser has a debugging port")
			}
			wantNothingOnDisk(t, app, "correct horse", "Engines &", "Account created")
		})
	}
}

// wantNothingOnDisk looks through all of the home but the browsers' own folders.
func wantNothingOnDisk(t *testing.T, app *apptest.App, secrets ...string) {
	t.Helper()
	must(t, filepath.WalkDir(string(app.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "profiles" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(path)
		for _, secret := range secrets {
			if bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds %q", path, secret)
			}
		}
		return err
	}))
}

func TestAnAgentSignsUpInThePersonsOwnBrowser(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	profile, _ := personalBrowser(t, app)

	stranger := app.Agent(t, "stranger")
	waiting := stranger.Pending("browser_open", model.OpenArgs{URL: apptest.Page(t, "private")})
	app.Run(t, "confirm", "deny", app.Confirmation(t).Ref)
	stranger.Fails(model.Denied, "browser_wait", waiting)

	apptest.Do(t, app, control.SetGrant, control.Grant{Client: "signup-agent", Profile: profile})
	wantIn(t, signUp(t, app)[0], "("+profile+")")
}

func TestTwoAgentsShareAProfileButNoTab(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	page := apptest.Page(t, `<input aria-label=Note><button onclick="log.append(document.querySelector('input').value + ';')">Add</button><p id=log>`)
	agents := []*apptest.Agent{app.Agent(t, "writer"), app.Agent(t, "writer"), app.HTTPAgent(t, "other")}
	tabs := []string{agents[0].Open(page).Tab.Ref, agents[1].Open(page).Tab.Ref}
	apptest.Do(t, app, control.SetGrant, control.Grant{Client: "other", Profile: "writer", Scripts: true})
	tabs = append(tabs, agents[2].Open(page).Tab.Ref)

	t.Run("at once", func(t *testing.T) {
		for i, agent := range agents {
			t.Run(tabs[i], func(t *testing.T) {
				t.Parallel()
				var want strings.Builder
				for n := range 10 {
					note := fmt.Sprintf("%s-%d", tabs[i], n)
					_, err := agent.Try("browser_act", model.ActArgs{Tab: tabs[i], Steps: []model.Step{fill("Note", note), click("Add")}})
					must(t, err)
					want.WriteString(note + ";")
				}
				reply, err := agent.Try("browser_evaluate", model.EvaluateArgs{Tab: tabs[i], Script: "log.textContent"})
				if err != nil || reply.Body != `"`+want.String()+`"` {
					t.Errorf("got %s, %v; want %s", reply.Body, err, &want)
				}
			})
		}
	})

	for i, agent := range agents {
		if listed := agent.Call("browser_tabs", model.TabsArgs{Action: "list"}).Tabs(); len(listed) != 1 || listed[0].Ref != tabs[i] {
			t.Errorf("agent %d sees %v, want only %s", i, listed, tabs[i])
		}
	}
	for code, agent := range map[model.Code]*apptest.Agent{model.TabHeld: agents[1], model.TabNotFound: agents[2]} {
		agent.Fails(code, "browser_read", model.ReadArgs{Tab: tabs[0]})
		agent.Fails(code, "browser_act", model.ActArgs{Tab: tabs[0], Steps: []model.Step{click("Add")}})
		agent.Fails(code, "browser_open", model.OpenArgs{Tab: tabs[0], URL: "reload"})
		agent.Fails(code, "browser_tabs", model.TabsArgs{Action: "close", Tabs: tabs[:1]})
	}
}
