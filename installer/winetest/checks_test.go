//go:build wine

package winetest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/native"
)

func requireInstalled(t *testing.T, release string) {
	t.Helper()
	requireNoReboot(t)
	for _, program := range []string{consoleExe, trayExe} {
		if contents(t, program) != contents(t, filepath.Join(release, filepath.Base(program))) {
			t.Errorf("%s is not the one from %s", program, release)
		}
	}
	if files, _ := os.ReadDir(installDir); len(files) != 3 || !exists(shortcut) {
		t.Errorf("the shortcut is missing, or the folder holds more than the programs and the licence: %v", files)
	}
	if path := userPath(t); strings.Count(path, `\Programs\Tabwarden`) != 1 {
		t.Errorf("PATH is %s", path)
	}
	software := registry(t, `HKCU\Software`)
	for _, browser := range []string{`Google\Chrome`, `Chromium`, `Microsoft\Edge`, `BraveSoftware\Brave-Browser`, `AdsPower\SunBrowser`} {
		if !strings.Contains(software, browser+`\NativeMessagingHosts\`+native.HostName+"]\n@=\""+toWindows(hostManifest)+`"`) {
			t.Errorf("the host is not registered with %s", browser)
		}
	}
	if host := registeredHost(t); host != toWindows(consoleExe) {
		t.Errorf("the host is %s", host)
	}
	var manifest struct{ Version string }
	must(t, json.Unmarshal([]byte(contents(t, filepath.Join(extensionDir(t), "manifest.json"))), &manifest))
	if !strings.Contains(msi(t, release), "-"+manifest.Version+"-") {
		t.Errorf("the unpacked extension has version %s", manifest.Version)
	}
}

func requireNoReboot(t *testing.T) {
	t.Helper()
	if strings.Contains(registry(t, `HKLM\System\CurrentControlSet\Control\Session Manager`), "PendingFileRenameOperations") {
		t.Error("a file waits for a reboot")
	}
	if exists(userHome.Path("logs", "setup.log")) {
		t.Error("a setup step failed")
	}
}

func userPath(t *testing.T) string {
	path, _ := tryWine(t, "reg", "query", `HKCU\Environment`, "/v", "PATH")
	return path
}

func awaitState(t *testing.T, what string, holds func(control.State) bool) (state control.State) {
	t.Helper()
	browsertest.Eventually(t, what, func() bool {
		broker, err := client.Connect(t.Context(), userHome)
		if err != nil {
			return false
		}
		defer broker.Close()
		state, err = client.Do(t.Context(), broker, control.Status, control.None{})
		return err == nil && holds(state)
	})
	return state
}

func connected(state control.State) (count int) {
	for _, profile := range state.Profiles {
		if profile.State == model.Running {
			count++
		}
	}
	return count
}
