package e2e

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestPausesAndKills(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	roads := d.grantedRoads()
	agent, blank := roads[0], d.web.page("shop.test", "")
	byPerson(d, control.CreateProfile, control.NewProfile{Name: "spare"})

	for i, scope := range []string{"workspace", "client", "profile", "everything", "kill"} {
		r := roads[i%len(roads)]
		d.run(scope+" over "+r.name, func(t *testing.T) {
			act, tab, second, goOn := r.twoSteps()
			workspace, code := d.workspaceOf(tab), model.Paused
			held := map[string]control.Scope{"workspace": {Workspace: workspace}, "client": {Client: r.client}, "profile": {Profile: d.profile}}[scope]
			if scope == "kill" {
				held, code = control.Scope{Profile: d.profile}, model.EndpointKilled
				d.Run(t, "kill", d.profile)
			} else {
				byPerson(d, control.Pause, held)
			}
			goOn()
			wantIn(t, act.fails(code), "Only they can resume", "step 1 ran; step 2 did not run")

			shutOut := func() {
				allFail(code, "Private", r.looks(tab)...)
				allFail(code, "Private", r.act(tab, click("Two")), r.eval(tab, "document.title"), r.goTo(tab, "reload"), r.open(blank),
					r.tabs("close", tab), r.tabs("release", tab),
					r.try("browser_open", model.OpenArgs{URL: blank, Profile: d.profile, Task: "a new workspace"}),
					r.try("browser_user", model.UserArgs{Action: "handover", Tab: tab}),
					r.try(contract.ResumeWorkspace, apptest.Args{"workspace_ref": workspace}),
					r.try(contract.Terminate, apptest.Args{"workspace_ref": workspace}))
				wantNotIn(t, r.tabs("list").ends()+r.try(contract.GetContext, contract.ContextArgs{View: contract.View{Kind: "workspace", WorkspaceRef: workspace}}).ends(), "Private")
				if held.Profile == "" {
					r.try("browser_profiles", model.ProfilesArgs{Action: "create", Name: "fresh"}).fails(code)
				} else {
					r.try(contract.ResumeEndpoint, apptest.Args{"endpoint_nickname": d.profile}).fails(code)
				}
			}
			shutOut()
			d.restart()
			shutOut()

			raw := r.cdp(tab, "Runtime.evaluate", apptest.Args{"expression": "two.disabled = false; two.click()"})
			waiting := contract.ContextArgs{View: contract.View{Kind: "workspace_requests", WorkspaceRef: workspace, States: []string{"queued"}}}
			browsertest.Eventually(t, "the raw command waits", func() bool {
				return gjson.Get(r.try(contract.GetContext, waiting).succeeds().Body, "facts.requests.0.pause_condition.reason").Exists()
			})
			d.web.wantRequests(t, second, 0)
			byPerson(d, control.Resume, held)
			raw.succeeds()
			d.web.wantRequests(t, second, 1)
			r.tabs("close", tab).succeeds()
		})
	}

	d.run("closing a paused workspace's tab does not set its agent free", func(*testing.T) {
		workspace := d.workspaceOf(agent.tabAt(blank))
		byPerson(d, control.Pause, control.Scope{Workspace: workspace})
		d.handsOn(blank).close()
		d.Await(d.t, "the tab is gone", func(s control.State) bool {
			return !slices.ContainsFunc(s.Workspaces, func(w control.Workspace) bool { return len(w.Tabs) > 0 })
		})
		agent.open(blank).fails(model.Paused)
		byPerson(d, control.Resume, control.Scope{Workspace: workspace})
		agent.open(blank).succeeds()
	})

	d.run("the extension's popup pauses and resumes", func(*testing.T) {
		tab, popup := agent.tabAt(blank), d.popup()
		popup.click("Pause agents")
		popup.sees("Resume agents")
		agent.read(tab).fails(model.Paused)
		popup.click("Resume agents")
		popup.sees("Pause agents")
		agent.read(tab).succeeds()
	})
}
