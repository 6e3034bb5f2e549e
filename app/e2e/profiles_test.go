package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// ticketFacts calls a broker tool, which must succeed within one wait.
func ticketFacts(t testing.TB, agent *apptest.Agent, tool string, args apptest.Args) gjson.Result {
	t.Helper()
	ticket := ticketOf(t, agent, tool, args)
	if ticket.Get("state").Str != "succeeded" {
		t.Errorf("%s: %s", tool, ticket.Raw)
	}
	return ticket.Get("result.facts")
}

// ticketOf returns the ticket of a broker tool's call once it has finished or paused, or the problem that rejected it.
func ticketOf(t testing.TB, agent *apptest.Agent, tool string, args apptest.Args) gjson.Result {
	t.Helper()
	args["wait_ms"] = 45000
	reply, err := agent.Try(tool, args)
	if reply.Text == "" {
		t.Errorf("%s: %v", tool, err)
	}
	if ticket := gjson.Get(reply.Text, "facts.ticket"); ticket.Exists() {
		return ticket
	}
	return gjson.Get(reply.Text, "problem")
}

// command is the arguments of a raw command for a tab, as the broker tools describe one.
func command(tab gjson.Result, method string, params apptest.Args) apptest.Args {
	return apptest.Args{
		"workspace_ref": tab.Get("workspace_ref").Str, "target": contract.Target{Kind: "tab", TabRef: tab.Get("tab_ref").Str},
		"method": method, "params": params,
	}
}

// whoAmI signs a visitor in with ?as=, and says who they are.
func whoAmI(t *testing.T) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := r.URL.Query().Get("as")
		if cookie, err := r.Cookie("name"); err == nil {
			name = cookie.Value
		} else if name != "" {
			http.SetCookie(w, &http.Cookie{Name: "name", Value: name, MaxAge: 3600})
		}
		fmt.Fprintf(w, "<html>You are %s.", name)
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestAgentsWorkAcrossThreeProfilesThatKeepTheirLogins(t *testing.T) {
	t.Parallel()
	app, site := apptest.New(t, apptest.Options{}), whoAmI(t)
	owner := app.Agent(t, "owner")
	names := []string{"red", "green", "blue"}
	refs := map[string]string{}
	for _, name := range names {
		refs[name] = ticketFacts(t, owner, contract.CreateProfile, apptest.Args{"display_name": name, "idempotency_key": "make-the-" + name}).Get("profile.profile_ref").Str
	}
	identity := func(name string) string {
		view := owner.Call(contract.GetContext, contract.ContextArgs{View: contract.View{Kind: "endpoint", EndpointNickname: name}})
		return gjson.Get(view.Text, "facts.endpoint.[endpoint_nickname,extension_ref,condition]").Raw
	}
	// visit has an agent take a workspace in all three, and returns the workspaces' refs.
	visit := func(agent *apptest.Agent, query func(name string) string) (workspaces []string) {
		for _, resolved := range ticketFacts(t, agent, contract.RequestWorkspace, apptest.Args{"required_workspace_count": 3}).Get("resolved").Array() {
			name, tab := resolved.Get("endpoint_nickname").Str, resolved.Get("tabs.0")
			ticketFacts(t, agent, contract.SendCommand, command(tab, "Page.navigate", apptest.Args{"url": site + query(name)}))
			read := ticketFacts(t, agent, contract.SendCommand, command(tab, "Runtime.evaluate", apptest.Args{
				"expression": "fetch('/').then(r => r.text())", "awaitPromise": true,
			}))
			if got := read.Get("command.result.result.value").Str; got != "<html>You are "+name+"." {
				t.Errorf("in %s the site says %q", name, got)
			}
			workspaces = append(workspaces, tab.Get("workspace_ref").Str)
		}
		return workspaces
	}

	t.Log("one agent signs in to each")
	workspaces := visit(owner, func(name string) string { return "/?as=" + name })
	before := identity("red")
	for _, workspace := range workspaces {
		ticketFacts(t, owner, contract.Terminate, apptest.Args{"workspace_ref": workspace})
	}

	t.Log("they stop, and start again in the reverse order")
	for _, name := range names {
		ticketFacts(t, owner, contract.StopProfile, apptest.Args{"profile_ref": refs[name]})
	}
	for _, name := range []string{"blue", "green", "red"} {
		wantIn(t, owner.Call("browser_open", model.OpenArgs{URL: site, Profile: name}).Text, "("+name+")", "You are "+name+".")
	}
	if after := identity("red"); after != before || len(app.State(t).Profiles) != 3 {
		t.Errorf("red was %s and is %s, among %v", before, after, app.State(t).Profiles)
	}
	owner.Fails(model.ProfileAmbiguous, "browser_open", model.OpenArgs{URL: site})
	owner.Fails(model.ProfileNotFound, "browser_open", model.OpenArgs{URL: site, Profile: "re"})

	t.Log("three agents share all three")
	var agents sync.WaitGroup
	for n := range 3 {
		client := fmt.Sprint("guest-", n)
		for _, name := range names {
			apptest.Do(t, app, control.SetGrant, control.Grant{Client: client, Profile: name, Scripts: true})
		}
		guest := app.Agent(t, client)
		agents.Go(func() { visit(guest, func(string) string { return "/" }) })
	}
	agents.Wait()
	if all := app.State(t).Workspaces; len(all) != 12 {
		t.Errorf("%d workspaces, want one for each of four agents in each profile", len(all))
	}
}
