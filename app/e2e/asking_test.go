package e2e

import (
	"slices"
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestAskingThePerson(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	roads, w := d.grantedRoads(), d.web
	agent := roads[0]
	user := func(r road, action, tab string) *attempt {
		return r.try("browser_user", model.UserArgs{Action: action, Text: "Over to you", Tab: tab})
	}

	d.run("a question gets their words, which cannot pass for ours", func(t *testing.T) {
		ask := user(agent, "ask", "")
		question := ask.asks(control.AskQuestion)
		wantIn(t, question.Reason, "Over to you")
		byPerson(d, control.Confirm, control.Answer{Ref: question.Ref, Choice: control.Done, Text: "The blue one\n! not news"})
		if reply := ask.succeeds("The blue one"); len(reply.News) > 0 {
			t.Errorf("news: %q", reply.News)
		}
		user(agent, "ask", "").answered(control.AskQuestion, control.Skip).fails(model.Denied)
	})

	d.run("a tab that is handed over is closed to its agent, across a restart too", func(t *testing.T) {
		login := w.page("mail.test", `<title>Private</title><button onclick="out.append('Signed in')">Sign in</button><p id=out>`)
		tab := agent.tabAt(login)
		user(agent, "handover", tab).asks(control.AskHandover)
		d.restart()
		question := d.asked(control.AskHandover)
		allFail(model.HandedOver, "Private", agent.looks(tab)...)
		allFail(model.HandedOver, "Private", agent.act(tab, click("Sign in")), agent.eval(tab, "document.title"), agent.goTo(tab, "reload"),
			agent.cdp(tab, "DOM.getDocument", nil), agent.tabs("close", tab))
		wantNotIn(t, agent.tabs("list").succeeds("handed over").Text, "Private")
		d.answer(question, control.Done)
		browsertest.Eventually(t, "the tab is back", func() bool { return strings.Contains(agent.read(tab).ends(), "Private") })

		handover := user(agent, "handover", tab)
		question = handover.asks(control.AskHandover)
		d.handsOn(login).evaluate(`document.querySelector("button").click()`)
		d.answer(question, control.Done)
		handover.succeeds("Signed in")
	})

	d.run("a verification page stops every road until the person has passed it", func(t *testing.T) {
		challenge := w.page("gate.test", `<div class=g-recaptcha style="width:300px;height:70px"><button>I am Private</button></div><p>Catalogue`)
		for _, r := range slices.Backward(roads) {
			tab := r.tabAt("about:blank")
			wantIn(t, r.goTo(tab, challenge).ends(), "verification")
			allFail(model.Challenge, "Private", r.read(tab), r.try("browser_screenshot", model.ScreenshotArgs{Tab: tab}),
				r.act(tab, model.Step{Do: "click", Selector: "button"}), r.eval(tab, "document.body.innerText"),
				r.cdp(tab, "Input.dispatchMouseEvent", apptest.Args{"type": "mousePressed", "x": 20, "y": 20, "button": "left"}),
				r.try("browser_emulate", apptest.Args{"action": "script", "tab": tab, "script": "1"}),
				r.try("browser_record", apptest.Args{"action": "pdf", "tab": tab}))
			handover := user(r, "handover", tab)
			question := handover.asks(control.AskHandover)
			d.handsOn(challenge).evaluate(`document.querySelector(".g-recaptcha").remove()`)
			d.answer(question, control.Done)
			handover.succeeds("Catalogue")
			r.tabs("close", tab).succeeds()
		}
	})

	d.run("they point at an element, and the page gets no click", func(t *testing.T) {
		clicked := w.page("shop.test", "")
		page := w.page("shop.test", `<p style="margin-top:200px"><button>Red</button><button onclick="%s">Blue</button>`, reports(clicked))
		pick := user(agent, "pick", agent.tabAt(page))
		person := d.handsOn(page)
		browsertest.Eventually(t, "the picker has the page", func() bool {
			return person.evaluate(`document.documentElement.childElementCount`).Int() > 2
		})
		person.click("Blue")
		pick.succeeds(`button "Blue" @`)
		w.wantRequests(t, clicked, 0)
	})
}
