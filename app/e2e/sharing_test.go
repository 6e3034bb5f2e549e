package e2e

import (
	"os"
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestThePersonsOwnTabs(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	roads, w := d.roads(), d.web
	agent := roads[0]
	const secret = "Balance 4711"
	bank := w.page("bank.test", "<title>%s</title>%[1]s<script>console.log('%[1]s')</script>", secret)
	orders := w.page("shop.test", `<title>Orders</title><button onclick="out.append('refunded')">Refund</button><p id=out></p><a href="%s">Bank</a>`, bank)
	own, popup := d.browse(orders), d.popup()
	var tab string

	d.run("sharing opens one tab to one agent at a time", func(*testing.T) {
		agent.tabs("list").succeeds("No tabs")
		popup.sees("Orders")
		popup.click("Share this tab")
		popup.sees("Stop sharing")
		tab = popup.evaluate(`document.getElementById("ref").innerText`).Str
		agent.tabs("list").succeeds(tab, "shared, free")
		agent.act(tab, click("Refund")).succeeds("refunded")
		for _, r := range roads[1:] {
			r.read(tab).fails(model.TabHeld)
			r.tabs("list").succeeds("held by " + agent.client)
		}
		agent.tabs("release", tab).succeeds()
		roads[1].tabs("claim", tab).succeeds()
		roads[1].read(tab).succeeds("refunded")
		roads[1].tabs("release", tab).succeeds()
		agent.read(tab).succeeds("refunded")
	})

	d.run("and nothing else of the profile", func(*testing.T) {
		agent.open(orders).answered(control.AskGrant, control.Deny).fails(model.Denied)
		agent.eval(tab, "document.cookie").answered(control.AskGrant, control.Deny).fails(model.Denied)
		agent.cdp(tab, "DOM.getDocument", nil).answered(control.AskGrant, control.Deny).fails(model.Denied)
		agent.try("browser_data", apptest.Args{"action": "cookies", "tab": tab}).answered(control.AskGrant, control.Deny).fails(model.Denied)
		agent.tabs("close", tab).fails(model.ReadOnly)
	})

	d.run("and only on its site", func(t *testing.T) {
		allFail(model.SiteBlocked, secret, agent.goTo(tab, bank), agent.act(tab, click("Bank")))
		own.sees(secret)
		allFail(model.SiteBlocked, secret, agent.looks(tab)...)
		wantNotIn(t, agent.tabs("list").ends(), secret, "bank.test")
		own.goTo(orders)
		d.Await(t, "the tab is back", func(s control.State) bool { return s.Workspaces[0].Tabs[0].URL == orders })
		agent.read(tab).succeeds("Refund")
		for _, kind := range []string{"console", "network"} {
			wantNotIn(t, agent.try("browser_logs", model.LogsArgs{Tab: tab, Kind: kind}).succeeds().Text, secret, "bank.test")
		}
	})

	d.run("until the person stops", func(*testing.T) {
		popup.click("Stop sharing")
		popup.sees("Share this tab")
		agent.read(tab).fails(model.TabClosed)
	})

	d.run("the active tab is for reading, when the person says so", func(*testing.T) {
		for _, r := range roads {
			allFail(model.Denied, "Refund", r.read("active").answered(control.AskActiveTab, control.Deny))
		}
		shown := agent.read("active").answered(control.AskActiveTab, control.Once).succeeds("Refund").Tab.Ref
		allFail(model.ReadOnly, "refunded", agent.act(shown, click("Refund")), agent.goTo(shown, "reload"), agent.cdp(shown, "Page.reload", nil))
		roads[1].read(shown).fails(model.TabNotFound)
		agent.tabs("release", shown).succeeds()
	})

	d.run("a yes does not follow the person to another site", func(t *testing.T) {
		read := agent.try("browser_read", model.ReadArgs{Tab: "active", SaveAs: "page.txt"})
		question := read.asks(control.AskActiveTab)
		own.goTo(bank)
		own.sees(secret)
		d.answer(question, control.Once)
		allFail(model.SiteBlocked, secret, read)
		if saved, _ := os.ReadDir(d.Home.Exchange()); len(saved) > 0 {
			t.Errorf("%v was saved", saved)
		}
		own.goTo(orders)
	})

	d.run("a message from the side panel reaches a listening agent at once", func(t *testing.T) {
		talker, panel := d.stdio("talker"), d.sidePanel()
		agent.tabs("release", agent.tabs("list").succeeds().Tabs()[0].Ref).succeeds()
		talker.try("browser_user", model.UserArgs{Action: "say", Text: "Which order?"}).succeeds()
		panel.click("talker")
		panel.sees("Which order?")
		listen := talker.try("browser_user", model.UserArgs{Action: "listen"})
		panel.sees("talker is listening")
		panel.write("订单 42")
		news := listen.succeeds("message from the person: 订单 42", "they sent it from").News
		talker.read(strings.Fields(strings.TrimPrefix(news[1], "they sent it from "))[1]).succeeds("Refund")

		t.Log("and a busy one on its next reply, once")
		d.grant(talker.client)
		act, tab, _, goOn := talker.twoSteps()
		panel.write("Take your time")
		goOn()
		act.succeeds("message from the person: Take your time")
		wantNotIn(t, talker.read(tab).ends()+agent.tabs("list").ends(), "Take your time")
	})
}
