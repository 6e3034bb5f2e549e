package window

import (
	"fmt"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// busyState has something of everything in it.
func busyState(base control.State) control.State {
	held := time.Now().Add(-4 * time.Minute)
	base.FirstActionDone = true
	base.Profiles = []control.Profile{
		{Name: "personal", DisplayName: "Personal", Kind: model.Personal, Browser: "Chrome 142", State: model.Running, Agents: []string{"claude-desktop"}},
		{Name: "shop-7", DisplayName: "Shop 7", Kind: model.AdsPower, Group: "Shops", Browser: "SunBrowser", State: model.Running, Agents: []string{"codex", "cursor"}},
		{Name: "shop-8", DisplayName: "深圳八号店", Kind: model.AdsPower, Group: "Shops", State: model.Running, Paused: true},
		{Name: "research", Kind: model.Managed, State: model.Running, Killed: true},
		{Name: "testing", Kind: model.Managed, State: model.Stopped, Problem: "No browser was found. Install Chrome."},
		{Name: "support", Kind: model.Managed, State: model.Starting},
		{Name: "ads", Kind: model.Managed, Group: "Marketing", State: model.Stopped},
	}
	base.Workspaces = []control.Workspace{
		{Ref: "w1", Task: "Collect this month's invoices", Client: "codex", Profile: "shop-7", Working: true, Queued: 2, Tabs: []control.Tab{
			{Ref: "t1", URL: "https://seller.example/invoices", Title: "Invoices", Holder: "codex", HeldSince: held},
			{Ref: "t2", URL: "https://seller.example/orders?page=2", Title: "Orders", Shared: true},
		}},
		{Ref: "w2", Client: "claude-desktop", Profile: "personal", Paused: true, Tabs: []control.Tab{
			{Ref: "t3", URL: "https://trains.example/", Title: "Book a train", Holder: "claude-desktop", HeldSince: held},
		}},
	}
	base.Clients = []control.Client{
		{
			Name: "claude-desktop", Connected: true, LastSeen: held, ToolSets: []string{"page"},
			Grants:     []control.Grant{{Client: "claude-desktop", Profile: "personal"}},
			Allowances: []control.Allowance{{Client: "claude-desktop", Kind: control.AskSite, Profile: "personal", Subject: "bank.example"}},
		},
		{Name: "codex", LastSeen: held, ToolSets: []string{"page", "extra"}, Grants: []control.Grant{{Client: "codex", Group: "Shops", Scripts: true, Data: true}}},
		{Name: "ChatGPT", Remote: true, Revoked: true, LastSeen: held},
	}
	base.Rules = []control.Rule{{Site: "bank.example", Verdict: control.Ask}, {Site: "mail.example", Profile: "personal", Verdict: control.Block}}
	base.Folders = []string{`D:\Invoices`}
	base.Remote = control.Remote{Paired: true, URL: "https://relay.example/mcp", Problem: "The relay cannot be reached. Tabwarden keeps trying."}
	return base
}

func manyProfiles(count int) (profiles []control.Profile) {
	for i := range count {
		profiles = append(profiles, control.Profile{Name: fmt.Sprintf("shop-%03d", i), Kind: model.AdsPower, Group: fmt.Sprint("Group ", i%20), State: model.Stopped})
	}
	return profiles
}

// everyRequest has one confirmation of each kind.
func everyRequest() []control.Confirmation {
	lasting := []control.Choice{control.Once, control.Always, control.Deny}
	single, help := []control.Choice{control.Once, control.Deny}, []control.Choice{control.Done, control.Skip}
	const site = "https://seller.example"
	all := []control.Confirmation{
		{Kind: control.AskGrant, Profile: "shop-7", Group: "Shops", Choices: lasting},
		{Kind: control.AskPayment, Profile: "shop-7", Tab: "t1", Site: site, Detail: "Pay $1,249.00 now", Choices: single},
		{Kind: control.AskSite, Profile: "personal", Site: site, Detail: site + "/statements?year=2026", Choices: lasting},
		{Kind: control.AskFile, Profile: "personal", Site: site, Detail: `C:\Users\me\Desktop\passport.pdf`, Choices: lasting},
		{Kind: control.AskActiveTab, Profile: "personal", Site: site, Detail: "Orders", Choices: lasting},
		{Kind: control.AskStep, Profile: "shop-7", Tab: "t1", Site: site, Detail: `click button "Delete listing"`, Reason: "This removes the listing for good.", Choices: single},
		{Kind: control.AskUnknown, Profile: "shop-7", Tab: "t1", Site: site, Detail: `click button "Send"`, Choices: []control.Choice{control.Happened, control.DidNot}},
		{Kind: control.AskHandover, Profile: "shop-7", Tab: "t1", Site: site, Reason: "Please sign in, then press Done.", Choices: help},
		{Kind: control.AskQuestion, Reason: "Which of the two addresses should I use?", Choices: help},
		{Kind: control.AskChoose, Reason: "The photo for the listing.", Choices: help},
		{Kind: control.AskTakeover, Profile: "shop-7", Detail: "codex", Choices: single},
		{Kind: control.AskChange, Detail: "let codex use personal", Choices: single},
		{Kind: control.AskRemoteApp, Detail: "K7QM-2XWD", Choices: single},
	}
	for i := range all {
		all[i].Ref, all[i].Client = fmt.Sprint("c", i), "claude-desktop"
	}
	return all
}
