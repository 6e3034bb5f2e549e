//go:build !windows

package mcpconfig

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwarden/broker/home"
)

func TestLinksAndPermissionsAreKept(t *testing.T) {
	folder, s := newUser(t)
	c, target := Named("claude-code"), filepath.Join(folder, "dotfiles", "claude.json")
	write(t, target, "{}")
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink(target, c.Files[0]))
	install(t, c, s)
	info, err := os.Stat(target)
	must(t, err)
	if link, _ := os.Readlink(c.Files[0]); link != target || info.Mode().Perm() != 0o640 || entryIn(c, target) == nil {
		t.Errorf("the link leads to %q, with mode %v, holding %s", link, info.Mode(), contents(t, target))
	}
	must(t, os.Chmod(target, 0o444))
	if _, err := c.Remove(); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file gave %v", err)
	}
	must(t, os.Remove(target))
	if _, err := c.Install(s); err == nil || !strings.Contains(err.Error(), target) {
		t.Errorf("a link to nothing gave %v", err)
	}
}

func TestTheCodexCLIAcceptsOurEntry(t *testing.T) {
	_, s := newUser(t)
	c := Named(codex)
	type transport struct {
		Type, Command, URL string
		Args               []string
		Env                map[string]string
		Headers            map[string]string `json:"http_headers"`
	}
	check := func(want transport) {
		t.Helper()
		cmd := exec.Command("node", "testdata/node_modules/@openai/codex/bin/codex.js", "mcp", "get", entryName, "--json")
		cmd.Env = append(os.Environ(), "CODEX_HOME="+filepath.Dir(c.Files[0]))
		var complaints strings.Builder
		cmd.Stderr = &complaints
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%v: %s\nfor:\n%s", err, &complaints, contents(t, c.Files[0]))
		}
		var got struct{ Transport transport }
		must(t, json.Unmarshal(output, &got))
		if diff := cmp.Diff(want, got.Transport); diff != "" {
			t.Error(diff)
		}
	}
	for _, original := range peoplesFiles[codex] {
		write(t, c.Files[0], strings.ReplaceAll(original, "\n", "\r\n"))
		install(t, c, s)
		check(transport{Type: "stdio", Command: s.Executable, Args: []string{"mcp", "--client", codex}, Env: map[string]string{home.EnvHome: string(s.Home)}})
	}
	install(t, c, HTTP("http://127.0.0.1:1/mcp", "T"))
	check(transport{Type: "streamable_http", URL: "http://127.0.0.1:1/mcp", Headers: map[string]string{"Authorization": "Bearer T"}})
}
