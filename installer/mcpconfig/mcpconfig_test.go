package mcpconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newUser points every variable that locates a client into an empty folder, and returns a server installed there.
func newUser(t *testing.T) (folder string, s Server) {
	folder = filepath.Join(t.TempDir(), "张 三 & O'Neil")
	for name, value := range map[string]string{
		"HOME": folder, "USERPROFILE": folder, "APPDATA": filepath.Join(folder, "Roaming"), "LOCALAPPDATA": filepath.Join(folder, "Local"),
		"XDG_CONFIG_HOME": "", "XDG_DATA_HOME": "", "CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "GEMINI_CLI_HOME": "", "HERMES_HOME": "",
	} {
		t.Setenv(name, value)
	}
	s = Server{Executable: filepath.Join(folder, "bin", "tabwarden"), Home: home.Home(filepath.Join(folder, "data"))}
	write(t, s.Executable, "")
	return folder, s
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func install(t *testing.T, c Client, s Server) []Change {
	t.Helper()
	changes, err := c.Install(s)
	must(t, err)
	return changes
}

func entryIn(c Client, file string) map[string]any {
	return lookup(c.read(file), c.serversKey, entryName)
}

func TestEveryClientIsConnectedFromNothing(t *testing.T) {
	_, s := newUser(t)
	for _, c := range Clients() {
		if c.Found || c.Connected(s.Home) {
			t.Errorf("%s was found in an empty folder", c.ID)
		}
		install(t, c, s)
		entry := entryIn(c, c.Files[0])
		want := []any{s.Executable, []any{"mcp", "--client", c.ID}, map[string]any{home.EnvHome: string(s.Home)}}
		if diff := cmp.Diff(want, []any{entry["command"], entry["args"], entry["env"]}); diff != "" {
			t.Errorf("%s: %s", c.ID, diff)
		}
		if !Named(strings.ToUpper(c.Title)).Found || !c.Connected(s.Home) || c.Connected(s.Home+"2") {
			t.Errorf("%s is not connected to just its own home", c.ID)
		}
		if printed, err := c.Print(s); err != nil || printed != contents(t, c.Files[0]) {
			t.Errorf("%s prints %q, %v", c.ID, printed, err)
		}
		if again := install(t, c, s); len(again) > 0 {
			t.Errorf("%s: installing twice changed %v", c.ID, again)
		}
	}
}

func TestOtherProgramsGetTheUsualJSON(t *testing.T) {
	newUser(t)
	standard, err := home.Default()
	must(t, err)
	for want, s := range map[string]Server{
		`"command": "/bin/tabwarden",|"args": ["mcp", "--client", "zed"]`:     {Executable: "/bin/tabwarden", Home: standard},
		`"url": "http://x/mcp",|"headers": {|  "Authorization": "Bearer T"|}`: HTTP("http://x/mcp", "T"),
	} {
		want = "{\n  \"mcpServers\": {\n    \"tabwarden\": {\n      " + strings.ReplaceAll(want, "|", "\n      ") + "\n    }\n  }\n}\n"
		got, err := Named("zed").Print(s)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
	if _, err := Named("zed").Install(Server{}); !model.HasCode(err, model.NotFound) {
		t.Errorf("installing into an unknown program gave %v", err)
	}
	if _, err := Named(claudeDesktop).Install(HTTP("http://x/mcp", "T")); !model.HasCode(err, model.Unsupported) {
		t.Errorf("HTTP for Claude Desktop gave %v", err)
	}
}

// peoplesFiles are, by client, files that Install then Remove must give back byte for byte.
var peoplesFiles = map[string][]string{
	"cursor": {
		"{}\n",
		`{"mcpServers":{}}`,
		`{"z":12345678901234567890,"mcpServers":{"other":{"command":"x"}},"a":"\u00e9"}`,
		"// mine\n{\n\t\"mcpServers\": {\n\t\t// first\n\t\t\"other\": {\"command\": \"x\"} // keep\n\t\t/* last */\n\t}\n}\n",
		"{\n    \"mcpServers\": {\n        \"other\": {\"command\": \"x\",},\n    },\n}\n",
		"{\n  \"mcpServers\": {\n    // none yet\n  }\n}\n",
		"{\n  \"projects\": {\"/a\": {\"mcpServers\": {}}}\n}\n",
	},
	codex: {
		"# mine\nmodel = \"x\" # why\n",
		"[mcp_servers.other]\ncommand = \"x\"\n\n# trusted\n[projects.'C:\\a']\ntrust_level = \"trusted\"\n",
		"[mcp_servers]\nother = { command = \"x\" }\n",
		"mcp_servers = { other = { command = \"x\" } }\n",
		"mcp_servers.other.command = \"x\"\n",
	},
	"hermes": {
		"# mine\n",
		"a: 1\u0085b: 2\u0085c: 3\n",
		"model:   x   # why\n\ntools:\n- a\n- b\n\n# the end\n",
		"---\nmcp_servers:\n    # first\n    other:\n        command: \"x\"\n        args:\n        - y\n\n# next\nprompt: |\n  mcp_servers:\n\n  # text\nz: 1\n",
		"mcp_servers: {} # none yet\n\nz: 1\n",
		"mcp_servers: {other: {command: x}}\nz: 1\n",
		"base: &base\n  command: x\nmcp_servers:\n  other:\n    <<: *base\n",
	},
}

func TestRemoveGivesBackThePersonsFile(t *testing.T) {
	_, s := newUser(t)
	for id, files := range peoplesFiles {
		c := Named(id)
		for _, clean := range files {
			for _, original := range []string{
				clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSuffix(clean, "\n"),
			} {
				write(t, c.Files[0], original)
				changes := install(t, c, s)
				edited := contents(t, c.Files[0])
				if !c.Connected(s.Home) || contents(t, changes[0].Backup) != original {
					t.Errorf("%q is not connected with a backup:\n%s", original, edited)
				}
				if strings.Contains(original, "\r\n") && strings.Count(edited, "\r\n") != strings.Count(edited, "\n") {
					t.Errorf("line endings are mixed in %q", edited)
				}
				_, err := c.Remove()
				if diff := cmp.Diff(original, contents(t, c.Files[0])); err != nil || diff != "" {
					t.Errorf("%v\n%s\nafter installing, it was:\n%s", err, diff, edited)
				}
			}
		}
	}
}

func TestFilesThatHoldNoServersYet(t *testing.T) {
	_, s := newUser(t)
	for id, files := range map[string][]string{
		"vscode": {"", " \n", "// mine", "{} // mine", `{"servers": null}`},
		codex:    {"", "a = 1 # mine"},
		"hermes": {"", "---\n", "a: 1 # mine", "mcp_servers: # mine\n", "mcp_servers: null # mine\n", "mcp_servers:\n  # mine\nz: 1\n", "# mine\n{}\n"},
	} {
		c := Named(id)
		for _, original := range files {
			write(t, c.Files[0], original)
			_, err := c.Install(s)
			edited := contents(t, c.Files[0])
			if err != nil || !c.Connected(s.Home) || strings.Count(edited, "mine") != strings.Count(original, "mine") {
				t.Errorf("%q became %q, %v", original, edited, err)
			}
		}
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	_, s := newUser(t)
	for _, test := range []struct{ id, text, cause string }{
		{"cursor", "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{"cursor", "[]", "JSON object"},
		{"cursor", `{"mcpServers": []}`, "mcpServers does not hold"},
		{"cursor", "{\"a\": \"caf\xe9\"}", "UTF-8"},
		{codex, "a = 1\nb = \n", "line 2"},
		{codex, "[[mcp_servers]]\n", "mcp_servers does not hold"},
		{"hermes", "a: 1\n\tb: 2\n", "line 2"},
		{"hermes", "mcp_servers: &all\n  other: {}\nspare: *all\n", "changing something else"},
	} {
		c := Named(test.id)
		write(t, c.Files[0], test.text)
		changes, err := c.Install(s)
		if err == nil || !strings.Contains(err.Error(), test.cause) || !strings.Contains(err.Error(), c.Files[0]) {
			t.Errorf("%q: got %v, want the file's name and %q", test.text, err, test.cause)
		}
		if len(changes) > 0 || contents(t, c.Files[0]) != test.text {
			t.Errorf("%q was changed", test.text)
		}
	}
}

func TestConnectingAgainMendsTheEntryAndKeepsThePersonsChoices(t *testing.T) {
	_, s := newUser(t)
	for id, text := range map[string]string{
		"cursor": `{"mcpServers": {"tabwarden": {"command": "/gone", "args": ["mcp", "--tools", "broker"], "disabled": true, "env": {"A": "b"}}}}`,
		codex:    "[mcp_servers.tabwarden]\ncommand = '/gone'\nargs = ['mcp', '--tools', 'broker']\nenabled = false\nenv = { A = 'b' }\n",
		"hermes": "mcp_servers:\n  tabwarden:\n    command: /gone\n    args:\n    - mcp\n    - --tools\n    - broker\n    enabled: false\n    env:\n      A: b\n",
	} {
		c := Named(id)
		write(t, c.Files[0], text)
		if c.Connected(s.Home) {
			t.Errorf("%s: a dead entry counts as connected", id)
		}
		install(t, c, s)
		entry := entryIn(c, c.Files[0])
		if !c.Connected(s.Home) || !cmp.Equal(entry["args"], []any{"mcp", "--tools", "broker"}) || lookup(entry, "env")["A"] != "b" {
			t.Errorf("%s: got %v", id, entry)
		}
		install(t, c, HTTP("http://x/mcp", "T"))
		want := map[string]any{"url": "http://x/mcp", c.headersKey: map[string]any{"Authorization": "Bearer T"}}
		if diff := cmp.Diff(want, entryIn(c, c.Files[0])); diff != "" {
			t.Errorf("%s over HTTP: %s", id, diff)
		}
		install(t, c, s)
		if strings.Contains(contents(t, c.Files[0]), "Bearer") || !c.Connected(s.Home) {
			t.Errorf("%s: back on stdio, the file is %s", id, contents(t, c.Files[0]))
		}
	}
}

func TestClaudeDesktopsMSIXPackageGetsTheEntryAndKeepsOtherServers(t *testing.T) {
	folder, s := newUser(t)
	classic := Named(claudeDesktop).Files[0]
	msix := filepath.Join(folder, "Local", "Packages", "Claude_pzs8sxrjxfjjc")
	packaged := filepath.Join(msix, "LocalCache", "Roaming", "Claude", claudeDesktopFile)
	must(t, os.MkdirAll(msix, 0o700))
	if files := Named(claudeDesktop).Files; !cmp.Equal(files, []string{packaged}) {
		t.Errorf("with only the package, the files are %v", files)
	}
	write(t, classic, `{"mcpServers": {"other": {"command": "x"}}}`)
	c := Named(claudeDesktop)
	install(t, c, s)
	for _, file := range []string{classic, packaged} {
		if entryIn(c, file) == nil || lookup(c.read(file), "mcpServers", "other") == nil {
			t.Errorf("%s holds %s", file, contents(t, file))
		}
	}
}

func TestEveryHermesProfileIsConnectedEvenIfOneIsBroken(t *testing.T) {
	folder, s := newUser(t)
	t.Setenv("HERMES_HOME", folder)
	write(t, filepath.Join(folder, "profiles", "broken", "config.yaml"), "a: [")
	write(t, filepath.Join(folder, "profiles", "work", "config.yaml"), "a: 1\n")
	write(t, filepath.Join(folder, "profiles", "notes.txt"), "")
	c := Named("hermes")
	changes, err := c.Install(s)
	if len(changes) != 2 || err == nil || !strings.Contains(err.Error(), "broken") || c.Connected(s.Home) {
		t.Errorf("got %v, %v", changes, err)
	}
}

func TestUninstallLeavesTheEntriesOfAnotherCopy(t *testing.T) {
	folder, s := newUser(t)
	portable := Server{Executable: filepath.Join(folder, "portable", "tabwarden"), Home: s.Home}
	write(t, portable.Executable, "")
	install(t, Named(codex), s)
	install(t, Named("cursor"), portable)
	for _, c := range Clients() {
		_, err := c.RemoveFor(s.Executable)
		must(t, err)
	}
	if Named(codex).Connected(s.Home) || !Named("cursor").Connected(s.Home) || Named("hermes").Found {
		t.Error("uninstalling did not remove just its own entry")
	}
}
