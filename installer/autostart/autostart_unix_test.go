//go:build !windows

package autostart

import (
	"os"
	"strings"
	"testing"
)

func TestStartAtLogin(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if Enabled() {
		t.Error("it is on from the start")
	}
	if err := enable([]string{`/张 三/100% "$x"/tabwarden-tray`, "--background"}); err != nil || !Enabled() {
		t.Fatalf("it is off after enabling: %v", err)
	}
	path, _ := settingsPath(desktopEntry)
	entry, _ := os.ReadFile(path)
	if want := `Exec="/张 三/100%% \\"\\$x\\"/tabwarden-tray" "--background"` + "\n"; !strings.Contains(string(entry), want) {
		t.Errorf("%s lacks %s", entry, want)
	}
	if err := os.WriteFile(path, append(entry, "Hidden=true\n"...), 0o600); err != nil || Enabled() {
		t.Errorf("the desktop's own switch is ignored: %v", err)
	}
	if err := Set("", false); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the entry is still there")
	}
}

func TestServiceUnit(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	path, err := InstallService("/srv/100% mine")
	unit, _ := os.ReadFile(path)
	self, _ := os.Executable()
	if want := `ExecStart="` + self + "\" serve\nEnvironment=\"TABWARDEN_HOME=/srv/100%% mine\"\n"; err != nil || !strings.Contains(string(unit), want) {
		t.Errorf("%s lacks %s: %v", unit, want, err)
	}
	if err := RemoveService(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("the unit is still there")
	}
}
