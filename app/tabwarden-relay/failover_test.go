//go:build linux

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"tabwarden/broker/relay/relaytest"
)

// traffic is agents that keep making numbered calls.
type traffic struct {
	answered atomic.Int64
	stop     func()
	// results holds each call's ending by its text.
	results sync.Map
}

func startTraffic(t *testing.T, agent relaytest.Agent) *traffic {
	ctx, cancel := context.WithCancel(t.Context())
	var agents sync.WaitGroup
	flow := &traffic{stop: func() {
		cancel()
		agents.Wait()
	}}
	for caller := range 4 {
		agents.Go(func() {
			for n := 0; ctx.Err() == nil; n++ {
				text := fmt.Sprint(caller, "-", n)
				result := agent.Call("echo", text)
				if flow.results.Store(text, result); result == text {
					flow.answered.Add(1)
				}
			}
		})
	}
	flow.await(t)
	return flow
}

func (f *traffic) await(t *testing.T) {
	enough := f.answered.Load() + 20
	eventually(t, "calls flow", func() bool { return f.answered.Load() >= enough })
}

// check stops the traffic and holds each ending against what the desktop saw. It returns how many
// calls were not answered.
func (f *traffic) check(t *testing.T, desktop *relaytest.Desktop) (failures int) {
	f.stop()
	arrivals := map[any]int{}
	for _, text := range desktop.Calls() {
		arrivals[text]++
	}
	for text, ending := range f.results.Range {
		result, times := ending.(string), arrivals[text]
		if result == text && times == 1 {
			continue
		}
		failures++
		truthful := strings.Contains(result, "NOT_FORWARDED") && times == 0 || strings.HasPrefix(result, "OUTCOME_UNKNOWN: ") && times <= 1
		if !truthful {
			t.Errorf("call %s arrived %d times and ended with %q", text, times, result)
		}
	}
	return failures
}

func holdCall(t *testing.T, desktop *relaytest.Desktop, agent relaytest.Agent) <-chan string {
	result := make(chan string, 1)
	go func() { result <- agent.Call("hold", "held") }()
	eventually(t, "the call arrives", func() bool { return slices.Contains(desktop.Calls(), "held") })
	return result
}

func TestKillingTheOwningReplicaHealsAndRepeatsNothing(t *testing.T) {
	c := startCluster(t)
	desktop, agent := c.pair(t)
	held := holdCall(t, desktop, agent)
	flow := startTraffic(t, agent)
	must(t, c.holder.Process.Kill())
	result := <-held
	if !strings.HasPrefix(result, "OUTCOME_UNKNOWN: ") {
		t.Errorf("the call under way ended with %q", result)
	}
	flow.results.Store("held", result)
	flow.await(t)
	flow.check(t, desktop)
}

func TestRestartingRedisHealsAndRepeatsNothing(t *testing.T) {
	c := startCluster(t)
	desktop, agent := c.pair(t)
	flow := startTraffic(t, agent)
	c.redis.Kill()
	c.redis.Start()
	flow.await(t)
	flow.check(t, desktop)
}

func TestADrainMovesTheDeviceAndLosesNoCall(t *testing.T) {
	c := startCluster(t)
	desktop, agent := c.pair(t)
	held := holdCall(t, desktop, agent)
	flow := startTraffic(t, agent)
	must(t, c.holder.Process.Signal(syscall.SIGTERM))
	eventually(t, "the holder is draining", func() bool { return !c.holder.ready() })
	flow.await(t)
	desktop.Release()
	flow.results.Store("held", <-held)
	must(t, c.holder.Wait())
	flow.await(t)
	if failures := flow.check(t, desktop); failures != 0 {
		t.Errorf("%d calls failed", failures)
	}
}
