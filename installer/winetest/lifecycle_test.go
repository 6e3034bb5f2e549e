//go:build wine

package winetest

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/extension"
)

const (
	agentName    = "claude-desktop"
	managedName  = "shop"
	otherServers = "{\r\n  \"mcpServers\": {\r\n    \"other\": {\"command\": \"other.exe\"}\r\n  }\r\n}\r\n"
	runKey       = `HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
)

var (
	shortcut   = filepath.Join(userDir, "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Tabwarden.lnk")
	claudeFile = filepath.Join(userDir, "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json")
)

// machine is what runs on it from one step to the next.
type machine struct {
	whole        *testing.T
	agent        *agent
	personal     *browsertest.Chromium
	personalName string
	managed      *managedBrowser
}

// TestFromInstallToUninstall follows one person, whose name has spaces, an ampersand and Chinese characters.
func TestFromInstallToUninstall(t *testing.T) {
	m := &machine{whole: t}
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"install", m.install},
		{"the host writes only frames and ends with its input", m.startHostAsBrowsersDo},
		{"connect a browser and an agent", m.connect},
		{"the agent starts the tray and works", m.work},
		{"megabytes pass through the host", m.transfer},
		{"upgrade while all is running", m.upgrade},
		{"uninstall", m.uninstall},
		{"installing elsewhere opens the window on the same data", m.installElsewhere},
		{"a downgrade is refused", m.downgrade},
	} {
		if !t.Run(step.name, step.run) {
			t.Logf("running: %q", ourProcesses())
			logs, _ := filepath.Glob(userHome.Path("logs", "*"))
			for _, log := range logs {
				t.Logf("%s:\n%s", log, contents(t, log))
			}
			return
		}
	}
}

func (m *machine) install(t *testing.T) {
	wine(t, "msiexec", "/i", msi(t, *firstRelease), "/qn")
	requireInstalled(t, *firstRelease)
	if want := `"Tabwarden"=""` + toWindows(trayExe) + `" --background"`; !strings.Contains(registry(t, runKey), want) {
		t.Errorf("start at login lacks %s:\n%s", want, registry(t, runKey))
	}
	if running := ourProcesses(); len(running) > 0 {
		t.Errorf("a silent install started %v", running)
	}
}

func (m *machine) startHostAsBrowsersDo(t *testing.T) {
	for _, launcher := range [][]string{{registeredHost(t)}, {"cmd", "/d", "/c", "call", registeredHost(t)}, {trayExe}} {
		host := exec.CommandContext(browsertest.Context(t), "wine", append(launcher, extension.Origin, "--parent-window=0")...)
		input, _ := host.StdinPipe()
		output, _ := host.StdoutPipe()
		must(t, host.Start())
		var length uint32
		must(t, binary.Read(output, binary.LittleEndian, &length))
		input.Close()
		rest, _ := io.ReadAll(output)
		if err := host.Wait(); err != nil || len(rest) != int(length) || !json.Valid(rest) {
			t.Errorf("%q announced %d bytes, wrote %q and ended with %v", launcher, length, rest, err)
		}
	}
}

// connect makes the grant under serve, where the command line is the person and no pop-up asks.
func (m *machine) connect(t *testing.T) {
	serve := exec.Command("wine", consoleExe, "serve")
	m.managed = offerManagedBrowser(m.whole)
	must(t, serve.Start())
	m.personal = startPersonalBrowser(m.whole)
	m.personalName = awaitState(t, "the browser has connected", func(s control.State) bool { return connected(s) == 1 }).Profiles[0].Name
	broker, err := client.Connect(t.Context(), userHome)
	must(t, err)
	_, err = client.Do(t.Context(), broker, control.AddClient, control.Name{Name: agentName})
	must(t, err)
	_, err = client.Do(t.Context(), broker, control.SetGrant, control.Grant{Client: agentName, Profile: m.personalName, Scripts: true})
	must(t, err)
	wine(t, consoleExe, "quit")
	must(t, serve.Wait())

	write(t, claudeFile, otherServers)
	wine(t, consoleExe, "config", agentName, "--install")
	var file struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	must(t, json.Unmarshal([]byte(contents(t, claudeFile)), &file))
	entry := file.MCPServers["tabwarden"]
	if entry.Command != toWindows(consoleExe) {
		t.Fatalf("Claude Desktop's package reads %s", contents(t, claudeFile))
	}
	m.agent = startAgent(m.whole, entry.Command, entry.Args)
}

func (m *machine) work(t *testing.T) {
	m.agent.call(t, "browser_profiles", map[string]any{"action": "create", "name": managedName})
	m.agent.order(t, m.agent.open(t, managedName), "绿茶")
	awaitState(t, "the tray has both browsers", func(s control.State) bool { return s.Tray && connected(s) == 2 })
	m.agent.order(t, m.agent.open(t, m.personalName), "红茶")
	// Branded Chrome ignores both of these.
	for _, arg := range <-m.managed.args {
		if strings.HasPrefix(arg, "--load-extension") || strings.HasPrefix(arg, "--remote-debugging-port") {
			t.Errorf("the managed browser relies on %s", arg)
		}
	}
}

// transfer passes Chrome's limit of 1 MB for a frame from the host, and comes back.
func (m *machine) transfer(t *testing.T) {
	text := strings.Repeat("é\n", 5<<20/3)
	literal, _ := json.Marshal(text)
	m.agent.call(t, "browser_evaluate", map[string]any{"tab": m.agent.open(t, m.personalName), "script": string(literal), "save_as": "echo.json"})
	if got := contents(t, filepath.Join(userDir, "Documents", "Tabwarden", "echo.json")); got != text && strings.TrimSpace(got) != string(literal) {
		t.Errorf("%d bytes came back as %d", len(literal), len(got))
	}
}

func (m *machine) upgrade(t *testing.T) {
	wine(t, "reg", "delete", runKey, "/v", "Tabwarden", "/f")
	tabs := []string{m.agent.open(t, m.personalName), m.agent.open(t, managedName)}
	if running := ourProcesses(); len(running) < 5 {
		t.Fatalf("the tray, an adapter, a keeper and two hosts should be running: %q", running)
	}
	wine(t, "msiexec", "/i", msi(t, *laterRelease), "/qn")
	requireInstalled(t, *laterRelease)
	if len(m.managed.ended) > 0 || contents(t, claudeFile) == otherServers {
		t.Fatal("the upgrade closed the managed browser or disconnected the agent, as an uninstall does")
	}
	if strings.Contains(registry(t, runKey), "Tabwarden") {
		t.Error("the upgrade turned start at login back on")
	}
	browsertest.Eventually(t, "the browser runs the new extension", func() bool {
		return onExtensionsPage(t, m.personal, `chrome.management.get("`+extension.ID+`").then(e => e.version)`) == laterVersion
	})
	awaitState(t, "the new tray has both browsers", func(s control.State) bool { return s.Version == laterVersion && s.Tray && connected(s) == 2 })
	for _, tab := range tabs {
		m.agent.order(t, tab, "after the upgrade, in "+tab)
	}
}

func (m *machine) uninstall(t *testing.T) {
	wine(t, "reg", "add", runKey, "/v", "Tabwarden", "/d", toWindows(trayExe), "/f")
	wine(t, consoleExe, "config", "codex", "--install")
	skill := only(t, userDir, ".codex", "skills", "*", "SKILL.md")
	wine(t, "msiexec", "/x", msi(t, *laterRelease), "/qn")
	requireNoReboot(t)
	if exists(installDir) || exists(shortcut) || exists(skill) {
		t.Error("the program's folder, its shortcut or the skill file is left")
	}
	if left := regexp.MustCompile(`(?i).*tabwarden.*`).FindAllString(registry(t, "HKCU")+userPath(t), -1); left != nil {
		t.Errorf("the registry still has %q", left)
	}
	if got := contents(t, claudeFile); got != otherServers {
		t.Errorf("Claude Desktop's file is %q", got)
	}
	browsertest.Eventually(t, "the managed browser has closed", func() bool { return len(m.managed.ended) > 0 })
	must(t, <-m.managed.ended)
	_ = m.agent.mcp.Close()
	browsertest.Eventually(t, "none of our programs runs", func() bool { return len(ourProcesses()) == 0 })
}

func (m *machine) installElsewhere(t *testing.T) {
	elsewhere := filepath.Join(driveC, "Tools")
	wine(t, "msiexec", "/i", msi(t, *firstRelease), "/passive", "INSTALLDIR="+toWindows(elsewhere))
	browsertest.Eventually(t, "the window is open", func() bool {
		return exec.Command("xdotool", "search", "--onlyvisible", "--name", "^Tabwarden$").Run() == nil
	})
	awaitState(t, "the profiles and the grant are back", func(s control.State) bool {
		return len(s.Profiles) == 2 && slices.ContainsFunc(s.Clients, func(c control.Client) bool { return c.Name == agentName && len(c.Grants) > 0 })
	})
	only(t, userHome.Path("profiles", "*", "*", "Default", "Preferences"))
	wine(t, "msiexec", "/i", msi(t, *laterRelease), "/qn")
	awaitState(t, "the new tray runs", func(s control.State) bool { return s.Version == laterVersion })
	if exists(installDir) || !exists(filepath.Join(elsewhere, "tabwarden.exe")) {
		t.Error("the upgrade left the folder that was chosen")
	}
	wine(t, "msiexec", "/x", msi(t, *laterRelease), "/qn")
	browsertest.Eventually(t, "the window has gone with the tray", func() bool { return len(ourProcesses()) == 0 })
}

// downgrade starts from a fresh install, because after an upgrade Wine forgets which products are related.
func (m *machine) downgrade(t *testing.T) {
	wine(t, "msiexec", "/i", msi(t, *laterRelease), "/qn")
	if _, exitCode := tryWine(t, "msiexec", "/i", msi(t, *firstRelease), "/qn"); exitCode == 0 {
		t.Error("the older MSI reports success")
	}
	requireInstalled(t, *laterRelease)
	wine(t, "msiexec", "/x", msi(t, *laterRelease), "/qn")
}
