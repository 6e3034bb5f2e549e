package e2e

import (
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestPaymentsAndMarkedSteps(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	roads, w := d.grantedRoads(), d.web
	agent := roads[0]
	checkout := func() (page, paid string) {
		paid = w.page("shop.test", "")
		return w.page("shop.test", `<form onsubmit="%s return false"><button style="position:fixed;left:0;top:0;width:99px;height:40px">Pay now</button>
			<p style="margin-top:60px"><input aria-label=Coupon autofocus></form><button>Help</button>`, reports(paid)), paid
	}

	d.run("a payment asks, however it is set off", func(t *testing.T) {
		page, paid := checkout()
		for _, r := range roads {
			tab := r.tabAt(page)
			r.act(tab, click("Help"), fill("Coupon", "x")).succeeds()
			for _, pay := range []func() *attempt{
				func() *attempt { return r.act(tab, model.Step{Do: "press", Key: "Enter"}) },
				func() *attempt {
					return r.cdp(tab, "Input.dispatchKeyEvent", apptest.Args{"type": "keyDown", "key": "Enter", "text": "\r"})
				},
				func() *attempt {
					return r.cdp(tab, "Input.dispatchMouseEvent", apptest.Args{"type": "mousePressed", "x": 20, "y": 20, "button": "left", "clickCount": 1})
				},
				func() *attempt { return r.act(tab, model.Step{Do: "click", Selector: "form button"}) },
			} {
				pay().answered(control.AskPayment, control.Deny).fails(model.Denied)
			}
		}
		tab, newline := agent.tabAt(page), "x\n"
		for _, steps := range [][]model.Step{
			{{Do: "type", Name: "Coupon", Text: &newline}},
			{{Do: "press", Name: "Pay now", Key: "Space"}},
			{{Do: "hover", Name: "Pay now"}, {Do: "down", Button: "left"}, {Do: "up", Button: "left"}},
		} {
			agent.act(tab, steps...).answered(control.AskPayment, control.Deny).fails(model.Denied)
		}
		w.wantRequests(t, paid, 0)
	})

	d.run("a yes is for one payment on the page as it was", func(t *testing.T) {
		page, paid := checkout()
		tab := agent.tabAt(page)
		pay := agent.act(tab, click("Pay now"))
		question := pay.asks(control.AskPayment)
		if question.Profile != d.profile || question.Site != "shop.test" || question.Detail != "Pay now" || question.Tab != tab {
			t.Errorf("the person is shown %+v", question)
		}
		d.answer(question, control.Once)
		pay.succeeds()

		pay = agent.act(tab, click("Pay now"))
		question = pay.asks(control.AskPayment)
		d.handsOn(page).evaluate(`document.querySelector("button").innerText = "Pay 900 now"`)
		d.answer(question, control.Once)
		if pay.ends(); pay.err == nil {
			t.Error("the answer outlived the page")
		}
		w.wantRequests(t, paid, 1)
	})

	d.run("closing the tab withdraws the question", func(t *testing.T) {
		page, _ := checkout()
		pay := agent.act(agent.tabAt(page), click("Pay now"))
		pay.asks(control.AskPayment)
		d.handsOn(page).close()
		pay.fails(model.TabClosed)
		if left := d.state().Confirmations; len(left) > 0 {
			t.Errorf("the person is still asked %+v", left)
		}
	})

	d.run("allow-payments turns the check off, but not the agent's own mark", func(t *testing.T) {
		d.rule("shop.test", control.AllowPayments)
		page, paid := checkout()
		tab := agent.tabAt(page)
		agent.act(tab, click("Pay now")).succeeds()
		marked := model.Step{Do: "click", Name: "Pay now", Confirm: "It costs 12 euros"}
		agent.act(tab, marked).answered(control.AskStep, control.Deny).fails(model.Denied)
		w.wantRequests(t, paid, 1)

		pay := agent.act(tab, marked)
		question := pay.asks(control.AskStep)
		wantIn(t, question.Reason, marked.Confirm)
		d.answer(question, control.Once)
		pay.succeeds()
		w.wantRequests(t, paid, 2)
	})
}
