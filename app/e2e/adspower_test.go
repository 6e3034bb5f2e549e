package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles/adspower/adspowertest"
)

// invoiceSite gives each signed-in account its own invoice, and anyone else a login form.
func invoiceSite(t *testing.T, downloads *atomic.Int32) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch account, err := r.Cookie("account"); {
		case err != nil:
			fmt.Fprint(w, `<h1>Sign in</h1><input type=password aria-label=Password>`)
		case r.URL.Path == "/invoice":
			downloads.Add(1)
			w.Header().Set("Content-Disposition", `attachment; filename="invoice.txt"`)
			fmt.Fprint(w, "invoice of "+account.Value)
		default:
			fmt.Fprint(w, `<a href=/invoice>Download invoice</a>`)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestOneCallFetchesAnInvoiceFromEachAdsPowerAccount(t *testing.T) {
	const accounts, broken, signedOut = 15, 4, 9
	var downloads atomic.Int32
	site := invoiceSite(t, &downloads)
	signIn := func(chromium *browsertest.Chromium, n int) error {
		_, err := chromium.Command("Storage.setCookies", apptest.Args{"cookies": []apptest.Args{{"name": "account", "value": fmt.Sprint(n), "url": site}}})
		return err
	}
	var profiles []adspowertest.Profile
	for n := 1; n <= accounts; n++ {
		shop := adspowertest.Profile{ID: fmt.Sprint("shop", n), Name: fmt.Sprint("Shop ", n), Group: "Shops"}
		if n == broken {
			shop.Refusal = "Proxy failure"
		} else if n != signedOut {
			shop.Started = func(chromium *browsertest.Chromium) error { return signIn(chromium, n) }
		}
		profiles = append(profiles, shop)
	}
	// AdsPower lists the newest first, so the shops are found only by paging.
	for n := range 250 {
		profiles = append(profiles, adspowertest.Profile{Name: fmt.Sprint("Spare ", n), Group: "Spares"})
	}
	adsPower := adspowertest.New("secret-key", profiles...)
	t.Cleanup(adsPower.Close)
	app := apptest.New(t, apptest.Options{})
	apptest.Do(t, app, control.SetAdsPower, control.AdsPowerLogin{URL: adsPower.URL, Key: "secret-key"})
	apptest.Do(t, app, control.SetGrant, control.Grant{Client: "books", Group: "Shops"})

	agent := app.Agent(t, "books")
	args := model.EachArgs{
		Profiles: []string{"Shops"}, URL: site, IdempotencyKey: "invoices",
		Steps: []model.Step{{Do: "click", Name: "Download invoice", SaveAs: "invoices/{profile}-{name}"}},
	}
	reply := agent.Call("browser_each", args)
	wantIn(t, reply.Text, "15 profiles: 13 done, 1 failed, 1 pending", "shop-15: done", "Proxy failure")
	pending := regexp.MustCompile(`shop-9: pending (r\d+): .*login`).FindStringSubmatch(reply.Text)
	if pending == nil {
		t.Fatalf("shop-9 does not wait for a login:\n%s", reply.Text)
	}

	must(t, signIn(adsPower.Browser("shop9"), signedOut))
	apptest.Do(t, app, control.Confirm, control.Answer{Ref: app.Confirmation(t).Ref, Choice: control.Done})
	agent.Call("browser_wait", model.WaitArgs{Request: pending[1]})
	wantIn(t, agent.Call("browser_each", args).Text, "14 done, 1 failed, 0 pending")

	if got := downloads.Load(); got != accounts-1 {
		t.Errorf("the site served %d invoices, want %d", got, accounts-1)
	}
	for n := 1; n <= accounts; n++ {
		invoice, err := os.ReadFile(filepath.Join(app.Home.Exchange(), "invoices", fmt.Sprintf("shop-%d-invoice.txt", n)))
		if n != broken && string(invoice) != fmt.Sprint("invoice of ", n) {
			t.Errorf("shop %d's invoice is %q, %v", n, invoice, err)
		}
		if adsPower.Browser(fmt.Sprint("shop", n)) != nil {
			t.Errorf("shop %d's browser was left running", n)
		}
	}
	agent.Pending("browser_open", model.OpenArgs{URL: site, Profile: "Spare 1"})
	wantNothingOnDisk(t, app, adspowertest.Password)
}

func TestAnAttachedBrowserIsDrivenAndOutlivesTheBroker(t *testing.T) {
	t.Parallel()
	chromium, err := browsertest.Launch(browsertest.Options{Driver: browsertest.None})
	must(t, err)
	t.Cleanup(chromium.Close)
	app := apptest.New(t, apptest.Options{})
	app.Run(t, "profiles", "attach", "Test rig", chromium.URL)
	apptest.Do(t, app, control.SetGrant, control.Grant{Client: "tester", Profile: "test-rig"})
	agent := app.Agent(t, "tester")
	page := agent.Open(apptest.Page(t, `<button onclick="out.append('hit')">Go</button><p id=out>`))

	app.KillBroker(t)
	agent.AwaitBroker()
	wantIn(t, agent.Act(page.Tab.Ref, model.Step{Do: "click", Ref: agent.Ref(page, "button", "Go")}).Body, "hit")
}

func TestAProfileMissingFromAdsPowersListKeepsItsKillAndItsRules(t *testing.T) {
	t.Parallel()
	mine := adspowertest.New("", adspowertest.Profile{Name: "Killed"}, adspowertest.Profile{Name: "Ruled"}, adspowertest.Profile{Name: "Plain"})
	t.Cleanup(mine.Close)
	another := adspowertest.New("")
	t.Cleanup(another.Close)
	app := apptest.New(t, apptest.Options{})
	connect := func(login control.AdsPowerLogin) control.State {
		apptest.Do(t, app, control.SetAdsPower, login)
		return apptest.Do(t, app, control.Status, control.None{})
	}
	connect(control.AdsPowerLogin{URL: mine.URL})
	apptest.Do(t, app, control.Kill, control.Name{Name: "killed"})
	apptest.Do(t, app, control.SetRule, control.Rule{Site: "bank.test", Profile: "ruled", Verdict: control.Block})

	if left := connect(control.AdsPowerLogin{URL: another.URL}).Profiles; len(left) != 2 {
		t.Errorf("with another account the profiles are %+v", left)
	}
	back := connect(control.AdsPowerLogin{URL: mine.URL})
	if len(back.Profiles) != 3 || len(back.Rules) != 1 || !slices.ContainsFunc(back.Profiles, func(p control.Profile) bool { return p.Killed }) {
		t.Errorf("the profiles came back as %+v, with the rules %+v", back.Profiles, back.Rules)
	}
	if left := connect(control.AdsPowerLogin{Off: true}).Profiles; len(left) != 0 {
		t.Errorf("after disconnecting the profiles are %+v", left)
	}
}
