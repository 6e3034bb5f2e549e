package e2e

import (
	"bytes"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

// rawTab is a tab that an agent drives with the broker tools.
type rawTab struct {
	t      *testing.T
	agent  *apptest.Agent
	tab    gjson.Result
	cursor string
}

// asRaw finds, among the broker tools' things, a tab that a page tool opened.
func asRaw(t *testing.T, agent *apptest.Agent, ref string) *rawTab {
	t.Helper()
	view := func(v contract.View) gjson.Result {
		return gjson.Get(agent.Call(contract.GetContext, contract.ContextArgs{View: v}).Text, "facts")
	}
	for _, workspace := range view(contract.View{Kind: "workspaces"}).Get("workspaces.#.workspace_ref").Array() {
		if tab := view(contract.View{Kind: "workspace", WorkspaceRef: workspace.Str}).Get(`tabs.#(tab_ref=="` + ref + `")`); tab.Exists() {
			return &rawTab{t, agent, tab, tab.Get("initial_event_cursor").Str}
		}
	}
	t.Fatalf("no workspace has %s", ref)
	return nil
}

func (r *rawTab) send(method string, params apptest.Args) gjson.Result {
	r.t.Helper()
	return ticketFacts(r.t, r.agent, contract.SendCommand, command(r.tab, method, params)).Get("command.result")
}

// post submits a command and does not wait for it.
func (r *rawTab) post(method string, params apptest.Args) (ref string) {
	return gjson.Get(r.agent.Call(contract.SendCommand, command(r.tab, method, params)).Text, "facts.ticket.request_ref").Str
}

func (r *rawTab) await(event string) gjson.Result {
	r.t.Helper()
	args := command(r.tab, "", nil)
	delete(args, "method")
	delete(args, "params")
	for args["wait_ms"] = 45000; ; {
		args["cursor"], args["page_size"] = r.cursor, 1
		reply := r.agent.Call(contract.ReadEvents, args).Text
		heard := gjson.Get(reply, "facts.events.0")
		if r.cursor = gjson.Get(reply, "facts.next_cursor").Str; !heard.Exists() {
			r.t.Fatalf("no %s: %s", event, reply)
		}
		if heard.Get("method").Str == event {
			return heard
		}
	}
}

func TestRawCDPSharesATabWithThePageTools(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	agent := app.Agent(t, "raw")
	frame := strings.Replace(apptest.Page(t, "<p>In the frame"), "127.0.0.1", "frame.test", 1)
	page := agent.Open(apptest.Page(t, `<button onclick="out.append('hit')">Go</button><p id=out></p><iframe src="`+frame+`"></iframe>`))
	raw := asRaw(t, agent, page.Tab.Ref)

	t.Log("a dialog's answer passes the command that it blocks")
	raw.send("Page.enable", nil)
	blocked := raw.post("Runtime.evaluate", apptest.Args{"expression": "confirm('Sure?')"})
	raw.await("Page.javascriptDialogOpening")
	raw.send("Page.handleJavaScriptDialog", apptest.Args{"accept": true})
	wantIn(t, ticketFacts(t, agent, contract.GetRequest, apptest.Args{"request_ref": blocked}).Raw, `"value":true`)

	t.Log("so does the continuation of a request that the agent holds")
	raw.send("Fetch.enable", apptest.Args{"patterns": []apptest.Args{{"urlPattern": "*held*"}}})
	blocked = raw.post("Runtime.evaluate", apptest.Args{"expression": "document.cookie = 'c=secret'; fetch('/held').then(r => r.text())", "awaitPromise": true})
	paused := raw.await("Fetch.requestPaused")
	wantNotIn(t, paused.Raw, "secret")
	raw.send("Fetch.fulfillRequest", apptest.Args{"requestId": paused.Get("params.requestId").Str, "responseCode": 200, "body": []byte("made up")})
	wantIn(t, ticketFacts(t, agent, contract.GetRequest, apptest.Args{"request_ref": blocked}).Raw, "made up")

	t.Log("a cross-site frame has a session")
	raw.send("Target.setAutoAttach", apptest.Args{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true})
	inFrame := command(raw.tab, "Runtime.evaluate", apptest.Args{"expression": "document.body.innerText"})
	inFrame["sessionId"] = raw.await("Target.attachedToTarget").Get("params.sessionId").Str
	wantIn(t, ticketFacts(t, agent, contract.SendCommand, inFrame).Raw, "In the frame")

	t.Log("a screenshot is an image, and a huge result a file")
	shot := command(raw.tab, "Page.captureScreenshot", nil)
	shot["wait_ms"] = 45000
	reply := agent.Call(contract.SendCommand, shot)
	if _, err := png.Decode(bytes.NewReader(reply.Images[0].Data)); err != nil || len(reply.Text) > 2000 {
		t.Errorf("%v, beside %d bytes of text", err, len(reply.Text))
	}
	saved, _ := os.ReadFile(raw.send("Runtime.evaluate", apptest.Args{"expression": "'x'.repeat(12e6)"}).Get("saved_to").Str)
	if size := len(gjson.GetBytes(saved, "result.value").Str); size != 12e6 {
		t.Errorf("the file holds %d characters", size)
	}

	t.Log("turning domains off leaves the page tools working")
	for _, domain := range []string{"Page", "Runtime", "Network", "DOM"} {
		raw.send(domain+".disable", nil)
	}
	wantIn(t, agent.Act(page.Tab.Ref, model.Step{Do: "click", Ref: agent.Ref(page, "button", "Go")}).Body, "hit")
}
