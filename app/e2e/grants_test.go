package e2e

import (
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestGrants(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	roads := d.roads()
	agent := roads[0]
	inbox := d.web.page("mail.test", `<title>Private</title><button onclick="out.append('x')">Next</button><p id=out>`)
	history := apptest.Args{"action": "history", "profile": d.profile}

	d.run("no road opens the person's browser without one", func(t *testing.T) {
		for _, r := range roads {
			for tool, args := range map[string]any{
				"browser_open":            model.OpenArgs{URL: inbox, Task: "a new workspace"},
				"browser_data":            history,
				contract.RequestWorkspace: apptest.Args{"required_workspace_count": 1},
			} {
				r.try(tool, args).answered(control.AskGrant, control.Deny).fails(model.Denied)
			}
		}
		each := agent.try("browser_each", model.EachArgs{Profiles: []string{d.profile}, URL: inbox})
		d.answer(d.asked(control.AskGrant), control.Deny)
		wantNotIn(t, each.ends(), "1 done")
		d.web.wantRequests(t, inbox, 0)
	})

	d.run("no tool answers the question", func(t *testing.T) {
		allocation := agent.try(contract.RequestWorkspace, apptest.Args{"required_workspace_count": 1})
		question := allocation.asks(control.AskGrant)
		pending := d.Agent(t, "hasty")
		ticket := ticketOf(t, pending, contract.RequestWorkspace, apptest.Args{"required_workspace_count": 1})
		pending.Fails(model.ResolutionNotAllowed, contract.Resolve, apptest.Args{"request_ref": ticket.Get("request_ref").Str, "decision": contract.ConfirmedSucceeded})
		d.answer(d.asked(control.AskGrant), control.Deny)
		d.answer(question, control.Deny)
		allocation.fails(model.Denied)
	})

	d.run("scripts and data are ticks of their own", func(*testing.T) {
		for _, r := range roads {
			tab := r.open(inbox).answered(control.AskGrant, control.Always).succeeds("Next").Tab.Ref
			r.eval(tab, "document.title").answered(control.AskGrant, control.Deny).fails(model.Denied)
			r.cdp(tab, "DOM.getDocument", nil).answered(control.AskGrant, control.Deny).fails(model.Denied)
			r.eval(tab, "document.title").answered(control.AskGrant, control.Once).succeeds("Private")
			r.cdp(tab, "DOM.getDocument", nil).succeeds("#document")
			r.cdp(tab, "Network.getAllCookies", nil).fails(model.CDPMethodOutOfScope)
			r.try("browser_data", apptest.Args{"action": "cookies", "tab": tab}).answered(control.AskGrant, control.Deny).fails(model.Denied)
		}
	})

	d.run("once is for one session", func(*testing.T) {
		another := d.stdio(agent.client)
		another.eval(another.tabAt(inbox), "1").answered(control.AskGrant, control.Deny).fails(model.Denied)
	})

	d.run("taking it back stops an act between steps, and hides the tab", func(t *testing.T) {
		act, tab, second, goOn := agent.twoSteps()
		byPerson(d, control.RemoveGrant, control.Grant{Client: agent.client, Profile: d.profile})
		goOn()
		wantIn(t, act.fails(model.Denied), "took back", "step 1 ran; step 2 did not run")
		d.web.wantRequests(t, second, 0)
		wantNotIn(t, agent.tabs("list").ends(), "Private", "steps.test")
		allFail(model.Denied, "Private", agent.tabs("show", tab), agent.read(tab).answered(control.AskGrant, control.Deny))
	})

	d.run("a group's grant follows the group", func(*testing.T) {
		label := func(group string) {
			byPerson(d, control.LabelProfile, control.Label{Profile: d.profile, Group: &group})
		}
		label("Shops")
		open := agent.open(inbox)
		byPerson(d, control.Confirm, control.Answer{Ref: open.asks(control.AskGrant).Ref, Choice: control.Always, WholeGroup: true})
		tab := open.succeeds().Tab.Ref
		byPerson(d, control.CreateProfile, control.NewProfile{Name: "Second shop", Group: "Shops"})
		agent.try("browser_profiles", model.ProfilesArgs{Action: "list"}).succeeds(`second-shop: managed, group "Shops", stopped, allowed`)
		label("Banks")
		agent.read(tab).answered(control.AskGrant, control.Deny).fails(model.Denied)
	})

	d.run("after a grant, fifty actions and a restart ask nothing more", func(*testing.T) {
		steady := d.stdio("steady")
		tab := steady.open(inbox).answered(control.AskGrant, control.Always).succeeds().Tab.Ref
		for n := 1; n <= 50; n++ {
			if n == 25 {
				d.restart()
			}
			steady.act(tab, click("Next")).succeeds()
		}
		steady.read(tab).succeeds(strings.Repeat("x", 50))
		d.stdio("steady").open(inbox).succeeds()
	})

	d.run("a revoked client is shut out on every road", func(t *testing.T) {
		for _, r := range roads {
			byPerson(d, control.RevokeClient, control.Name{Name: r.client})
			open := r.open(inbox)
			if open.ends(); open.err == nil {
				t.Errorf("%s still works", r.name)
			}
		}
		d.stdio(agent.client).try("browser_profiles", model.ProfilesArgs{Action: "create", Name: "fresh"}).fails(model.Unauthorized)
	})
}
