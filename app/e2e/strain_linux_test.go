package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"tabwarden/app/apptest"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/rawcdp"
)

// wantSmallBroker checks the broker's own account of its goroutines and its heap.
func wantSmallBroker(d *desk) {
	d.t.Helper()
	const maxGoroutines, maxHeapMB = 400, 100
	var goroutines, heapMB int
	_, err := fmt.Sscanf(byPerson(d, control.Probe, control.None{})[0].Detail, "%d goroutines, %d MB", &goroutines, &heapMB)
	if err != nil || goroutines > maxGoroutines || heapMB > maxHeapMB {
		d.t.Errorf("the broker holds %d goroutines and %d MB, %v", goroutines, heapMB, err)
	}
}

func TestTheBrokerUnderStrain(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.grant("steady", "noisy", "deaf")
	steady, clicked := d.stdio("steady"), d.web.page("shop.test", "")
	tab, clicks := steady.tabAt(d.web.page("shop.test", `<button onclick="%s">Go</button>`, reports(clicked))), 0
	goesOn := func() {
		for range 3 {
			steady.act(tab, click("Go")).succeeds()
			clicks++
		}
		d.web.wantRequests(d.t, clicked, clicks)
	}

	d.run("a flood of events that nobody reads is bounded", func(t *testing.T) {
		noisy := d.Agent(t, "noisy")
		raw := asRaw(t, noisy, noisy.Open(d.web.page("noise.test", "")).Tab.Ref)
		raw.send("Runtime.enable", nil)
		// Together the messages are five times what a tab retains.
		flood := raw.post("Runtime.evaluate", apptest.Args{
			"expression": fmt.Sprintf(`for (let i = 0; i < 100; i++) console.log(i + 'x'.repeat(%d))`, rawcdp.MaxEventBytes/20),
		})
		goesOn()
		ticketFacts(t, noisy, contract.GetRequest, apptest.Args{"request_ref": flood})
		wantSmallBroker(d)
		read := noisy.Call(contract.ReadEvents, apptest.Args{
			"workspace_ref": raw.tab.Get("workspace_ref").Str, "target": contract.Target{Kind: "tab", TabRef: raw.tab.Get("tab_ref").Str}, "cursor": raw.cursor,
		})
		if reason := gjson.Get(read.Text, "facts.reason").Str; reason != "cursor_expired" {
			t.Errorf("the oldest events are still there: %.300s", read.Text)
		}
	})

	d.run("a client that stops reading holds up only itself", func(t *testing.T) {
		runtime := d.person.Runtime()
		header := http.Header{"Authorization": {"Bearer " + runtime.Token}, model.HeaderClient: {"deaf"}}
		socket, response, err := websocket.DefaultDialer.Dial("ws://"+runtime.Address+model.RouteAgent+"?tools=page,broker,extra", header)
		must(t, err)
		defer response.Body.Close()
		defer socket.Close()
		// Were they all answered, the replies would come to some hundred megabytes.
		go func() {
			for id := range 20_000 {
				if socket.WriteJSON(apptest.Args{"jsonrpc": "2.0", "id": id, "method": "tools/list"}) != nil {
					return
				}
			}
		}()
		goesOn()
		wantSmallBroker(d)
	})

	d.run("on a full disk nothing runs unrecorded, and nothing is lost", func(t *testing.T) {
		limitFiles := func(bytes uint64) {
			var limit unix.Rlimit
			must(t, unix.Prlimit(d.person.Runtime().ProcessID, unix.RLIMIT_FSIZE, nil, &limit))
			limit.Cur = min(bytes, limit.Max)
			must(t, unix.Prlimit(d.person.Runtime().ProcessID, unix.RLIMIT_FSIZE, &limit, nil))
		}
		keyed := model.ActArgs{Tab: tab, Steps: []model.Step{click("Go")}, IdempotencyKey: "order-7"}
		limitFiles(0)
		wantIn(t, steady.try("browser_act", keyed).fails(model.StorageFailed), "tabwarden.db", "free space")
		steady.cdp(tab, "Runtime.evaluate", apptest.Args{"expression": "document.querySelector('button').click()"}).fails(model.StorageFailed)
		steady.read(tab).succeeds("Go")
		d.Try(t, "pause")
		steady.read(tab).fails(model.Paused)
		d.web.wantRequests(t, clicked, clicks)

		limitFiles(unix.RLIM_INFINITY)
		byPerson(d, control.Resume, control.Scope{})
		steady.try("browser_act", keyed).succeeds()
		clicks++
		d.restart()
		steady.try("browser_act", keyed).succeeds("not run again")
		goesOn()
	})
}
