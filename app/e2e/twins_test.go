package e2e

import (
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles/adspower/adspowertest"
	"tabwarden/extension"
	"tabwarden/native"
)

// awaitExtension waits until an agent's tab is driven through the extension, which alone can pin one,
// and checks that its browser is still one profile.
func awaitExtension(t *testing.T, app *apptest.App, agent *apptest.Agent, tab string, kind model.ProfileKind) {
	t.Helper()
	browsertest.Eventually(t, "the extension has taken over", func() bool {
		_, err := agent.Try("browser_arrange", apptest.Args{"action": "pin", "tabs": []string{tab}})
		return err == nil
	})
	if profiles := app.State(t).Profiles; len(profiles) != 1 || profiles[0].Kind != kind {
		t.Fatalf("the profiles are %+v, want one of kind %s", profiles, kind)
	}
}

func TestAnAdsPowerProfileWithTheExtensionIsOneProfile(t *testing.T) {
	t.Parallel()
	adsPower := adspowertest.New("", adspowertest.Profile{ID: "shop", Name: "Shop"})
	t.Cleanup(adsPower.Close)
	app := apptest.New(t, apptest.Options{})
	apptest.Do(t, app, control.SetAdsPower, control.AdsPowerLogin{URL: adsPower.URL})
	apptest.Do(t, app, control.SetGrant, control.Grant{Client: "agent", Profile: "shop"})
	agent := app.Agent(t, "agent")
	page := agent.Open(apptest.Page(t, `<button onclick="out.append('hit')">Go</button><p id=out>`))
	press := model.Step{Do: "click", Ref: agent.Ref(page, "button", "Go")}

	chromium := adsPower.Browser("shop")
	must(t, native.RegisterIn(app.Home, chromium.DataDir))
	folder, err := extension.Install(app.Home)
	must(t, err)
	must(t, chromium.LoadExtension(folder))
	awaitExtension(t, app, agent, page.Tab.Ref, model.AdsPower)
	wantIn(t, agent.Act(page.Tab.Ref, press).Body, "hit")

	app.KillBroker(t)
	agent.AwaitBroker()
	wantIn(t, agent.Act(page.Tab.Ref, press).Body, "hithit")
	awaitExtension(t, app, agent, page.Tab.Ref, model.AdsPower)
}

func TestAttachingAConnectedBrowserKeepsWhatThePersonSaidOfIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	personal, chromium := personalBrowser(t, app)
	apptest.Do(t, app, control.SetGrant, control.Grant{Client: "agent", Profile: personal})
	app.Run(t, "rules", "block", "bank.test", "--profile", personal)
	agent := app.Agent(t, "agent")
	tab := agent.Open("about:blank").Tab.Ref
	wantIn(t, app.Try(t, "profiles", "attach", "rig", chromium.URL).Stderr, "connected already as "+personal)
	agent.Call("browser_tabs", model.TabsArgs{Action: "close", Tabs: []string{tab}})

	app.Run(t, "kill", personal)
	app.Run(t, "profiles", "attach", "rig", chromium.URL)
	agent.Fails(model.EndpointKilled, "browser_open", model.OpenArgs{URL: "about:blank"})
	app.Run(t, "resume", "rig")
	agent.Fails(model.SiteBlocked, "browser_open", model.OpenArgs{URL: "http://bank.test/"})
	awaitExtension(t, app, agent, agent.Open("about:blank").Tab.Ref, model.Attached)
}
