package bench

import (
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tabwarden/app/apptest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

var (
	soakFor   = flag.Duration("soak", 20*time.Minute, "how long the soak runs")
	soakPause = flag.Duration("soak-pause", time.Second, "how long each agent of the soak thinks between calls")
)

const notesPage = `<input aria-label=Note><button onclick="last.textContent = 'Added ' + document.querySelector('input').value">Add</button><p id=last>`

func addNote(tab, note string) model.ActArgs {
	return model.ActArgs{Tab: tab, Steps: []model.Step{{Do: "fill", Name: "Note", Text: &note}, {Do: "click", Name: "Add"}}}
}

// BenchmarkSoak runs 64 agents on 8 profiles, and prints what the broker holds at each tenth of the
// way. Run it with -benchtime 1x.
func BenchmarkSoak(b *testing.B) {
	const agents, profiles = 64, 8
	app, site := apptest.New(b, apptest.Options{}), apptest.Page(b, notesPage)
	// The audit trail starts at its bound, as on a machine that has been in use.
	fillHistory(b, app, 100_000)
	for n := range profiles {
		app.Run(b, "profiles", "create", fmt.Sprint("p", n))
		app.Run(b, "profiles", "open", fmt.Sprint("p", n))
		apptest.Do(b, app, control.SetGrant, control.Grant{Client: "soaker", Profile: fmt.Sprint("p", n)})
	}
	ctx, stop := context.WithCancel(b.Context())
	var running sync.WaitGroup
	var calls atomic.Int64
	for n := range agents {
		agent := app.Agent(b, "soaker")
		call := func(tool string, args any, shows string) client.Reply {
			reply, err := agent.Try(tool, args)
			if calls.Add(1); err != nil || !strings.Contains(reply.Text, shows) {
				b.Errorf("%s: %v: %s", tool, err, reply.Text)
			}
			time.Sleep(*soakPause)
			return reply
		}
		running.Go(func() {
			time.Sleep(time.Duration(n) * *soakPause)
			for ctx.Err() == nil && !b.Failed() {
				tab := call("browser_open", model.OpenArgs{URL: site, Profile: fmt.Sprint("p", n%profiles)}, "Add").Tab.Ref
				for round := 0; round < 50 && ctx.Err() == nil; round++ {
					note := fmt.Sprint(n, "/", round)
					call("browser_act", addNote(tab, note), "Added "+note)
					call("browser_read", model.ReadArgs{Tab: tab}, "Added "+note)
				}
				call("browser_tabs", model.TabsArgs{Action: "close", Tabs: []string{tab}}, "closed")
			}
		})
	}
	fmt.Println("| Minute | Calls | Resident MB | Database MB | Broker |\n|---|---|---|---|---|")
	for tenth := 1; tenth <= 10 && !b.Failed(); tenth++ {
		time.Sleep(*soakFor / 10)
		checks := apptest.Do(b, app, control.Probe, control.None{})
		self := checks[slices.IndexFunc(checks, func(c control.Check) bool { return c.Hop == "broker" })]
		database, err := os.Stat(app.Home.Path("tabwarden.db"))
		must(b, err)
		fmt.Printf("| %.0f | %d | %.0f | %.1f | %s |\n", soakFor.Minutes()*float64(tenth)/10, calls.Load(),
			residentMB(b, app.Client(b).Runtime().ProcessID), float64(database.Size())/1e6, self.Detail)
	}
	stop()
	running.Wait()
}

func residentMB(b *testing.B, process int) float64 {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", process))
	must(b, err)
	pages, err := strconv.Atoi(strings.Fields(string(statm))[1])
	must(b, err)
	return float64(pages*os.Getpagesize()) / 1e6
}

// BenchmarkHistory times a keyed act and the Activity view's query with no history and with a full one.
func BenchmarkHistory(b *testing.B) {
	for _, old := range []int{0, 100_000} {
		app := apptest.New(b, apptest.Options{})
		fillHistory(b, app, old)
		agent := app.Agent(b, "client-1")
		tab, keys := agent.Open(apptest.Page(b, notesPage)).Tab.Ref, 0
		b.Run(fmt.Sprint("act/", old), func(b *testing.B) {
			for b.Loop() {
				keys++
				args := addNote(tab, fmt.Sprint(keys))
				args.IdempotencyKey = fmt.Sprint("new", keys)
				_, err := agent.Try("browser_act", args)
				must(b, err)
			}
		})
		broker := app.Client(b)
		b.Run(fmt.Sprint("activity/", old), func(b *testing.B) {
			for b.Loop() {
				events, err := client.Do(b.Context(), broker, control.Audit, control.Filter{Client: "client-1", Since: time.Now().Add(-time.Hour), Limit: 20})
				if err != nil || len(events) == 0 {
					b.Fatal(len(events), err)
				}
			}
		})
	}
}

// fillHistory gives a new home that many old tickets and audit events.
func fillHistory(b *testing.B, app *apptest.App, old int) {
	must(b, app.Home.Create())
	db, err := store.Open(app.Home.Path("tabwarden.db"))
	must(b, err)
	for n := range old {
		at, client := time.Now().UnixMilli(), fmt.Sprint("client-", n%10)
		must(b, db.Put(store.Ticket{Ref: fmt.Sprint("old", n), Client: client, Key: fmt.Sprint(n), State: model.TicketSucceeded, FinishedAt: at}))
		must(b, db.Put(store.Event{ID: int64(n + 1), At: at, Kind: "act", Client: client, Profile: "old", Detail: "click", Outcome: "ok"}))
	}
	must(b, db.Close())
}
