package e2e

import (
	"fmt"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestTabsAndNotes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.grant("agent")
	agent, w := d.stdio("agent"), d.web

	d.run("tabs are listed, closed, and released to the person", func(t *testing.T) {
		first, second := w.page("shop.test", "<title>First</title>"), w.page("shop.test", "<title>Second</title>")
		closed, released := agent.tabAt(first), agent.tabAt(second)
		want := fmt.Sprintf("tab %s (%s) %s \"First\"\ntab %s (%[2]s) %[5]s \"Second\"", closed, d.profile, first, released, second)
		if got := agent.tabs("list").succeeds().Text; got != want {
			t.Errorf("the list is\n%s\nwant\n%s", got, want)
		}
		agent.tabs("close", closed).succeeds()
		agent.tabs("release", released).succeeds()
		allFail(model.TabClosed, "Second", agent.read(closed), agent.read(released))
		browsertest.Eventually(t, "only the released tab is open", func() bool { return d.tabsShowing(first) == 0 && d.tabsShowing(second) == 1 })
	})

	d.run("failed opens and one-off visits leave no tabs behind", func(t *testing.T) {
		before := d.tabsShowing("")
		for range 3 {
			agent.open(w.redirect("shop.test", "ftp://shop.test/")).fails(model.NavigationFailed)
			agent.try("browser_each", model.EachArgs{Profiles: []string{d.profile}, URL: w.page("shop.test", "Stock: 3"), Find: "Stock"}).succeeds("Stock: 3")
		}
		agent.tabs("list").succeeds("No tabs")
		browsertest.Eventually(t, "the browser has the tabs that it had", func() bool { return d.tabsShowing("") == before })
	})

	d.run("a sign-in pop-up joins its opener and shows in the reply", func(t *testing.T) {
		for _, features := range []string{"", "popup,width=400,height=400"} {
			login := w.page("id.test", `<button onclick="opener.postMessage('Signed in', '*'); window.close()">Continue</button>`)
			tab := agent.tabAt(w.page("shop.test", `<button onclick="window.open('%s', '', '%s')">Sign in</button><p id=out></p>
				<script>onmessage = e => out.append(e.data)</script>`, login, features))
			news := strings.Join(agent.act(tab, click("Sign in")).succeeds("new tab t").News, " ")
			_, header, _ := strings.Cut(news, "new tab ")
			popup := strings.Fields(header)[0]
			if features == "" && d.workspaceOf(popup) != d.workspaceOf(tab) {
				t.Errorf("%s is not in the workspace of %s", popup, tab)
			}
			browsertest.Eventually(t, "the pop-up has its page", func() bool { return strings.Contains(agent.read(popup).ends(), "Continue") })
			agent.act(popup, click("Continue")).succeeds()
			said := ""
			browsertest.Eventually(t, "the opener has heard, and so has its agent", func() bool {
				said += agent.read(tab).ends()
				return strings.Contains(said, "Signed in") && strings.Contains(said, "tab "+popup+" closed")
			})
		}
	})

	d.run("a tab keeps its refs through a cross-site redirect and a restart", func(t *testing.T) {
		landing := w.page("other.test", `<button onclick="out.append('hit')">Go</button><p id=out>`)
		tab := agent.tabAt(w.page("shop.test", `<a href="%s">Leave</a>`, w.redirect("hop.test", landing)))
		button, err := agent.act(tab, click("Leave")).succeeds(landing).Ref("button", "Go")
		must(t, err)
		d.KillBroker(t)
		d.startTray()
		agent.tabs("list").succeeds(tab, landing)
		agent.act(tab, model.Step{Do: "click", Ref: button}).succeeds("hit")
	})

	d.run("a password that a form puts into the address is in no header", func(t *testing.T) {
		done := w.page("shop.test", "Welcome")
		tab := agent.tabAt(w.page("shop.test", `<form action="%s"><input type=password name=p aria-label=Password>
			<input type=hidden name=state value=kept-as-it-is><button>Join</button></form>`, done))
		agent.act(tab, model.Step{Do: "fill", Name: "Password", Text: new("hunter22")}, click("Join")).succeeds("Welcome")
		// The browser reports the address anew with each change of the title.
		agent.eval(tab, `void setTimeout(() => document.title = "Now at " + location.href, 300)`).succeeds()
		browsertest.Eventually(t, "the list has the new title", func() bool {
			list := agent.tabs("list").succeeds("?p=[redacted]&state=kept-as-it-is").Text
			wantNotIn(t, list, "hunter22")
			return strings.Contains(list, "Now at")
		})
	})

	d.run("notes are offered on a session's first visit, unless they are off", func(t *testing.T) {
		const hint = "Search with the box at the top"
		wiki := w.page("wiki.test", "Wiki")
		agent.try("browser_notes", model.NotesArgs{Site: wiki, Action: "record", Text: hint, Outcome: "success"}).succeeds()
		if said := agent.open(wiki).ends(); strings.Count(said, hint) != 1 || strings.Count(said, "notes on wiki.test") != 1 {
			t.Errorf("the first visit says %s", said)
		}
		wantNotIn(t, agent.open(wiki).ends(), hint)
		agent.try("browser_notes", model.NotesArgs{Site: "www.wiki.test", Action: "read"}).succeeds(hint)

		config := d.state().Config
		config.NotesOff = true
		byPerson(d, control.SetConfig, config)
		wantNotIn(t, d.stdio(agent.client).open(wiki).ends(), hint)
		allFail(model.Unsupported, hint, agent.try("browser_notes", model.NotesArgs{Site: wiki, Action: "read"}))
	})
}
