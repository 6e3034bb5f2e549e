package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestOnceTheTrayHasRunTheCommandLineOnlyTightens(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	// The home holds a copy of this program, so a secret written here would be found in it.
	secret := rand.Text()
	agent, page := d.stdio("agent"), d.web.page("shop.test", "<input aria-label=Search><button>Find</button>%s", secret)
	byPerson(d, control.CreateProfile, control.NewProfile{Name: "logins"})
	byPerson(d, control.AddClient, control.Name{Name: "gone"})
	// command runs a command for which the person must give that answer, and reports whether it worked.
	command := func(choice control.Choice, args ...string) bool {
		run := d.command(args...).answered(control.AskChange, choice)
		run.ends()
		return run.err == nil
	}
	rules := func() string {
		s := d.state()
		var clients []string
		for _, c := range s.Clients {
			clients = append(clients, fmt.Sprint(c.Name, c.Revoked, c.Paused, c.Grants))
		}
		return fmt.Sprint(s.Paused, s.Rules, s.Folders, s.Profiles, clients)
	}

	d.run("tightening asks nobody", func(t *testing.T) {
		for _, line := range []string{"rules block bank.test", "rules ask forum.test", "clients revoke gone", "pause --client gone", "kill logins"} {
			d.Run(t, strings.Fields(line)...)
		}
		open := agent.open(page)
		d.Run(t, "confirm", "deny", open.asks(control.AskGrant).Ref)
		open.fails(model.Denied)
	})

	d.run("loosening changes nothing without the person's yes", func(t *testing.T) {
		open := agent.open(page)
		question := open.asks(control.AskGrant)
		before := rules()
		for _, line := range []string{
			"confirm allow --always " + question.Ref, "clients grant agent " + d.profile, "clients add gone", "clients token gone",
			"resume --client gone", "resume --profile logins", "rules remove bank.test", "rules ask bank.test", "rules allow www.bank.test",
			"rules allow-payments shop.test", "rules folders add .", "profiles label logins --group Shops", "profiles remove logins",
		} {
			if command(control.Deny, strings.Fields(line)...) || rules() != before {
				t.Fatalf("%s changed\n%s\nto\n%s", line, before, rules())
			}
		}
		if !command(control.Once, "confirm", "allow", question.Ref) {
			t.Error("the person's yes did not count")
		}
		open.succeeds(secret)
	})

	d.run("the trail says who did what, and nothing of the page", func(t *testing.T) {
		agent.act(agent.tabAt(page+"?account="+secret), fill("Search", secret), click("Find")).succeeds()
		agent.open(d.web.page("bank.test", "")).fails(model.SiteBlocked)
		printed := d.Run(t, "audit", "--json")
		var events []control.Event
		must(t, json.Unmarshal([]byte(printed), &events))
		var trail strings.Builder
		for _, e := range events {
			fmt.Fprintf(&trail, "%s|%s|%s|%s|%s|%s\n", e.Kind, e.Client, e.Profile, strings.TrimSuffix(e.Site, ":"+d.web.port), e.Detail, e.Outcome)
		}
		wantIn(t, strings.ReplaceAll(trail.String(), d.profile, "own"),
			"act|agent|own|http://shop.test|fill, click|ok", "open|agent|own|http://bank.test|opened|SITE_BLOCKED",
			"approval|agent|own|shop.test|using own|deny", "approval|agent|own|shop.test|using own|once", "approval|cli|||resume logins|deny",
			"control||logins||killed automation|ok", "control||||set bank.test to block|ok")
		wantNothingOnDisk(t, d.App, secret)
	})

	d.run("starting the broker without the tray does not make the shell the person", func(t *testing.T) {
		d.Run(t, "pause")
		d.KillBroker(t)
		d.Run(t, "start")
		if resume := d.Try(t, "resume"); resume.Code == 0 || !d.State(t).Paused {
			t.Errorf("it resumed: %+v", resume)
		}
	})
}
