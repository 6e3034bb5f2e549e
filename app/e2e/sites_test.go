package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestSiteRules(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	roads, w := d.grantedRoads(), d.web
	agent := roads[0]
	const balance = "Balance 4711"
	statement := func() string { return w.page("www.bank.test", "<title>%s</title><button>%[1]s</button>", balance) }
	start := w.page("shop.test", "Shop")

	d.run("a page that is open already closes to agents, and history does not bring it back", func(t *testing.T) {
		pressed := w.page("www.bank.test", "")
		bank := w.page("www.bank.test", `<title>%s</title><button onclick="%s">Press</button>`, balance, reports(pressed))
		tab := agent.tabAt(bank)
		d.rule("bank.test", control.Block)
		allFail(model.SiteBlocked, balance, agent.looks(tab)...)
		allFail(model.SiteBlocked, balance, agent.act(tab, click("Press")), agent.eval(tab, "document.title"), agent.cdp(tab, "DOM.getDocument", nil))
		wantNotIn(t, agent.tabs("list").ends(), balance, "bank.test")

		agent.goTo(tab, w.page("shop.test", `<button onclick="history.back()">Return</button>`)).succeeds("Return")
		wantNotIn(t, agent.act(tab, click("Return"), click("Press")).ends(), balance)
		agent.goTo(tab, start).succeeds()
		wantNotIn(t, agent.goTo(tab, "back").ends()+agent.read(tab).ends(), balance)
		w.wantRequests(t, pressed, 0)
		w.wantRequests(t, bank, 1)
	})

	d.run("no road opens a blocked address", func(t *testing.T) {
		bank := statement()
		for _, r := range roads {
			tab := r.tabAt(start)
			allFail(model.SiteBlocked, balance, r.open(bank), r.goTo(tab, strings.Replace(bank, "bank.test", "BANK.test.", 1)),
				r.cdp(tab, "Page.navigate", apptest.Args{"url": bank}),
				r.try("browser_open", model.OpenArgs{URL: bank, Profile: d.profile, Task: "a new workspace"}))
			r.try("browser_each", model.EachArgs{Profiles: []string{d.profile}, URL: bank}).succeeds("1 failed", "SITE_BLOCKED")
		}
		agent.try("browser_profiles", model.ProfilesArgs{Action: "create", Name: "fresh"}).succeeds()
		agent.try("browser_open", model.OpenArgs{URL: bank, Profile: "fresh"}).fails(model.SiteBlocked)
		w.wantRequests(t, bank, 0)
	})

	d.run("nor does a click, a form, a redirect, a script or a frame", func(t *testing.T) {
		bank := statement()
		links := w.page("shop.test", `<a href="%s">Link</a><form action="%[1]s" method=post><button>Form</button></form><a href="%s">Hop</a>`,
			bank, w.redirect("hop.test", bank))
		tab := agent.tabAt(links)
		for _, name := range []string{"Link", "Form", "Hop"} {
			wantIn(t, agent.act(tab, click(name)).ends(), "keep agents off www.bank.test")
		}
		agent.open(w.redirect("hop.test", bank)).fails(model.SiteBlocked)
		agent.eval(tab, "location.href = '"+bank+"'").ends()
		agent.cdp(tab, "Runtime.evaluate", apptest.Args{"expression": "location.href = '" + bank + "'"}).ends()
		agent.cdp(tab, "Fetch.disable", nil).fails(model.CDPMethodOutOfScope)
		wantNotIn(t, agent.goTo(tab, w.page("shop.test", `Around the frame<iframe src="%s"></iframe>`, bank)).succeeds("Around the frame").Text, balance)
		w.wantRequests(t, bank, 0)
	})

	d.run("a pop-up on it is closed unread", func(t *testing.T) {
		bank := statement()
		tab := agent.tabAt(w.page("shop.test", `<button onclick="window.open('%s')">Pop</button>`, bank))
		said := agent.act(tab, click("Pop")).ends()
		browsertest.Eventually(t, "the pop-up is gone", func() bool { return d.tabsShowing(bank) == 0 })
		wantNotIn(t, said+agent.read(tab).ends()+agent.tabs("list").ends(), balance)
	})

	d.run("ask waits for the person, whose answer is for one client", func(t *testing.T) {
		d.rule("forum.test", control.Ask)
		forum := w.page("forum.test", "Threads")
		for _, r := range roads {
			r.open(forum).answered(control.AskSite, control.Deny).fails(model.Denied)
			r.cdp(r.tabAt(start), "Page.navigate", apptest.Args{"url": forum}).answered(control.AskSite, control.Deny).fails(model.Denied)
			w.wantRequests(t, forum, 0)
		}
		tab := agent.tabAt(w.page("shop.test", `<a href="%s">Forum</a>`, forum))
		agent.act(tab, click("Forum")).answered(control.AskSite, control.Always).succeeds("Threads")
		agent.open(forum).succeeds()
		roads[1].open(forum).answered(control.AskSite, control.Deny).fails(model.Denied)
	})

	d.run("the most specific rule wins, and then the profile's", func(*testing.T) {
		d.rule("help.bank.test", control.Allow)
		agent.open(w.page("help.bank.test", "Help")).succeeds("Help")
		byPerson(d, control.SetRule, control.Rule{Site: "help.bank.test", Profile: d.profile, Verdict: control.Block})
		agent.open(w.page("help.bank.test", "Help")).fails(model.SiteBlocked)
	})

	d.run("only web addresses open", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "note.html")
		must(t, os.WriteFile(file, []byte(balance), 0o600))
		for _, r := range roads {
			tab := r.tabAt("about:blank")
			for _, url := range []string{"file://" + file, file, "chrome://version", "view-source:" + start, "javascript:void(0)", "data:text/html,x"} {
				allFail(model.URLNotAllowed, balance, r.open(url), r.cdp(tab, "Page.navigate", apptest.Args{"url": url}))
			}
		}
		tab := agent.tabAt(w.page("shop.test", `<a href="file://%s">File</a>`, file))
		wantNotIn(t, agent.act(tab, click("File")).ends()+agent.read(tab).ends()+agent.open(w.redirect("hop.test", "file://"+file)).ends(), balance)
	})
}
