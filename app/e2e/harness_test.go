package e2e

import (
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/extension"
	"tabwarden/native"
)

// personalBrowser starts a Chromium as the person would, loads the extension into it, and returns
// the name of its profile.
func personalBrowser(t *testing.T, app *apptest.App) (string, *browsertest.Chromium) {
	t.Helper()
	known := len(app.State(t).Profiles)
	chromium, err := browsertest.Launch(browsertest.Options{Driver: browsertest.None})
	must(t, err)
	t.Cleanup(chromium.Close)
	must(t, native.RegisterIn(app.Home, chromium.DataDir))
	folder, err := extension.Install(app.Home)
	must(t, err)
	must(t, chromium.LoadExtension(folder))
	state := app.Await(t, "the person's browser connects", func(s control.State) bool {
		return len(s.Profiles) > known && s.Profiles[known].State == model.Running
	})
	return state.Profiles[known].Name, chromium
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNotIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q shows in:\n%s", part, text)
		}
	}
}

func click(name string) model.Step { return model.Step{Do: "click", Name: name} }

func fill(name, text string) model.Step { return model.Step{Do: "fill", Name: name, Text: &text} }
