package window

import (
	"slices"
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles/adspower/adspowertest"
	"tabwarden/broker/relay"
	"tabwarden/broker/relay/relaytest"
)

func TestALiveWorkspaceIsShownTakenBackAndEnded(t *testing.T) {
	chromium, err := browsertest.Launch(browsertest.Options{Driver: browsertest.Extension})
	must(t, err)
	defer chromium.Close()
	d := newLiveDesk(t, Workspaces)
	do(d, control.AttachProfile, control.Attachment{Name: "work", URL: chromium.URL})
	do(d, control.AddClient, control.Name{Name: "codex"})
	do(d, control.SetGrant, control.Grant{Client: "codex", Profile: "work"})
	site := apptest.Page(t, "<title>Orders</title>")
	start := func(task string) string {
		opened := d.agentCalls("codex", "browser_open", model.OpenArgs{URL: site + task, Profile: "work", Task: task})()
		must(t, opened.err)
		d.see(task, "Orders")
		return opened.reply.Tab.Ref
	}
	tabOf := func(task string) (found browser.TabInfo) {
		inventory, err := chromium.Browser.Inventory(t.Context())
		must(t, err)
		if i := slices.IndexFunc(inventory.Tabs, func(tab browser.TabInfo) bool { return tab.URL == site+task }); i >= 0 {
			found = inventory.Tabs[i]
		}
		return found
	}

	tab := start("first")
	if tabOf("first").Active {
		t.Error("the agent's tab opened in front")
	}
	d.press("Show")
	d.until("the tab to come to the front", func() bool { return tabOf("first").Active })
	d.pick("Take back the tabs")
	d.see("No agent is working")
	if err := d.agentCalls("codex", "browser_read", model.ReadArgs{Tab: tab})().err; !model.HasCode(err, model.TabClosed) {
		t.Errorf("reading a tab that was taken back ended with %v", err)
	}

	start("second")
	d.pick("End…")
	d.press("End workspace")
	d.see("No agent is working")
	d.until("the tab to close", func() bool { return tabOf("second").ID == "" })
	if tabOf("first").ID == "" {
		t.Error("the tab that was taken back has closed")
	}
}

func TestAdsPowerIsConnectedWithItsKeyAndDisconnected(t *testing.T) {
	adsPower := adspowertest.New("right", adspowertest.Profile{Name: "Shop 7", Group: "Shops"})
	defer adsPower.Close()
	d := newLiveDesk(t, Settings)
	d.press("Connections", "Connect AdsPower")
	d.fill("wrong", adsPower.URL)
	d.press("Connect")
	d.see("has not been given the right one")
	if d.state().Config.AdsPowerURL != "" {
		t.Error("a refused key was kept")
	}
	d.fill(" right ")
	d.press("Connect")
	d.see("Connected")
	d.press("Profiles")
	d.see("Shop 7", "Shops")
	d.press("Settings", "Connections", "Disconnect")
	d.until("the offer to connect", func() bool { return d.button("Connect AdsPower") != nil && d.button("Disconnect") == nil })
}

func TestPairingShowsAWorkingTokenOnceAndUnpairingEndsIt(t *testing.T) {
	const adminToken = "an-admin-token-for-tests-only"
	server, err := relay.Start(t.Context(), relay.Config{Listen: "127.0.0.1:0", AdminToken: adminToken, DataDir: t.TempDir()})
	must(t, err)
	defer server.Shutdown(t.Context())
	admin := relay.Admin{Origin: server.Info().URL, Token: adminToken}
	invitation, err := admin.Invite(t.Context(), "")
	must(t, err)

	d := newLiveDesk(t, Settings)
	d.press("Connections", "Pair with a relay")
	d.fill(admin.Origin, "AAAA-AAAA-AAAA")
	d.press("Pair")
	d.see("The pairing code is wrong")
	d.fill(admin.Origin, strings.ToLower(invitation.Code))
	d.press("Pair")
	d.see("shown only now")
	shown := strings.Fields(d.text())
	agent := relaytest.Agent{URL: d.state().Remote.URL, Token: shown[slices.Index(shown, "Token")+1]}
	do(d, control.CreateProfile, control.NewProfile{Name: "shop"})
	listProfiles := func() string { return agent.Send(agent.Request("browser_profiles", apptest.Args{"action": "list"})) }
	if reply := listProfiles(); !strings.Contains(reply, "shop") {
		t.Errorf("with the token that was shown, an agent hears %s", reply)
	}

	d.press("Close")
	d.see("Connected", agent.URL)
	d.press("Unpair…", "Unpair")
	d.until("the offer to pair", func() bool { return d.button("Pair with a relay") != nil })
	if reply := listProfiles(); !strings.Contains(reply, "UNAUTHORIZED") {
		t.Errorf("after unpairing, an agent hears %s", reply)
	}
}
