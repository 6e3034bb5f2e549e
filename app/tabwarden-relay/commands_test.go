//go:build linux

package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/relay/relaytest"
)

// run runs a command that must end with that exit code and print that text, and returns all it printed.
func run(t *testing.T, env []string, code int, text string, args ...string) string {
	t.Helper()
	cmd := command(t, env, args...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), text) {
		t.Fatalf("%q exited with %d and printed %s\nwant %d and %q", args, cmd.ProcessState.ExitCode(), output, code, text)
	}
	return string(output)
}

func TestOneReplicaFromFirstStartToRevocation(t *testing.T) {
	t.Parallel()
	only := serve(t, nil)
	env := []string{envAdminToken + "=" + only.AdminToken + "\r\n", "TABWARDEN_RELAY_URL=" + only.URL}
	run(t, env, 0, "No desktop is paired", "devices")
	run(t, env, 0, "[]\n", "devices", "--json")

	words := strings.Fields(run(t, env, 0, "tabwarden remote pair "+only.URL, "pair", "--name", "Büro PC"))
	desktop := relaytest.NewDesktop(t, home.Home(t.TempDir()))
	paired, err := desktop.Pair(t.Context(), control.Pairing{URL: only.URL, Code: words[len(words)-1]})
	must(t, err)
	agent := relaytest.Agent{URL: paired.URL, Token: gjson.Get(run(t, env, 0, "token", "rotate", "büro pc", "--json"), "token").String()}
	if got := agent.Call("echo", "hello"); got != "hello" {
		t.Errorf("the rotated token got %q", got)
	}
	run(t, env, 0, "connected", "devices")
	run(t, env, 3, "NOT_FOUND: ", "revoke", "Büro PC", "no-such-app")
	run(t, env, 0, "Revoked device", "revoke", "Büro PC")
	run(t, env, 3, `{"error":{"code":"NOT_FOUND"`, "revoke", "Büro PC", "--json")
	run(t, env, 0, "twadmin_", "rotate", "--admin")
	run(t, env, 1, "does not accept this admin token", "devices")

	must(t, only.Process.Signal(syscall.SIGTERM))
	must(t, only.Wait())
	run(t, env, 3, "RELAY_UNREACHABLE: ", "devices")
}

func TestMistakesHaveTheirExitCodes(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	running := serve(t, nil, "--data", data)
	run(t, nil, 4, "Another relay is using", "serve", "--listen", anyPort, "--data", data)
	run(t, nil, 4, "RELAY_IN_USE: ", "serve", "--listen", running.Listen)
	run(t, nil, 2, "needs TLS", "serve", "--listen", "0.0.0.0:0")
	run(t, []string{"TABWARDEN_RELAY_DRAIN=soon"}, 2, "TABWARDEN_RELAY_DRAIN", "serve", "--listen", anyPort)
	run(t, nil, 2, envAdminToken, "devices", "--url", running.URL)
	run(t, nil, 2, `{"error":{"code":"INVALID_ARGUMENT"`, "devices", "--no-such-flag", "--json")
	run(t, nil, 2, "what to rotate", "rotate")
	run(t, nil, 2, "unknown command", "nonsense")
}

func TestADesktopRefusesACertificateThatItDoesNotTrust(t *testing.T) {
	t.Parallel()
	other, err := relaytest.WriteCertificate(t.TempDir())
	must(t, err)
	untrusted := serve(t, nil, "--tls-cert", other.CertFile, "--tls-key", other.KeyFile)
	desktop := relaytest.NewDesktop(t, home.Home(t.TempDir()))
	if _, err := desktop.Pair(t.Context(), control.Pairing{URL: untrusted.URL, Code: "AAAA"}); err == nil || !strings.Contains(err.Error(), "x509") {
		t.Errorf("pairing returned %v", err)
	}
}
