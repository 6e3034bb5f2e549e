package relay_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tabwarden/broker/model"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
	"tabwarden/broker/remote/wire"
)

const (
	resultStart = `{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"text","text":"`
	resultEnd   = `"}]}}` + "\n"
)

func TestTwoDevicesNeverSeeEachOthersCalls(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		first, firstAgent := d.pair("a")
		second, secondAgent := d.pair("b")
		var calls sync.WaitGroup
		for i := range 40 {
			for name, agent := range map[string]relaytest.Agent{"a": firstAgent, "b": secondAgent} {
				calls.Go(func() {
					text := fmt.Sprint(name, i, ".")
					wantPrefix(d, agent.Call("echo", text), text)
				})
			}
		}
		calls.Wait()
		wantPrefix(d, relaytest.Agent{URL: second.URL, Token: first.Token}.Call("echo", "astray"), unauthorized)
		wantPrefix(d, relaytest.Agent{URL: second.URL, Token: strings.Replace(first.Token, first.ID, second.ID, 1)}.Call("echo", "astray"), unauthorized)
		for name, desktop := range map[string]*relaytest.Desktop{"a": first, "b": second} {
			seen := desktop.Calls()
			if len(seen) != 40 || slices.ContainsFunc(seen, func(text string) bool { return !strings.HasPrefix(text, name) }) {
				d.Errorf("device %s saw %v", name, seen)
			}
		}
	})
}

func TestOnlyAllowedHeadersAndParametersPass(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		desktop.Handle(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", "a=b")
			fmt.Fprint(w, r.URL, " ", r.Header)
		})
		seen := fetch(d, http.MethodPost, agent.URL+"?tools=extra&app=other&label=Codex", "{}",
			"Authorization", "Bearer "+agent.Token, "Cookie", "c=d", model.HeaderClient, "Codex", model.HeaderSession, "s1")
		if want := "/mcp?tools=extra map[" + model.HeaderSession + ":[s1]]"; seen.body != want || seen.header.Get("Set-Cookie") != "" {
			d.Errorf("the desktop saw %s and the agent %v", seen.body, seen.header)
		}
		wantPrefix(d, desktop.Client(), "Remote agent #")
	})
}

func TestBadRequestsAreRefusedBeforeTheDesktop(t *testing.T) {
	onBothStores(t, relay.Config{CallsPerMinute: 3}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		token := "Bearer " + agent.Token
		fetch(d, http.MethodGet, agent.URL, "", "Authorization", token).want(d, http.StatusMethodNotAllowed, "POST")
		fetch(d, http.MethodPost, agent.URL, "{}", "Authorization", token, "Origin", "https://elsewhere.test").want(d, http.StatusForbidden, "")
		fetch(d, http.MethodPost, agent.URL, "[{}]", "Authorization", token).want(d, http.StatusBadRequest, "INVALID_ARGUMENT")
		fetch(d, http.MethodPost, agent.URL, "", "Authorization", token).want(d, http.StatusBadRequest, "INVALID_ARGUMENT")
		large := agent.Request("echo", strings.Repeat("x", 2<<20))
		large.Header.Set("Expect", "100-continue")
		wantPrefix(d, agent.Send(large), "HTTP 413 PAYLOAD_TOO_LARGE")
		agent.URL = address(d.holder) + "/mcp"
		wantPrefix(d, agent.Call("echo", "fourth"), "HTTP 429 RATE_LIMITED")
		if desktop.Client() != "" {
			d.Error("a request reached the desktop")
		}
	})
}

func TestCallsRunSideBySideUpToTheLimit(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		var held []<-chan string
		for range wire.MaxCalls {
			held = append(held, inBackground(func() string { return agent.Call("hold", "held") }))
		}
		eventually(d, "all calls have arrived", func() bool { return len(desktop.Calls()) == wire.MaxCalls })
		for _, replica := range []*relay.Relay{d.entry, d.holder} {
			if got := (relaytest.Agent{URL: address(replica) + "/mcp", Token: agent.Token}).Call("echo", "extra"); !strings.Contains(got, "NOT_FORWARDED") {
				d.Errorf("a call past the limit got %q", got)
			}
		}
		desktop.Release()
		for _, result := range held {
			wantPrefix(d, <-result, "held")
		}
	})
}

func TestASlowReaderOfAHugeReplyHoldsUpNobodyAndIsNotBuffered(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		const megabytes = 48
		desktop, agent := d.pair("laptop")
		var first atomic.Bool
		var written atomic.Int64
		desktop.Handle(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, resultStart+"x")
			if first.CompareAndSwap(false, true) {
				for chunk := strings.Repeat("x", 1<<20); written.Load() < megabytes; written.Add(1) {
					fmt.Fprint(w, chunk)
				}
			}
			fmt.Fprint(w, resultEnd)
		})
		unread, err := http.DefaultClient.Do(agent.Request("any", nil))
		must(d, err)
		defer unread.Body.Close()
		for range 100 {
			wantPrefix(d, agent.Call("any", ""), "x")
		}
		if written.Load() > megabytes/2 {
			d.Errorf("%d MiB left the desktop while nobody was reading", written.Load())
		}
		if text := relaytest.Result(unread); len(text) != megabytes<<20+1 {
			d.Errorf("the reply has %d bytes and starts %.80q", len(text), text)
		}
	})
}

func TestACallThatIsCutOffIsUnknownAndNotSentAgain(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		held := hold(d, desktop, agent, "once")
		desktop.Close()
		restarted := relaytest.NewDesktop(d, desktop.Home)
		wantPrefix(d, <-held, "OUTCOME_UNKNOWN: ")
		eventually(d, "the desktop is back", func() bool { return restarted.State().Connected })
		wantPrefix(d, agent.Call("echo", "next"), "next")
		if calls := restarted.Calls(); !slices.Equal(calls, []string{"next"}) {
			d.Errorf("the restarted desktop got %v", calls)
		}
	})
}

func TestHalfAReplyIsUnknownToo(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		for _, half := range []struct{ kind, start, accept, want string }{
			{"application/json", resultStart, "application/json, text/event-stream", "OUTCOME_UNKNOWN: "},
			{"application/json", resultStart + strings.Repeat("x", 4<<20), "application/json, text/event-stream", "OUTCOME_UNKNOWN: "},
			{"text/event-stream", "event: message\ndata: " + resultStart, "application/json, text/event-stream", "OUTCOME_UNKNOWN: "},
			{"application/json", resultStart + strings.Repeat("x", 8<<20), "application/json", "failed: unexpected EOF"},
		} {
			desktop.Handle(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", half.kind)
				fmt.Fprint(w, half.start)
				w.(http.Flusher).Flush()
				panic(http.ErrAbortHandler)
			})
			request := agent.Request("any", nil)
			request.Header.Set("Accept", half.accept)
			wantPrefix(d, agent.Send(request), half.want)
		}
	})
}

func TestACallToAnAbsentDeviceSaysThatNothingWasDone(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		desktop.Close()
		eventually(d, "the device is offline", func() bool { return !d.devices()[0].Connected })
		call := inBackground(func() string { return agent.Call("echo", "lost") })
		list := fetch(d, http.MethodPost, agent.URL, `{"jsonrpc":"2.0","id":"a","method":"tools/list"}`, "Authorization", "Bearer "+agent.Token)
		list.want(d, http.StatusOK, `{"error":{"code":-32000,"message":"NOT_FORWARDED: `).want(d, http.StatusOK, `"id":"a"`)
		wantPrefix(d, <-call, "NOT_FORWARDED: ")
	})
}

func TestAnAgentThatLeavesCancelsItsCall(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		ctx, leave := context.WithCancel(d.Context())
		defer leave()
		var cancelled atomic.Bool
		desktop.Handle(func(_ http.ResponseWriter, r *http.Request) {
			leave()
			<-r.Context().Done()
			cancelled.Store(true)
		})
		wantPrefix(d, agent.Send(agent.Request("any", nil).WithContext(ctx)), "failed: ")
		eventually(d, "the desktop sees it", cancelled.Load)
	})
}

func TestADrainLetsCallsFinish(t *testing.T) {
	onBothStores(t, relay.Config{}, func(d *deployment) {
		desktop, agent := d.pair("laptop")
		fetch(d, http.MethodGet, address(d.holder)+"/readyz", "").want(d, http.StatusOK, "ok")
		held := hold(d, desktop, agent, "finished")
		drained := inBackground(func() string {
			d.holder.Shutdown(d.Context())
			return ""
		})
		eventually(d, "the desktop looks for another replica", func() bool { return !desktop.State().Connected })
		fetch(d, http.MethodGet, address(d.holder)+"/readyz", "").want(d, http.StatusServiceUnavailable, "draining")
		fetch(d, http.MethodGet, address(d.holder)+"/healthz", "").want(d, http.StatusOK, "ok")
		desktop.Release()
		wantPrefix(d, <-held, "finished")
		<-drained
	})
}

func TestMetricsCountDevicesCallsAndRefusals(t *testing.T) {
	t.Parallel()
	d := embedded(t, relay.Config{Metrics: anyPort})
	_, agent := d.pair("laptop")
	wantPrefix(t, agent.Call("echo", "hello"), "hello")
	wantPrefix(t, relaytest.Agent{URL: agent.URL}.Call("echo", "hello"), unauthorized)
	fetch(t, http.MethodGet, "http://"+d.entry.Info().Metrics+"/metrics", "").
		want(t, http.StatusOK, "tabwarden_relay_devices 1\n").
		want(t, http.StatusOK, `tabwarden_relay_call_seconds_count{outcome="answered"} 1`).
		want(t, http.StatusOK, `tabwarden_relay_refusals_total{code="UNAUTHORIZED"} 1`)
	fetch(t, http.MethodGet, address(d.entry)+"/metrics", "").want(t, http.StatusNotFound, "")
}
