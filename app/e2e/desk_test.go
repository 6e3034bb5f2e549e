package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/app/daemon"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles"
)

const asTray = "run-as-tray"

// The test binary can run a broker as the tray app does, less the icon, and so is its keeper too.
func init() {
	var err error
	switch args := os.Args[1:]; {
	case profiles.IsKeeperLaunch(args):
		err = profiles.RunKeeper(args)
	case slices.Equal(args, []string{asTray}):
		err = runAsTray()
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func runAsTray() error {
	d, err := daemon.Start(daemon.Options{Home: home.Home(os.Getenv(home.EnvHome)), Tray: true})
	if err != nil {
		return err
	}
	fmt.Println(d.PersonToken())
	<-d.Done()
	return d.Close()
}

// desk is a person at work: the tray's broker, their own browser, and a web of sites on loopback.
type desk struct {
	*apptest.App
	t        *testing.T
	web      *web
	profile  string
	chromium *browsertest.Chromium
	// person speaks with the tray's token.
	person *client.Client
	// seen holds the questions that the test has expected. Any other fails it.
	seen map[string]bool
}

func newDesk(t *testing.T) *desk {
	d := &desk{App: apptest.New(t, apptest.Options{}), t: t, web: newWeb(t), seen: map[string]bool{}}
	d.startTray()
	d.profile, d.chromium = personalBrowser(t, d.App)
	return d
}

func (d *desk) startTray() {
	program, err := os.Executable()
	must(d.t, err)
	tray := exec.Command(program, asTray)
	tray.Env, tray.Stderr = d.Env, os.Stderr
	out, err := tray.StdoutPipe()
	must(d.t, err)
	must(d.t, tray.Start())
	token := bufio.NewScanner(out)
	if !token.Scan() {
		d.t.Fatalf("the broker did not start: %v", tray.Wait())
	}
	go tray.Wait() //nolint:errcheck // the App kills it
	d.person = d.Client(d.t).WithToken(token.Text())
}

// restart crashes the broker and starts another.
func (d *desk) restart() {
	d.KillBroker(d.t)
	d.startTray()
	d.Await(d.t, "the person's browser is back", func(s control.State) bool { return s.Profiles[0].State == model.Running })
}

// run runs a subtest. Those of one desk run in order, and may build on each other.
func (d *desk) run(name string, test func(t *testing.T)) {
	outer := d.t
	outer.Run(name, func(t *testing.T) {
		d.t = t
		test(t)
	})
	d.t = outer
}

// byPerson does what the person would do in the window.
func byPerson[In, Out any](d *desk, op control.Op[In, Out], in In) Out {
	d.t.Helper()
	out, err := client.Do(browsertest.Context(d.t), d.person, op, in)
	if err != nil {
		d.t.Fatalf("%s: %v", op, err)
	}
	return out
}

func (d *desk) state() control.State { return byPerson(d, control.Status, control.None{}) }

// grant lets clients use the person's browser, scripts included.
func (d *desk) grant(clients ...string) {
	for _, name := range clients {
		byPerson(d, control.SetGrant, control.Grant{Client: name, Profile: d.profile, Scripts: true})
	}
}

func (d *desk) rule(site string, verdict control.Verdict) {
	byPerson(d, control.SetRule, control.Rule{Site: site, Verdict: verdict})
}

// newQuestion returns a question that the test has not seen yet, if there is one.
func (d *desk) newQuestion() (control.Confirmation, bool) {
	for _, question := range d.state().Confirmations {
		if !d.seen[question.Ref] {
			d.seen[question.Ref] = true
			return question, true
		}
	}
	return control.Confirmation{}, false
}

// asked waits for a question of that kind.
func (d *desk) asked(kind control.ConfirmationKind) (question control.Confirmation) {
	d.t.Helper()
	browsertest.Eventually(d.t, "the person is asked about "+string(kind), func() (ok bool) {
		question, ok = d.newQuestion()
		return ok
	})
	if question.Kind != kind {
		d.t.Fatalf("the person is asked %+v, want a question of kind %s", question, kind)
	}
	return question
}

func (d *desk) answer(question control.Confirmation, choice control.Choice) {
	d.t.Helper()
	byPerson(d, control.Confirm, control.Answer{Ref: question.Ref, Choice: choice})
}

// workspaceOf returns the ref of the workspace that holds a tab.
func (d *desk) workspaceOf(tab string) string {
	d.t.Helper()
	for _, workspace := range d.state().Workspaces {
		if slices.ContainsFunc(workspace.Tabs, func(held control.Tab) bool { return held.Ref == tab }) {
			return workspace.Ref
		}
	}
	d.t.Fatalf("no workspace has %s", tab)
	return ""
}
