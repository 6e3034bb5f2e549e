package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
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
		d.Await(d.t, "the tab is gone", func(s control.State) bool { return len(s.Workspaces) == 0 || len(s.Workspaces[0].Tabs) == 0 })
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

func TestOnceTheTrayHasRunTheCommandLineOnlyTightens(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	agent, page := d.stdio("agent"), d.web.page("shop.test", "<input aria-label=Search><button>Find</button>Private")
	byPerson(d, control.CreateProfile, control.NewProfile{Name: "logins"})
	byPerson(d, control.AddClient, control.Name{Name: "gone"})
	// command runs a command for which the person must give that answer, and reports whether it worked.
	command := func(choice control.Choice, args ...string) bool {
		run := d.command(args...).answered(control.AskChange, choice)
		run.ends()
		return run.err == nil
	}
	rules := func() string {
		s := d.state()
		var clients []string
		for _, c := range s.Clients {
			clients = append(clients, fmt.Sprint(c.Name, c.Revoked, c.Paused, c.Grants))
		}
		return fmt.Sprint(s.Paused, s.Rules, s.Folders, s.Profiles, clients)
	}

	d.run("tightening asks nobody", func(t *testing.T) {
		for _, line := range []string{"rules block bank.test", "rules ask forum.test", "clients revoke gone", "pause --client gone", "kill logins"} {
			d.Run(t, strings.Fields(line)...)
		}
		open := agent.open(page)
		d.Run(t, "confirm", "deny", open.asks(control.AskGrant).Ref)
		open.fails(model.Denied)
	})

	d.run("loosening changes nothing without the person's yes", func(t *testing.T) {
		open := agent.open(page)
		question := open.asks(control.AskGrant)
		before := rules()
		for _, line := range []string{
			"confirm allow --always " + question.Ref, "clients grant agent " + d.profile, "clients add gone", "clients token gone",
			"resume --client gone", "resume --profile logins", "rules remove bank.test", "rules ask bank.test", "rules allow www.bank.test",
			"rules allow-payments shop.test", "rules folders add .", "profiles label logins --group Shops", "profiles remove logins",
		} {
			if command(control.Deny, strings.Fields(line)...) || rules() != before {
				t.Fatalf("%s changed\n%s\nto\n%s", line, before, rules())
			}
		}
		if !command(control.Once, "confirm", "allow", question.Ref) {
			t.Error("the person's yes did not count")
		}
		open.succeeds("Private")
	})

	d.run("the trail says who did what, and nothing of the page", func(t *testing.T) {
		agent.act(agent.tabAt(page+"?account=4711"), fill("Search", "blue mug"), click("Find")).succeeds()
		agent.open(d.web.page("bank.test", "")).fails(model.SiteBlocked)
		printed := d.Run(t, "audit", "--json")
		var events []control.Event
		must(t, json.Unmarshal([]byte(printed), &events))
		var trail strings.Builder
		for _, e := range events {
			fmt.Fprintf(&trail, "%s|%s|%s|%s|%s|%s\n", e.Kind, e.Client, e.Profile, strings.TrimSuffix(e.Site, ":"+d.web.port), e.Detail, e.Outcome)
		}
		wantIn(t, strings.ReplaceAll(trail.String(), d.profile, "own"),
			"act|agent|own|http://shop.test|fill, click|ok", "open|agent|own|http://bank.test|opened|SITE_BLOCKED",
			"approval|agent|own||using own|deny", "approval|agent|own||using own|once", "approval|cli|||resume logins|deny",
			"control||logins||killed automation|ok", "control||||set bank.test to block|ok")
		wantNothingOnDisk(t, d.App, "account=4711", "blue mug", "Private")
	})

	d.run("starting the broker without the tray does not make the shell the person", func(t *testing.T) {
		d.Run(t, "pause")
		d.KillBroker(t)
		d.Run(t, "start")
		if resume := d.Try(t, "resume"); resume.Code == 0 || !d.State(t).Paused {
			t.Errorf("it resumed: %+v", resume)
		}
	})
}
