package relay_test

import (
	"crypto/tls"
	"net/http"
	"strings"
	"testing"

	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
)

func TestTheClusterPortAdmitsOnlyReplicas(t *testing.T) {
	t.Parallel()
	d := clustered(t, relay.Config{})
	desktop, agent := d.pair("laptop")
	files, err := relaytest.WriteCertificate(t.TempDir())
	must(t, err)
	unknown, err := tls.LoadX509KeyPair(files.CertFile, files.KeyFile)
	must(t, err)
	agent.URL = "https://" + d.holder.Info().Cluster + "/send/" + desktop.ID + "/call"
	for _, certificates := range [][]tls.Certificate{nil, {unknown}} {
		config := &tls.Config{InsecureSkipVerify: true, Certificates: certificates}
		agent.HTTP = &http.Client{Transport: &http.Transport{TLSClientConfig: config, ForceAttemptHTTP2: true}}
		wantPrefix(t, agent.Call("echo", "stranger"), "failed: ")
	}
	if calls := desktop.Calls(); len(calls) != 0 {
		t.Errorf("the desktop got %v", calls)
	}
}

func TestACrashOfRedisCostsNoTunnelAndNoCallUnderWay(t *testing.T) {
	t.Parallel()
	d := clustered(t, relay.Config{})
	desktop, agent := d.pair("laptop")
	held := hold(t, desktop, agent, "finished")
	d.redis.Kill()
	refused := inBackground(func() string { return agent.Call("echo", "refused") })
	fetch(t, http.MethodGet, address(d.entry)+"/readyz", "").want(t, http.StatusServiceUnavailable, "store")
	wantPrefix(t, <-refused, "HTTP 503 NOT_FORWARDED")
	d.redis.Start()
	eventually(t, "calls flow again", func() bool { return agent.Call("echo", "back") == "back" })
	desktop.Release()
	wantPrefix(t, <-held, "finished")
	if calls := strings.Join(desktop.Calls(), " "); calls != "finished back" {
		t.Errorf("the desktop got %s", calls)
	}
}

func TestPresenceThatRedisHasLostComesBack(t *testing.T) {
	t.Parallel()
	d := clustered(t, relay.Config{})
	desktop, agent := d.pair("laptop")
	lost := append(d.redis.Client.Keys(t.Context(), "tabwarden:replica:*").Val(), "tabwarden:presence:"+desktop.ID)
	if removed := d.redis.Client.Del(t.Context(), lost...).Val(); removed != 3 {
		t.Fatalf("removed %d keys, want two replicas and a presence", removed)
	}
	eventually(t, "calls flow again", func() bool { return agent.Call("echo", "back") == "back" })
}
