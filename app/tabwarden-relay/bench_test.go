//go:build linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"tabwarden/broker/home"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/registry"
	"tabwarden/broker/relay/relaytest"
	"tabwarden/broker/remote/wire"
)

const (
	idleDevices = 2000
	// idleFor takes in several rounds of pings and renewals, so that the heap reaches its steady size.
	idleFor = 150 * time.Second
)

func serveAlone(b *testing.B, flags ...string) (replica, relay.Admin) {
	only := serve(b, nil, flags...)
	return only, relay.Admin{Origin: only.URL, Token: only.AdminToken}
}

// BenchmarkAddedLatency calls one handler by turns over plain loopback HTTP and through a relay with
// TLS, and reports the difference between the medians.
func BenchmarkAddedLatency(b *testing.B) {
	for _, route := range []struct {
		name string
		pair func(*testing.B) *relaytest.Desktop
	}{
		{"one-replica", func(b *testing.B) *relaytest.Desktop {
			only, admin := serveAlone(b, "--calls-per-minute", "10000000")
			return relaytest.Pair(b, admin, only.URL, "")
		}},
		{"other-replica", func(b *testing.B) *relaytest.Desktop {
			c := startCluster(b)
			return relaytest.Pair(b, c.admin, "https://"+c.holder.Listen, "")
		}},
	} {
		b.Run(route.name, func(b *testing.B) { compareLatency(b, route.pair(b)) })
	}
}

func compareLatency(b *testing.B, desktop *relaytest.Desktop) {
	text := strings.Repeat("x", 1000)
	handler := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":7,"result":{"content":[{"type":"text","text":%q}]}}`, text)
	})
	desktop.Handle(handler)
	local := httptest.NewServer(handler)
	defer local.Close()
	timed := func(agent relaytest.Agent) time.Duration {
		began := time.Now()
		if got := agent.Call("echo", "hello"); got != text {
			b.Fatalf("the call ended with %q", got)
		}
		return time.Since(began)
	}
	var direct, relayed []time.Duration
	for b.Loop() {
		direct = append(direct, timed(relaytest.Agent{URL: local.URL}))
		relayed = append(relayed, timed(relaytest.Agent{URL: desktop.URL, Token: desktop.Token}))
	}
	b.ReportMetric((median(relayed)-median(direct)).Seconds()*1000, "added-ms")
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// BenchmarkIdleDevices reports the peak resident memory of a replica that holds 2,000 real links over TLS.
func BenchmarkIdleDevices(b *testing.B) {
	for b.Loop() {
		data := b.TempDir()
		pairings := pairAhead(b, data)
		only, admin := serveAlone(b, "--data", data)
		for _, pairing := range pairings {
			h := home.Home(b.TempDir())
			must(b, h.SetSecret("relay", fmt.Sprintf(`{"origin":%q,"token":%q}`, only.URL, pairing.DeviceToken)))
			relaytest.NewDesktop(b, h)
		}
		eventually(b, "all are connected", func() bool {
			devices, err := admin.Devices(b.Context())
			return err == nil && len(devices) == idleDevices && !slices.ContainsFunc(devices, func(d relay.Device) bool { return !d.Connected })
		})
		time.Sleep(idleFor)
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", only.Process.Pid))
		must(b, err)
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		var kibibytes float64
		_, err = fmt.Sscan(peak, &kibibytes)
		must(b, err)
		b.ReportMetric(kibibytes*1024/1e6, "peak-MB")
	}
}

// pairAhead writes the devices into a store, since one address may claim only a few codes a minute.
func pairAhead(b *testing.B, data string) []wire.Pairing {
	store, err := kv.OpenFile(data)
	must(b, err)
	defer store.Close()
	devices, pairings := registry.New(store), make([]wire.Pairing, idleDevices)
	for i := range pairings {
		code, err := devices.Invite(b.Context(), "")
		must(b, err)
		_, pairings[i], err = devices.Pair(b.Context(), wire.Claim{Code: code})
		must(b, err)
	}
	return pairings
}

// BenchmarkHealing reports the time from a replica's death, or from Redis's return, to an answered call.
func BenchmarkHealing(b *testing.B) {
	for name, fault := range map[string]func(*cluster){
		"replica": func(c *cluster) {
			_ = c.holder.Process.Kill()
			_ = c.holder.Wait()
		},
		"redis": func(c *cluster) {
			c.redis.Kill()
			time.Sleep(3 * time.Second) // the length of the outage
			c.redis.Start()
		},
	} {
		b.Run(name, func(b *testing.B) {
			var worst time.Duration
			for b.Loop() {
				c := startCluster(b)
				_, agent := c.pair(b)
				works := func() bool { return agent.Call("echo", "hello") == "hello" }
				eventually(b, "calls flow", works)
				fault(c)
				began := time.Now()
				eventually(b, "calls flow again", works)
				worst = max(worst, time.Since(began))
			}
			b.ReportMetric(worst.Seconds(), "worst-s")
		})
	}
}
