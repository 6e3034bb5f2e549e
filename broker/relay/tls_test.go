package relay_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/relaytest"
)

const publicURL = "https://" + relaytest.Host

func handshake(replica *relay.Relay, name string, roots *x509.CertPool) error {
	conn, err := tls.Dial("tcp", replica.Info().Listen, &tls.Config{ServerName: name, RootCAs: roots})
	if err == nil {
		conn.Close()
	}
	return err
}

func TestUnsafeOrContradictorySettingsAreRefused(t *testing.T) {
	t.Parallel()
	proxy := []string{"127.0.0.1"}
	for _, refused := range []struct {
		config relay.Config
		hint   string
	}{
		{relay.Config{Listen: ":0"}, "needs TLS"},
		{relay.Config{Listen: "0.0.0.0:0"}, "needs TLS"},
		{relay.Config{Listen: anyPort, URL: publicURL}, "needs TLS"},
		{relay.Config{Listen: anyPort, URL: "http://" + relaytest.Host}, "unencrypted"},
		{relay.Config{Listen: anyPort, URL: publicURL + "/relay", TrustedProxies: proxy}, "has a path"},
		{relay.Config{Listen: anyPort, TrustedProxies: proxy}, "--url"},
		{relay.Config{Listen: anyPort, URL: publicURL, TrustedProxies: []string{"nginx"}}, "not an IP address"},
		{relay.Config{Listen: anyPort, CertFile: "cert.pem"}, "--tls-key"},
		{relay.Config{Listen: anyPort, CertFile: "missing.pem", KeyFile: "missing.pem"}, "cannot be loaded"},
		{relay.Config{Listen: anyPort, Cluster: anyPort}, "--redis"},
		{relay.Config{Listen: anyPort, RedisURL: "x", Cluster: ":0"}, "cannot dial"},
		{relay.Config{Listen: anyPort, RedisURL: "://:a-password@", Cluster: anyPort}, "not a Redis URL"},
		{relay.Config{Listen: anyPort, AdminToken: "admin"}, "shorter"},
	} {
		refused.config.DataDir = t.TempDir()
		_, err := relay.Start(t.Context(), refused.config)
		if !model.HasCode(err, model.InvalidArgument) || !strings.Contains(err.Error(), refused.hint) || strings.Contains(err.Error(), "a-password") {
			t.Errorf("%+v gave %v, want a hint of %q", refused.config, err, refused.hint)
		}
	}
}

func TestARenewedCertificateIsPickedUp(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	old, err := relaytest.WriteCertificate(dir)
	must(t, err)
	replica := embedded(t, relay.Config{CertFile: old.CertFile, KeyFile: old.KeyFile}).entry
	must(t, handshake(replica, relaytest.Host, old.Roots))
	must(t, os.WriteFile(old.CertFile, []byte("half written"), 0o600))
	must(t, handshake(replica, relaytest.Host, old.Roots))
	renewed, err := relaytest.WriteCertificate(dir)
	must(t, err)
	must(t, os.Chtimes(renewed.CertFile, time.Time{}, time.Now().Add(time.Hour)))
	must(t, handshake(replica, relaytest.Host, renewed.Roots))
}

func TestACMEUsesTheStoreAndAsksOnlyForItsOwnName(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	authority := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Store(true)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer authority.Close()
	config := relay.Config{Listen: anyPort, URL: publicURL, ACME: true, ACMEDirectory: authority.URL, DataDir: t.TempDir()}
	empty := start(t, config)
	if handshake(empty, "other.test", nil) == nil || asked.Load() {
		t.Error("a certificate was sought for another name")
	}
	if handshake(empty, relaytest.Host, nil) == nil || !asked.Load() {
		t.Error("no certificate was sought for the relay's name")
	}
	stopNow(empty)

	issued, err := relaytest.WriteCertificate(t.TempDir())
	must(t, err)
	key, _ := os.ReadFile(issued.KeyFile)
	certificate, _ := os.ReadFile(issued.CertFile)
	store, err := kv.OpenFile(config.DataDir)
	must(t, err)
	must(t, kv.NewTable[[]byte](store, "acme", kv.Forever).Put(t.Context(), relaytest.Host, new(slices.Concat(key, certificate))))
	must(t, store.Close())
	must(t, handshake(start(t, config), relaytest.Host, issued.Roots))
}

func TestOnlyATrustedProxyVouchesForTLS(t *testing.T) {
	t.Parallel()
	const metadata = "/.well-known/oauth-authorization-server"
	trusting := address(embedded(t, relay.Config{URL: publicURL, TrustedProxies: []string{"127.0.0.0/8"}}).entry)
	fetch(t, http.MethodGet, trusting+metadata, "", "X-Forwarded-Proto", "https").want(t, http.StatusOK, `"issuer":"`+publicURL+`"`)
	fetch(t, http.MethodGet, trusting+metadata, "", "X-Forwarded-Proto", "https, http").want(t, http.StatusForbidden, "trusted proxy")
	fetch(t, http.MethodGet, trusting+metadata, "").want(t, http.StatusForbidden, "trusted proxy")

	wary := address(embedded(t, relay.Config{URL: publicURL, TrustedProxies: []string{"192.0.2.1"}}).entry)
	fetch(t, http.MethodGet, wary+metadata, "", "X-Forwarded-Proto", "https").want(t, http.StatusForbidden, "trusted proxy")
	fetch(t, http.MethodGet, wary+"/readyz", "").want(t, http.StatusOK, "ok")
}

func TestBehindAProxyLimitsGoByTheNearestUntrustedHop(t *testing.T) {
	t.Parallel()
	relayURL := address(embedded(t, relay.Config{URL: publicURL, TrustedProxies: []string{"127.0.0.1", "198.51.100.0/24"}}).entry)
	claim := func(hops string) page {
		return fetch(t, http.MethodPost, relayURL+"/pair", "{}", "X-Forwarded-Proto", "https", "X-Forwarded-For", hops)
	}
	for i := range 12 {
		claim(fmt.Sprintf("203.0.113.%d, 2001:db8::%d, 198.51.100.%d", i, i, i)).want(t, http.StatusForbidden, "PAIRING_REFUSED")
	}
	claim("2001:db8::ffff").want(t, http.StatusTooManyRequests, "RATE_LIMITED")
	claim("192.0.2.7:5000").want(t, http.StatusForbidden, "PAIRING_REFUSED")
}
