package window

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"tabwarden/app/apptest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/kit"
)

// withConsole puts the console executable beside the test's, as it is beside the tray's.
func withConsole(t *testing.T) {
	console, err := apptest.Binary()
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	link := filepath.Join(filepath.Dir(self), filepath.Base(console))
	must(t, os.Symlink(console, link))
	t.Cleanup(func() { os.Remove(link) })
}

func TestGetStartedTicksItselfAndConnectGrantsInTheSameGesture(t *testing.T) {
	withConsole(t)
	d := newLiveDesk(t, Landing)
	config := filepath.Join(d.user, ".codex", "config.toml")
	must(t, os.MkdirAll(filepath.Dir(config), 0o700))
	must(t, os.WriteFile(config, []byte("# mine\n"), 0o600))

	d.press("Copy")
	if _, err := os.Stat(filepath.Join(d.clipboard, "manifest.json")); err != nil {
		t.Errorf("the copied folder holds no extension: %v", err)
	}
	d.press("A separate profile", "New profile")
	d.fill(" work ")
	d.press("Create")
	d.see("Agents know it as the profile “work”.")

	d.press("Look again", "Connect", "work", "Connect")
	d.see("Now quit Codex and start it again")
	if written, _ := os.ReadFile(config); !strings.Contains(string(written), "# mine") || !strings.Contains(string(written), "mcp_servers.tabwarden") {
		t.Errorf("Codex's file is now:\n%s", written)
	}
	if grants := d.state().Clients[0].Grants; !slices.Equal(grants, []control.Grant{{Client: "codex", Profile: "work"}}) {
		t.Errorf("the grants are %+v", grants)
	}

	if d.show(d.state()); strings.Contains(d.text(), "Codex is connected.") {
		t.Error("the step ticked itself before Codex had started")
	}
	must(t, d.agentCalls("codex", "browser_profiles", map[string]any{"action": "list"})().err)
	d.see("Codex is connected.", "open example.com in the profile “work”")

	d.press("Agents", "Disconnect")
	d.see("Not connected")
	if written, _ := os.ReadFile(config); strings.Contains(string(written), "tabwarden") {
		t.Errorf("after the undo, Codex's file is:\n%s", written)
	}
}

func TestAProfileIsRenamedHeldAndRemovedOnlyAfterAsking(t *testing.T) {
	d := newLiveDesk(t, Profiles)
	d.see("No profiles yet")
	do(d, control.CreateProfile, control.NewProfile{Name: "shop"})
	d.pick("Rename…")
	d.fill("深圳店", "Shops")
	d.press("Save")
	d.see("Managed", "深圳店", "Shops")

	d.pick("Kill automation")
	d.see("Automation killed")
	d.press("Resume")
	d.see("Stopped")

	d.pick("Remove…")
	d.see("deletes the profile's logins")
	d.press("Cancel")
	if len(d.state().Profiles) != 1 {
		t.Fatal("Cancel removed the profile")
	}
	d.pick("Remove…")
	d.press("Delete for good")
	d.see("No profiles yet")
}

func TestARefusedFormSaysWhyAndKeepsWhatWasTyped(t *testing.T) {
	d := newLiveDesk(t, Profiles)
	do(d, control.CreateProfile, control.NewProfile{Name: "shop"})
	d.press("New profile")
	before := d.text()
	d.fill("shop", "Shops")
	d.press("Create")
	d.until("the reason", func() bool { return d.text() != before })
	if text := d.text(); !strings.Contains(text, "shop") || visible[*kit.Entry](d.front())[1].Text != "Shops" {
		t.Errorf("the dialog says:\n%s", text)
	}
	visible[*kit.Entry](d.front())[0].TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	d.see("The browsers that agents can work in.")
}

func TestOnlyTheProfilesInSightAreBuiltAndSearchFindsTheRest(t *testing.T) {
	d := newDesk(t)
	state := d.state()
	state.Profiles = manyProfiles(500)
	d.show(state)
	d.open(Profiles)
	if built := strings.Count(d.text(), "shop-"); built == 0 || built > 20 {
		t.Errorf("%d rows were built", built)
	}
	d.fill("group 19 SHOP-499")
	d.see("shop-499")
	d.fill("no such thing")
	d.see("No profile matches")
}

func TestTheKeyboardKeepsItsPlaceWhenAButtonIsRedrawn(t *testing.T) {
	d := newLiveDesk(t, Profiles)
	screen := d.ui.window.Canvas()
	for range len(d.ui.destinations()) + 10 {
		if screen.FocusNext(); screen.Focused() == d.button("Pause everything") {
			break
		}
	}
	for _, next := range []string{"Resume everything", "Pause everything"} {
		screen.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		d.until(next, func() bool { return d.button(next) != nil })
		if screen.Focused() != d.button(next) {
			t.Fatalf("the focus is not on %q", next)
		}
	}
}

func TestWorkspacesShowLeasesAndQueues(t *testing.T) {
	d := newDesk(t)
	d.show(busyState(d.state()))
	d.open(Workspaces)
	d.see("Collect this month's invoices", "Codex · Shop 7 · 2 tabs · 2 requests queued", "Codex · 4 minutes", "Shared by you · Not held")
	d.pick("End…")
	d.see("Tabs that you shared stay open.")
}

func TestAnAgentsAccessIsGivenTakenBackAndRevoked(t *testing.T) {
	d := newLiveDesk(t, Agents)
	do(d, control.CreateProfile, control.NewProfile{Name: "shop", Group: "Shops"})
	do(d, control.AddClient, control.Name{Name: "cursor"})
	d.press("Give access", "Allow")
	d.see("Tick at least one profile.")
	d.press("Every profile in “Shops”", "Also let it read cookies, storage, history and bookmarks", "Allow")
	d.see("Pages · Cookies and history")
	d.press("Take back")
	d.until("the grant to go", func() bool { return len(d.ui.state.Clients[0].Grants) == 0 })
	d.pick("Revoke…")
	d.press("Revoke")
	d.see("Revoked")
	d.press("Admit again")
	d.see("Give access")
}

func TestAnHTTPConfigHoldsTheAddressAndAToken(t *testing.T) {
	d := newLiveDesk(t, Agents)
	d.press("Copy MCP config", "Use an address and a secret token, for an agent that cannot start programs", "Copy")
	d.see("Copied")
	if !strings.Contains(d.clipboard, d.state().MCPURL) || !strings.Contains(d.clipboard, "Bearer ") {
		t.Errorf("the clipboard holds:\n%s", d.clipboard)
	}
}

func TestSettingsApplyAtOnce(t *testing.T) {
	d := newLiveDesk(t, Settings)
	d.press("Site rules", "Add a rule", "Ask first")
	d.fill("bank.example")
	d.press("Add")
	d.see("Where agents may go", "bank.example")
	if rules := d.state().Rules; !slices.Equal(rules, []control.Rule{{Site: "bank.example", Verdict: control.Ask}}) {
		t.Errorf("the rules are %+v", rules)
	}
	d.press("Remove")
	d.see("No rules yet")

	d.chosen = t.TempDir()
	d.press("Folders", "Add a folder")
	d.see(d.chosen)
	d.press("Health check")
	d.until("the report", func() bool { return d.button("Check again") != nil && d.button("Copy") != nil })

	d.press("General", "简体中文")
	d.see("更改立即生效。")
	if config, err := d.home.LoadConfig(); err != nil || config.Language != "zh" || config.Theme != "light" {
		t.Errorf("config.toml holds %+v (%v)", config, err)
	}
}

func TestActivityFollowsEventsAndFilters(t *testing.T) {
	d := newLiveDesk(t, Activity)
	for _, name := range []string{"first", "second"} {
		do(d, control.CreateProfile, control.NewProfile{Name: name})
	}
	do(d, control.Kill, control.Name{Name: "first"})
	d.see("killed automation")
	visible[*widget.Select](d.front())[1].SetSelected("second")
	d.until("the other profile's events to go", func() bool { return !strings.Contains(d.text(), "killed automation") })
	test.Tap(d.button("Yesterday"))
	d.see("Nothing matches")
}

func TestTheExportHoldsMoreThanTheScreenAndNoFormula(t *testing.T) {
	d := newDesk(t)
	const name = "=HYPERLINK(1)"
	for range eventsPerPage {
		do(d, control.AddClient, control.Name{Name: name})
		do(d, control.RevokeClient, control.Name{Name: name})
	}
	do(d, control.AddClient, control.Name{Name: name})
	end := d.agentCalls(name, "browser_user", model.UserArgs{Action: "ask", Text: "Well?"})
	d.until("the question", func() bool { return len(d.state().Confirmations) > 0 })
	do(d, control.Confirm, control.Answer{Ref: d.state().Confirmations[0].Ref, Choice: control.Skip})
	end()

	d.chosen = filepath.Join(d.user, "活动.csv")
	d.open(Activity)
	d.press("Export")
	d.see("Saved to 活动.csv")
	file, err := os.ReadFile(d.chosen)
	must(t, err)
	text, marked := strings.CutPrefix(string(file), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	if events := do(d, control.Audit, control.Filter{Limit: maxEvents}); !marked || len(events) <= eventsPerPage || len(rows) != len(events)+1 {
		t.Errorf("%d events gave %d rows; byte order mark: %v", len(events), len(rows), marked)
	}
	if agent := rows[1][1]; agent == name || !strings.Contains(agent, name) {
		t.Errorf("the agent's cell is %q", agent)
	}
}
