//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
)

const (
	// envBeRelay makes the test executable the program.
	envBeRelay     = "TABWARDEN_TEST_BE_RELAY"
	testAdminToken = "an-admin-token-for-tests-only"
	anyPort        = "127.0.0.1:0"
)

var (
	must       = relaytest.Must
	eventually = browsertest.Eventually
	// certificate is trusted, through SSL_CERT_FILE, by this process and those that it starts.
	certificate relaytest.Certificate
)

func TestMain(m *testing.M) {
	if os.Getenv(envBeRelay) != "" {
		main()
		return
	}
	dir, err := os.MkdirTemp("", "certificate")
	if err == nil {
		defer os.RemoveAll(dir)
		certificate, err = relaytest.WriteCertificate(dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Setenv("SSL_CERT_FILE", certificate.CertFile)
	m.Run()
}

// command returns tabwarden-relay with only these variables set.
func command(t testing.TB, env []string, args ...string) *exec.Cmd {
	program, err := os.Executable()
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 10*browsertest.Patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append([]string{envBeRelay + "=1", "SSL_CERT_FILE=" + certificate.CertFile, "HOME=" + t.TempDir()}, env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// launch starts a command that ends with the test, and returns its output.
func launch(t testing.TB, cmd *exec.Cmd) *bufio.Reader {
	var logged bytes.Buffer
	cmd.Stderr = &logged
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s logged:\n%s", cmd, &logged)
		}
	})
	return bufio.NewReader(stdout)
}

// replica is a running tabwarden-relay serve.
type replica struct {
	relay.Info
	*exec.Cmd
}

func serve(t testing.TB, env []string, flags ...string) replica {
	t.Helper()
	flags = append([]string{"serve", "--json", "--listen", anyPort, "--tls-cert", certificate.CertFile, "--tls-key", certificate.KeyFile}, flags...)
	r := replica{Cmd: command(t, env, flags...)}
	var printed json.RawMessage
	must(t, json.NewDecoder(launch(t, r.Cmd)).Decode(&printed))
	if json.Unmarshal(printed, &r.Info) != nil || r.Listen == "" {
		t.Fatalf("serve printed %s", printed)
	}
	return r
}

func (r replica) ready() bool {
	response, err := http.Get("https://" + r.Listen + "/readyz")
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// cluster is two replicas on one Redis. Agents use the entry. Desktops dial a balancer, which gives
// them the holder while it lives.
type cluster struct {
	redis         *relaytest.Redis
	entry, holder replica
	balancer      string
	admin         relay.Admin
}

func startCluster(t testing.TB) *cluster {
	c := &cluster{redis: relaytest.StartRedis(t)}
	env := []string{envAdminToken + "=" + testAdminToken, "TABWARDEN_RELAY_REDIS=" + c.redis.URL, "TABWARDEN_RELAY_CLUSTER=" + anyPort, "TABWARDEN_RELAY_CALLS_PER_MINUTE=10000000"}
	c.entry = serve(t, env)
	c.holder = serve(t, env, "--url", c.entry.URL)
	c.balancer = "https://" + balance(t, c.holder, c.entry)
	c.admin = relay.Admin{Origin: c.entry.URL, Token: testAdminToken}
	return c
}

// balance passes each connection to the first backend that is ready, and returns its own address.
func balance(t testing.TB, backends ...replica) string {
	listener, err := net.Listen("tcp", anyPort)
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	pour := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		to.Close()
	}
	pass := func(front net.Conn) {
		defer front.Close()
		for _, backend := range backends {
			if !backend.ready() {
				continue
			}
			if back, err := net.Dial("tcp", backend.Listen); err == nil {
				go pour(back, front)
				pour(front, back)
				return
			}
		}
	}
	go func() {
		for front, err := listener.Accept(); err == nil; front, err = listener.Accept() {
			go pass(front)
		}
	}()
	return listener.Addr().String()
}

// pair returns a desktop that the holder holds, and an agent that reaches it through the entry.
func (c *cluster) pair(t testing.TB) (*relaytest.Desktop, relaytest.Agent) {
	desktop := relaytest.Pair(t, c.admin, c.balancer, "")
	return desktop, relaytest.Agent{URL: desktop.URL, Token: desktop.Token}
}
