package profiles

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/extension"
	"tabwarden/native"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newManaged returns the profiles of a fresh home, and stops them in the end.
func newManaged(t *testing.T, config home.Config) *Managed {
	for _, variable := range []string{EnvBrowser, EnvBrowserArgs, EnvHeadless} {
		t.Setenv(variable, "")
	}
	h := home.Home(filepath.Join(t.TempDir(), "张 三 & co"))
	must(t, h.Create())
	m := NewManaged(h, func() home.Config { return config })
	t.Cleanup(func() {
		must(t, m.StopAll(context.Background()))
		// On Windows the registration and, for such a name, the extension are outside the home.
		must(t, native.Unregister(h))
		unpacked, err := extension.Install(h)
		must(t, errors.Join(err, os.RemoveAll(filepath.Dir(unpacked))))
	})
	return m
}

func pretending(t *testing.T, manner string) home.Config {
	self, err := os.Executable()
	must(t, err)
	return home.Config{Browser: self, BrowserArgs: []string{pretendFlag + manner}}
}

func TestOneKeeperRunsUntilStoppedByAnyBroker(t *testing.T) {
	m, ctx := newManaged(t, pretending(t, "well")), browsertest.Context(t)
	var starts errgroup.Group
	for range 4 {
		starts.Go(func() error { return m.Start(ctx, "p", "token") })
	}
	must(t, starts.Wait())

	next := NewManaged(m.home, m.config)
	if !next.Running("p") || next.Running("other") {
		t.Fatal("the next broker does not see what runs")
	}
	if err := next.Remove("p"); !model.HasCode(err, model.ProfileInUse) {
		t.Errorf("removing a running profile gave %v", err)
	}
	must(t, next.StopAll(ctx))
	if m.Running("p") {
		t.Error("it runs after StopAll")
	}
	must(t, next.Remove("p"))
	if _, err := os.Stat(m.home.Path("profiles", "p")); !os.IsNotExist(err) {
		t.Errorf("after Remove: %v", err)
	}
}

func TestFailedStartsSayWhy(t *testing.T) {
	for name, c := range map[string]struct {
		config home.Config
		code   model.Code
		says   string
	}{
		"crash":        {pretending(t, "crash"), model.ProfileStartFailed, "libnss3 is missing"},
		"folder taken": {pretending(t, "hand-over"), model.ProfileInUse, "Close that one"},
		"too old":      {pretending(t, "old"), model.ProfileRuntimeUnsupported, "Update it"},
		"no such file": {home.Config{Browser: "no-such-browser"}, model.ProfileRuntimeInvalid, "no-such-browser"},
		"data folder":  {home.Config{Browser: os.Args[0], BrowserArgs: []string{"--user-data-dir=x"}}, model.ProfileRuntimeInvalid, "--user-data-dir"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newManaged(t, c.config)
			err := m.Start(browsertest.Context(t), "p", "token")
			if !model.HasCode(err, c.code) || !strings.Contains(err.Error(), c.says) || m.Running("p") {
				t.Errorf("err = %v, running = %v", err, m.Running("p"))
			}
		})
	}
}

func TestNoBrowserInstalled(t *testing.T) {
	for _, variable := range []string{EnvBrowser, "PATH", "LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
		t.Setenv(variable, "")
	}
	if _, err := FindBrowser(home.Config{}); !model.HasCode(err, model.ProfileRuntimeMissing) {
		t.Errorf("err = %v", err)
	}
}

func TestAnIDCannotLeaveTheProfilesFolder(t *testing.T) {
	m := newManaged(t, home.Config{})
	for _, id := range []string{"", ".", "..", "../extension", `a\b`, "/tmp"} {
		if err := m.Remove(id); !model.HasCode(err, model.ProfilePathInvalid) {
			t.Errorf("Remove(%q) = %v", id, err)
		}
	}
}

func TestThePersonsFlagsWin(t *testing.T) {
	t.Setenv(EnvBrowser, `"`+os.Args[0]+`"`)
	t.Setenv(EnvHeadless, "1")
	t.Setenv(EnvBrowserArgs, `--window-size=800,600 "--user-agent=A B" --disable-blink-features=Other`)
	launch, err := planLaunch(home.Config{Browser: "ignored", BrowserArgs: []string{"--lang=zh", "--window-size=1,1"}}, "data")
	must(t, err)
	for _, want := range []string{"--headless", "--lang=zh", "--user-agent=A B", "--disable-blink-features=AutomationControlled,Other"} {
		if !slices.Contains(launch.command, want) {
			t.Errorf("%q is not in %q", want, launch.command)
		}
	}
	if got := strings.Join(launch.command, " "); strings.Count(got, "--window-size") != 1 || !strings.Contains(got, "=800,600") {
		t.Errorf("command = %s", got)
	}

	t.Setenv(EnvBrowserArgs, `--lang="zh`)
	if _, err := planLaunch(home.Config{}, "data"); !model.HasCode(err, model.ProfileRuntimeInvalid) {
		t.Errorf("an open quote gave %v", err)
	}
}

func TestPreferencesGoBackToNormalWithWindows(t *testing.T) {
	profile := t.TempDir()
	path := filepath.Join(profile, "Preferences")
	must(t, os.WriteFile(path, []byte(`{"stamp":13400000000000000001}`), 0o600))
	for _, headless := range []bool{true, false} {
		must(t, setPreferences(profile, "inside", headless))
		saved, err := os.ReadFile(path)
		must(t, err)
		if strings.Contains(string(saved), "inside") != headless || strings.Contains(string(saved), leakCheck) != headless ||
			!strings.Contains(string(saved), "13400000000000000001") {
			t.Errorf("headless %v: %s", headless, saved)
		}
	}
}
