package e2e

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/contract"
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

// command begins a tabwarden command.
func (d *desk) command(args ...string) *attempt {
	a := &attempt{d: d, what: fmt.Sprint("tabwarden ", args), ended: make(chan struct{})}
	cmd := d.Command(browsertest.Context(d.t), args...)
	go func() {
		defer close(a.ended)
		printed, err := cmd.CombinedOutput()
		a.reply.Body, a.err = string(printed), err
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
