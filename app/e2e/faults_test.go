package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
)

var (
	faultCount = flag.Int("faults", 8, "how many times the fault run kills something")
	faultSeed  = flag.Uint64("fault-seed", 1, "the seed of the fault run")
)

const counterPage = `<input aria-label=Number><button onclick="
	fetch('/count?n=' + document.querySelector('input').value, {method: 'POST'}).then(r => r.text()).then(text => out.textContent = text)
">Post</button><p id=out>`

// tally is what the server saw and what the agents were told, by number.
type tally struct {
	sync.Mutex
	seen    map[string]int
	reports map[string]string
	// progress is when each agent last had a click done, and reopened how often they all needed a new tab.
	progress []time.Time
	reopened int
}

func (y *tally) with(use func()) {
	y.Lock()
	defer y.Unlock()
	use()
}

// post clicks numbers in until ctx ends. It never repeats one, as an agent that trusts the replies would not.
func (y *tally) post(ctx context.Context, agent *apptest.Agent, index int, site string) {
	var tab, field, button string
	for n := 0; ctx.Err() == nil; n++ {
		if tab == "" {
			page, err := agent.Try("browser_open", model.OpenArgs{URL: site})
			field, _ = page.Ref("textbox", "Number")
			if button, _ = page.Ref("button", "Post"); err == nil && button != "" {
				tab = page.Tab.Ref
			}
			continue
		}
		number := fmt.Sprint(index, "-", n)
		args := model.ActArgs{Tab: tab, IdempotencyKey: number, Steps: []model.Step{{Do: "fill", Ref: field, Text: &number}, {Do: "click", Ref: button}}}
		_, err := agent.Try("browser_act", args)
		if model.HasCode(err, model.OutcomeUnknown) {
			// The same key is how a careful agent asks what happened.
			if _, again := agent.Try("browser_act", args); again == nil {
				err = nil
			}
		}
		y.with(func() {
			switch {
			case err == nil:
				y.reports[number], y.progress[index] = "done", time.Now()
			case model.HasCode(err, model.OutcomeUnknown):
				y.reports[number] = "unknown"
			default:
				y.reports[number] = "not done: " + err.Error()
			}
			if model.HasCode(err, model.TabClosed) || model.HasCode(err, model.TabNotFound) || model.HasCode(err, model.StaleRef) {
				tab = ""
				y.reopened++
			}
		})
	}
}

// stopWorker stops the extension's worker through the debugging port that this test alone asks for.
func stopWorker(t *testing.T, app *apptest.App) {
	files, _ := filepath.Glob(app.Home.Path("profiles", "*", "*", "DevToolsActivePort"))
	endpoint, err := os.ReadFile(files[0])
	must(t, err)
	conn, response, err := websocket.DefaultDialer.Dial("ws://127.0.0.1:"+strings.Join(strings.Fields(string(endpoint)), ""), nil)
	must(t, err)
	defer conn.Close()
	defer response.Body.Close()
	call := func(method string, params any) gjson.Result {
		var reply json.RawMessage
		must(t, conn.WriteJSON(apptest.Args{"id": 1, "method": method, "params": params}))
		must(t, conn.ReadJSON(&reply))
		return gjson.GetBytes(reply, "result")
	}
	worker := call("Target.getTargets", apptest.Args{}).Get(`targetInfos.#(url%"chrome-extension://*/worker*").targetId`).Str
	if !call("Target.closeTarget", apptest.Args{"targetId": worker}).Get("success").Bool() {
		t.Fatal("the worker did not stop")
	}
}

func TestNothingIsLostOrDoneTwiceWhateverIsKilled(t *testing.T) {
	const agents = 3
	y := &tally{seen: map[string]int{}, reports: map[string]string{}, progress: make([]time.Time, agents)}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if number := r.URL.Query().Get("n"); r.Method == http.MethodPost {
			y.with(func() { y.seen[number]++ })
			fmt.Fprint(w, "Counted ", number)
			return
		}
		fmt.Fprint(w, "<html>", counterPage)
	}))
	defer site.Close()
	app := apptest.New(t, apptest.Options{Env: []string{"TABWARDEN_BROWSER_ARGS=--remote-debugging-port=0 " + browsertest.BrowserArgs()}})

	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	finish := func() { stop(); running.Wait() }
	defer finish()
	for index := range agents {
		agent := app.Agent(t, "poster")
		running.Go(func() { y.post(ctx, agent, index, site.URL) })
	}
	// resumed waits until every agent has had a click done that began after now, and returns how long the first took.
	resumed := func() (first time.Duration) {
		start := time.Now()
		var marks []time.Time
		for _, wanted := range []func(bool, bool) bool{func(some, _ bool) bool { return some }, func(_, all bool) bool { return all }} {
			browsertest.Eventually(t, "the agents go on", func() bool {
				y.with(func() { marks = slices.Clone(y.progress) })
				after := func(mark time.Time) bool { return mark.After(start) }
				return wanted(slices.ContainsFunc(marks, after), len(slices.DeleteFunc(marks, after)) == 0)
			})
			if first == 0 {
				first = time.Since(start)
			}
		}
		return first
	}
	killAll := func(matching string) {
		for _, process := range app.Processes(matching) {
			process.Kill()
		}
	}
	faults := []struct {
		name string
		kill func()
	}{
		{"broker", func() { app.KillBroker(t) }},
		{"native host", func() { killAll("chrome-extension://") }},
		{"worker", func() { stopWorker(t, app) }},
		{"browser", func() {
			for _, process := range app.Processes("--remote-debugging-pipe") {
				if !strings.Contains(process.Command, "--keep-browser") && !strings.Contains(process.Command, "--type=") {
					process.Kill()
				}
			}
		}},
	}

	random := rand.New(rand.NewPCG(*faultSeed, 0))
	recoveries := map[string][]time.Duration{}
	resumed()
	for n := range *faultCount {
		if n%len(faults) == 0 {
			random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		fault := faults[n%len(faults)]
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond) // The moment is what is random.
		var before, after int
		y.with(func() { before = y.reopened })
		fault.kill()
		recoveries[fault.name] = append(recoveries[fault.name], resumed())
		// A click may have been answered just before the fault, so only the second is surely after it.
		resumed()
		if y.with(func() { after = y.reopened }); (fault.name == "browser") != (after > before) {
			t.Errorf("after the %s was killed, %d agents lost their refs", fault.name, after-before)
		}
	}
	finish()

	counts := map[string]int{}
	for number, report := range y.reports {
		kind, _, _ := strings.Cut(report, ":")
		counts[kind]++
		if seen := y.seen[number]; seen > 1 || kind == "done" && seen == 0 || kind == "not done" && seen > 0 {
			t.Errorf("the server saw %s %d times, and the agent was told: %s", number, seen, report)
		}
	}
	for number := range y.seen {
		if y.reports[number] == "" {
			t.Errorf("the server saw %q, which nobody posted", number)
		}
	}
	t.Logf("%d faults; the server saw %d numbers; reported %v", *faultCount, len(y.seen), counts)
	for name, times := range recoveries {
		slices.Sort(times)
		t.Logf("%s: work went on after %v at the median, %v at worst", name, times[len(times)/2].Round(time.Millisecond), slices.Max(times).Round(time.Millisecond))
	}
}

func TestAKeyGivesItsFirstOutcomeEvenAfterARestart(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	agent := app.Agent(t, "careful")
	tab := agent.Open(apptest.Page(t, `<button onclick="out.append('saved;')">Save</button><p id=out>`)).Tab.Ref
	save := model.ActArgs{Tab: tab, IdempotencyKey: "save-1", Steps: []model.Step{click("Save")}}
	first := agent.Call("browser_act", save)
	if again := agent.Call("browser_act", save); again.Text != first.Text {
		t.Errorf("%q came back as %q", first.Text, again.Text)
	}

	cut := model.ActArgs{Tab: tab, IdempotencyKey: "save-2", Steps: []model.Step{click("Save"), {Do: "wait", MS: 60_000}, click("Save")}}
	ended := make(chan error)
	go func() {
		_, err := agent.Try("browser_act", cut)
		ended <- err
	}()
	browsertest.Eventually(t, "the first step has run", func() bool {
		return strings.Contains(agent.Call("browser_read", model.ReadArgs{Tab: tab}).Body, "saved;saved;")
	})
	app.KillBroker(t)
	if err := <-ended; !model.HasCode(err, model.OutcomeUnknown) {
		t.Errorf("the open call ended with %v", err)
	}
	wantIn(t, agent.Call("browser_act", save).Text, "not run again")
	wantIn(t, agent.Fails(model.OutcomeUnknown, "browser_act", cut).Text, "3 did not run")
	save.Steps = append(save.Steps, click("Save"))
	agent.Fails(model.IdempotencyConflict, "browser_act", save)
	wantIn(t, agent.Eval(tab, "out.textContent"), `"saved;saved;"`)
}
