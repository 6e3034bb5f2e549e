package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// road is one way by which an agent's calls reach the broker.
type road struct {
	d            *desk
	name, client string
	call         func(ctx context.Context, tool string, args any) (client.Reply, error)
}

func (d *desk) stdio(name string) road {
	return road{d, "stdio", name, d.Agent(d.t, name).Session.Call}
}

func (d *desk) http(name string) road {
	return road{d, "HTTP", name, d.HTTPAgent(d.t, name).Session.Call}
}

func (d *desk) shell() road {
	return road{d, "the CLI", model.ShellClient, func(ctx context.Context, tool string, args any) (client.Reply, error) {
		encoded, _ := json.Marshal(args)
		printed, _ := d.Command(ctx, "call", tool, string(encoded), "--json").Output()
		var ended struct {
			client.Reply
			Error *model.Problem
		}
		if err := json.Unmarshal(printed, &ended); err != nil || ended.Error == nil {
			return ended.Reply, err
		}
		return ended.Reply, ended.Error
	}}
}

// roads returns every local road, each for a client of its own.
func (d *desk) roads() []road {
	return []road{d.stdio("by-stdio"), d.http("by-http"), d.shell()}
}

// grantedRoads are roads whose clients may use the person's browser.
func (d *desk) grantedRoads() []road {
	roads := d.roads()
	for _, r := range roads {
		d.grant(r.client)
	}
	return roads
}

// attempt is a call under way.
type attempt struct {
	d     *desk
	what  string
	ended chan struct{}
	reply client.Reply
	err   error
}

// try begins a call, and follows it through pending replies and tickets to its end.
func (r road) try(tool string, args any) *attempt {
	a := &attempt{d: r.d, what: fmt.Sprintf("%s %+v over %s", tool, args, r.name), ended: make(chan struct{})}
	ctx := browsertest.Context(r.d.t)
	go func() {
		defer close(a.ended)
		for {
			a.reply, a.err = r.call(ctx, tool, args)
			ticket := gjson.Get(a.reply.Body, "facts.ticket")
			if failure := ticket.Get("failure"); failure.IsObject() {
				a.err = model.Fail(model.Code(failure.Get("problem.code").Str), "%s", failure.Raw)
			}
			if a.err != nil || !ticket.Exists() || ticket.Get("finished_at").Str != "" {
				return
			}
			tool, args = contract.GetRequest, apptest.Args{"request_ref": ticket.Get("request_ref").Str, "wait_ms": 45000}
		}
	}()
	return a
}

func (r road) open(url string) *attempt {
	return r.try("browser_open", model.OpenArgs{URL: url, Profile: r.d.profile})
}

// tabAt opens a tab in the person's browser and returns its ref.
func (r road) tabAt(url string) string {
	r.d.t.Helper()
	return r.open(url).succeeds().Tab.Ref
}

func (r road) goTo(tab, url string) *attempt {
	return r.try("browser_open", model.OpenArgs{URL: url, Tab: tab})
}

func (r road) read(tab string) *attempt { return r.try("browser_read", model.ReadArgs{Tab: tab}) }

func (r road) act(tab string, steps ...model.Step) *attempt {
	return r.try("browser_act", model.ActArgs{Tab: tab, Steps: steps})
}

func (r road) eval(tab, script string) *attempt {
	return r.try("browser_evaluate", model.EvaluateArgs{Tab: tab, Script: script})
}

func (r road) tabs(action string, tabs ...string) *attempt {
	return r.try("browser_tabs", model.TabsArgs{Action: action, Tabs: tabs})
}

func (r road) cdp(tab, method string, params apptest.Args) *attempt {
	r.d.t.Helper()
	return r.try(contract.SendCommand, apptest.Args{
		"workspace_ref": r.d.workspaceOf(tab), "target": contract.Target{Kind: "tab", TabRef: tab},
		"method": method, "params": params, "wait_ms": 45000,
	})
}

// looks begins each kind of call that only looks at a tab.
func (r road) looks(tab string) []*attempt {
	return []*attempt{
		r.read(tab),
		r.try("browser_screenshot", model.ScreenshotArgs{Tab: tab}),
		r.try("browser_logs", model.LogsArgs{Tab: tab, Kind: "network"}),
		r.try("browser_record", apptest.Args{"action": "pdf", "tab": tab}),
	}
}

// await returns when the call has ended, or with the question that the person is asked first.
func (a *attempt) await() (question control.Confirmation, asked bool) {
	for !asked {
		select {
		case <-a.ended:
			return question, false
		case <-time.After(20 * time.Millisecond):
			question, asked = a.d.newQuestion()
		}
	}
	return question, true
}

// asks returns the question of that kind for which the call must now wait.
func (a *attempt) asks(kind control.ConfirmationKind) control.Confirmation {
	a.d.t.Helper()
	question, asked := a.await()
	if !asked {
		a.d.t.Fatalf("%s ended with no question: %v\n%s", a.what, a.err, a.text())
	}
	if question.Kind != kind {
		a.d.t.Fatalf("%s asks %+v, want a question of kind %s", a.what, question, kind)
	}
	return question
}

// answered has the person answer the question that the call must ask.
func (a *attempt) answered(kind control.ConfirmationKind, choice control.Choice) *attempt {
	a.d.t.Helper()
	a.d.answer(a.asks(kind), choice)
	return a
}

// ends waits for the end of a call that must ask nothing more, and returns all that it said.
func (a *attempt) ends() string {
	a.d.t.Helper()
	if question, asked := a.await(); asked {
		a.d.t.Fatalf("%s asks %+v", a.what, question)
	}
	return a.text()
}

func (a *attempt) text() string {
	return fmt.Sprintln(a.err, a.reply.Tab, a.reply.Body, a.reply.News)
}

// succeeds checks that the call works, and says those things.
func (a *attempt) succeeds(saying ...string) client.Reply {
	a.d.t.Helper()
	if said := a.ends(); a.err != nil {
		a.d.t.Fatalf("%s: %s", a.what, said)
	}
	wantIn(a.d.t, a.text(), saying...)
	return a.reply
}

// fails checks the call's code, and returns all that it said.
func (a *attempt) fails(code model.Code) string {
	a.d.t.Helper()
	if said := a.ends(); !model.HasCode(a.err, code) {
		a.d.t.Fatalf("%s did not fail with %s: %s", a.what, code, said)
	}
	return a.text()
}

// allFail checks that each call fails with the code, and gives nothing of a secret away.
func allFail(code model.Code, secret string, attempts ...*attempt) {
	for _, a := range attempts {
		a.d.t.Helper()
		wantNotIn(a.d.t, a.fails(code), secret)
	}
}

// twoSteps begins an act and returns once its first step has run. The second, which requests the
// URL second, can run only after goOn.
func (r road) twoSteps() (act *attempt, tab, second string, goOn func()) {
	w := r.d.web
	held, reached, goOn := w.hold("steps.test")
	second = w.page("steps.test", "")
	tab = r.tabAt(w.page("steps.test", `<title>Private</title><button onclick="fetch('%s').then(() => two.disabled = false)">One</button>
		<button id=two disabled onclick="%s">Two</button>`, held, reports(second)))
	patience := int(browsertest.Patience.Milliseconds())
	act = r.act(tab, click("One"), model.Step{Do: "click", Name: "Two", TimeoutMS: &patience})
	select {
	case <-reached:
	case <-act.ended:
		r.d.t.Fatalf("the first step did not run: %s", act.text())
	}
	return act, tab, second, goOn
}
