package broker_test

import (
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"testing"

	"github.com/tidwall/gjson"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil)))
	// Flags on the command line replace these, for a longer search.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.steps": "50", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	}
	goleak.VerifyTestMain(m)
}

// machine drives random calls, outages and restarts, and keeps what it needs to judge the broker.
type machine struct {
	*rig
	browser *fakeBrowser
	agents  []agent
	spots   []spot
	// commands are all that were accepted, in order. Each one's expression is its index.
	commands []*command
	// quiet holds, for each reason why nothing may be sent to a workspace ("" for all), how many
	// commands the browser had received when it began.
	quiet map[hold]int
}

type hold struct{ reason, workspace string }

type command struct {
	ref    string
	spot   spot
	ending string
}

func TestTheBrokerKeepsItsPromisesUnderRandomFaults(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			m := &machine{rig: newRig(t), quiet: map[hold]int{}}
			defer m.remove()
			m.browser = m.rig.browser("work")
			m.agents = []agent{m.agent("a", "one"), m.agent("a", "two"), m.agent("a", "three")}
			m.allocate(t)
			t.Repeat(map[string]func(*rapid.T){
				"":         m.check,
				"allocate": m.allocate, "create tab": m.createTab, "close tab": m.closeTab,
				"send": m.send, "send more": m.send, "send still more": m.send, "resolve": m.resolve,
				"stop": m.stop, "resume": m.resume, "take over": m.takeOver, "terminate": m.terminate, "pause": m.pause,
				"slow down":  func(*rapid.T) { m.browser.with(func() { m.browser.slow = true }) },
				"answer":     func(*rapid.T) { m.browser.answer() },
				"disconnect": func(*rapid.T) { m.browser.drop() },
				"reconnect":  func(*rapid.T) { m.reconnect(m.browser) },
				"forget":     func(*rapid.T) { m.browser.with(func() { clear(m.browser.outcomes) }) },
				"crash":      func(*rapid.T) { m.restart() },
			})
			m.drain(t)
		})
	})
}

func (m *machine) anyAgent(t *rapid.T) agent {
	return m.agents[rapid.IntRange(0, len(m.agents)-1).Draw(t, "agent")]
}

// anySpot returns a tab, which may be gone by now, and its owner or last owner.
func (m *machine) anySpot(t *rapid.T) (spot, agent) {
	s := rapid.SampledFrom(m.spots).Draw(t, "spot")
	return s, m.ownerOf(s)
}

func (m *machine) ownerOf(s spot) agent {
	for _, a := range m.agents {
		if a.view(contract.View{Kind: "workspace", WorkspaceRef: s.workspace}).str("disposition") == "complete" {
			return a
		}
	}
	m.t.Fatalf("nobody owns %s", s.workspace)
	return agent{}
}

func (m *machine) allocate(t *rapid.T) {
	m.anyAgent(t).submit(contract.RequestWorkspace, designate("work"))
	m.check(t)
}

func (m *machine) createTab(t *rapid.T) {
	s, owner := m.anySpot(t)
	owner.submit(contract.CreateTab, s.args())
}

func (m *machine) closeTab(t *rapid.T) {
	if tabs := m.browser.openTabs(); len(tabs) > 0 {
		m.browser.closeTab(rapid.SampledFrom(tabs).Draw(t, "tab").ID)
	}
}

func (m *machine) send(t *rapid.T) {
	s, owner := m.anySpot(t)
	sender := owner
	if rapid.IntRange(0, 4).Draw(t, "stranger") == 0 {
		sender = m.anyAgent(t)
	}
	if ref := sender.submit(contract.SendCommand, s.evaluate(fmt.Sprint(len(m.commands)))).str("facts.ticket.request_ref"); ref != "" {
		if sender != owner {
			t.Fatalf("%v sent a command to %v's tab", sender.caller, owner.caller)
		}
		m.commands = append(m.commands, &command{ref: ref, spot: s})
	}
}

func (m *machine) resolve(t *rapid.T) {
	decision := rapid.SampledFrom([]string{contract.ConfirmedSucceeded, contract.RestartFailed}).Draw(t, "decision")
	m.resolveAll(decision)
}

func (m *machine) resolveAll(decision string) {
	for _, c := range m.commands {
		if owner := m.ownerOf(c.spot); c.ending == "" && owner.ticket(c.ref).str("pause_condition.reason") == "user_confirmation_required" {
			owner.submit(contract.Resolve, contract.ResolveArgs{RequestRef: c.ref, Decision: decision})
		}
	}
}

func (m *machine) stop(t *rapid.T) {
	s, owner := m.anySpot(t)
	owner.submit(contract.StopWorkspace, s.args())
}

func (m *machine) resume(t *rapid.T) {
	s, owner := m.anySpot(t)
	owner.submit(contract.ResumeWorkspace, s.args())
}

func (m *machine) takeOver(t *rapid.T) {
	s, owner := m.anySpot(t)
	m.anyAgent(t).submit(contract.TakeOver, owner.takeOver(s))
}

func (m *machine) terminate(t *rapid.T) {
	s, owner := m.anySpot(t)
	owner.submit(contract.Terminate, s.args())
}

func (m *machine) pause(*rapid.T) {
	_, paused := m.quiet[hold{"person", ""}]
	if delete(m.quiet, hold{"person", ""}); !paused {
		m.quiet[hold{"person", ""}] = len(m.browser.expressions())
	}
	m.must(m.SetPaused(control.Scope{}, !paused))
}

func (m *machine) check(t *rapid.T) {
	m.settle()
	m.checkOwnersAndStops(t)
	m.checkDispatches(t)
	for _, c := range m.commands {
		ticket := m.ownerOf(c.spot).ticket(c.ref)
		ending := slices.DeleteFunc(ticket.Get("[result,failure,uncertainty]").Array(), func(part gjson.Result) bool { return !part.IsObject() })
		finished := slices.Contains([]string{"succeeded", "failed"}, ticket.str("state"))
		switch {
		case finished != (len(ending) == 1) || len(ending) > 1:
			t.Fatalf("%s has %d endings: %s", c.ref, len(ending), ticket.Raw)
		case c.ending != "" && (!finished || ending[0].Raw != c.ending):
			t.Fatalf("%s had ended with %s, and now is %s", c.ref, c.ending, ticket.Raw)
		case finished:
			c.ending = ending[0].Raw
		}
		sent := slices.Contains(m.browser.expressions(), ticket.str("request.arguments.params.expression"))
		mayHave := ticket.Get("failure.known_facts.effect_may_have_occurred").Bool()
		if finished && !mayHave && sent != (ticket.str("state") == "succeeded") {
			t.Fatalf("%s was sent: %t, but reports %s", c.ref, sent, ticket.Raw)
		}
	}
}

// checkOwnersAndStops holds that each tab is in one agent's view, and learns of new tabs and stops.
func (m *machine) checkOwnersAndStops(t *rapid.T) {
	owners := map[string]agent{}
	stopped := map[hold]bool{}
	for _, a := range m.agents {
		for _, ref := range a.view(contract.View{Kind: "workspaces"}).Get("facts.workspaces.#.workspace_ref").Array() {
			facts := a.view(contract.View{Kind: "workspace", WorkspaceRef: ref.String()}).at("facts")
			stopped[hold{"stop", ref.String()}] = facts.str("workspace.condition") == "paused"
			for _, tab := range facts.Get("tabs.#.tab_ref").Array() {
				if other, owned := owners[tab.String()]; owned {
					t.Fatalf("%s belongs to %v and to %v", tab, other.caller, a.caller)
				}
				owners[tab.String()] = a
				if s := (spot{workspace: ref.String(), tab: tab.String()}); !slices.Contains(m.spots, s) {
					m.spots = append(m.spots, s)
				}
			}
		}
	}
	for h := range m.quiet {
		if h.reason == "stop" && !stopped[h] {
			delete(m.quiet, h)
		}
	}
	for h, is := range stopped {
		if _, known := m.quiet[h]; is && !known {
			m.quiet[h] = len(m.browser.expressions())
		}
	}
}

// checkDispatches holds that nothing is sent twice, out of its lane's order, or during a pause.
func (m *machine) checkDispatches(t *rapid.T) {
	var all []received
	m.browser.with(func() { all = slices.Clone(m.browser.received) })
	last := map[browser.TabID]int{}
	for position, got := range all {
		var index int
		_, _ = fmt.Sscan(got.expression, &index)
		if before, had := last[got.tab]; had && index <= before {
			t.Fatalf("command %d reached tab %s after command %d", index, got.tab, before)
		}
		last[got.tab] = index
		for h, since := range m.quiet {
			if position >= since && (h.workspace == "" || h.workspace == m.commands[index].spot.workspace) {
				t.Fatalf("command %d was sent during %v", index, h)
			}
		}
	}
}

// drain lifts every hold, after which every ticket must come to its end.
func (m *machine) drain(t *rapid.T) {
	clear(m.quiet)
	m.must(m.SetPaused(control.Scope{}, false))
	m.browser.answer()
	m.reconnect(m.browser)
	m.resolveAll(contract.ConfirmedSucceeded)
	for _, s := range m.spots {
		m.ownerOf(s).submit(contract.ResumeWorkspace, s.args())
	}
	m.check(t)
	for _, c := range m.commands {
		if c.ending == "" {
			t.Fatalf("%s never ended: %s", c.ref, m.ownerOf(c.spot).ticket(c.ref).Raw)
		}
	}
}
