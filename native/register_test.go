package native

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/extension"
)

func newHome(t *testing.T) home.Home { return home.Home(filepath.Join(t.TempDir(), "张 三 & co")) }

// expect checks that every browser's registration is as the code says; the empty one means sound.
func expect(t *testing.T, h home.Home, code model.Code) {
	t.Helper()
	checks := Check(h)
	if len(checks) != 5 {
		t.Fatalf("checked %+v", checks)
	}
	for _, check := range checks {
		if check.Code != code || check.OK != (code == "") || check.OK != (check.Fix == "") {
			t.Errorf("want %q, got %+v", code, check)
		}
	}
}

func TestOnlyTheDefaultHomeTakesOverARegistration(t *testing.T) {
	isolate(t)
	standard, err := home.Default()
	must(t, err)
	first, second := newHome(t), newHome(t)

	must(t, Register(first))
	must(t, Register(second))
	expect(t, first, "")
	expect(t, second, model.HostOtherHome)

	must(t, os.RemoveAll(string(first)))
	must(t, Register(second))
	expect(t, second, "")

	must(t, Register(standard))
	must(t, Register(second))
	must(t, Unregister(second))
	expect(t, standard, "")

	must(t, Unregister(standard))
	expect(t, standard, model.HostNotRegistered)
}

func TestEachBrokenHopIsNamedAndMended(t *testing.T) {
	for _, c := range []struct {
		old, with string
		code      model.Code
	}{
		{"{", "", model.HostManifestInvalid},
		{HostName, "app.other", model.HostManifestInvalid},
		{`"path": "`, `"path": "gone`, model.HostMissing},
		{extension.ID, strings.Repeat("a", 32), model.HostWrongExtension},
	} {
		isolate(t)
		h := newHome(t)
		must(t, Register(h))
		for _, s := range slots() {
			path, err := s.manifestPath()
			must(t, err)
			text, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, []byte(strings.Replace(string(text), c.old, c.with, 1)), 0o600))
		}
		expect(t, h, c.code)
		must(t, Register(h))
		expect(t, h, "")
		must(t, Unregister(h))
	}
}

func TestAHostFindsTheHomeThatRegisteredIt(t *testing.T) {
	isolate(t)
	h := newHome(t)
	must(t, Register(h))
	path, err := slots()[0].manifestPath()
	must(t, err)
	m, err := readManifest(path)
	must(t, err)
	defer func(program string) { os.Args[0] = program }(os.Args[0])
	os.Args[0] = m.Path

	other := newHome(t)
	for variable, want := range map[home.Home]home.Home{"": h, other: other} {
		t.Setenv(home.EnvHome, string(variable))
		if got, err := hostHome(); got != want {
			t.Errorf("with %s=%s the home is %s, %v", home.EnvHome, variable, got, err)
		}
	}
}
