package link_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/browser/direct"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/extension"
	"tabwarden/native"
)

// killHost kills this browser's native host, which is known by the link in its home.
func (f fixture) killHost() {
	f.Helper()
	var hosts []int
	commands, _ := filepath.Glob("/proc/*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); strings.HasPrefix(string(command), f.Home().Path("native")) {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			hosts = append(hosts, id)
		}
	}
	for _, id := range hosts {
		_ = syscall.Kill(id, syscall.SIGKILL) // An earlier host may be just leaving.
	}
	f.awaitDisconnect()
	f.must(f.Reconnect())
}

func (f fixture) outcome(op string) (string, error) {
	result, err := f.Browser.Outcome(browsertest.Context(f), op)
	return gjson.GetBytes(result, "result.value").String(), err
}

func recorded(op, expression string) browser.Command {
	command := script(expression)
	command.Op = op
	return command
}

func TestRecovery(t *testing.T) {
	t.Parallel()
	f := launch(t, browsertest.Options{})

	for name, interrupt := range map[string]func(fixture){
		"a lost broker":    func(f fixture) { f.must(f.Reconnect()) },
		"a killed host":    fixture.killHost,
		"a stopped worker": fixture.stopWorker,
	} {
		f.run("a dialog, a held request and the identity outlast "+name, func(f fixture) {
			before, asking, loading := f.Browser.Info(), f.open("/"), f.open("/")
			dialogs, requests := f.listen(asking, "Page.javascriptDialogOpening"), f.listen(loading, "Fetch.requestPaused")
			f.Browser.Tab(asking).Start(script(`document.title = confirm("Sure?")`))
			f.send(loading, "Fetch.enable", object{"patterns": []object{{"resourceType": "Document"}}})
			f.evaluate(loading, `location = "/held"`)
			dialogs.first(f)
			requests.first(f)

			interrupt(f)
			if after := f.Browser.Info(); after != before {
				f.Errorf("%+v became %+v", before, after)
			}
			dialogs, requests = f.listen(asking, "Page.javascriptDialogOpening"), f.listen(loading, "Fetch.requestPaused")
			f.Browser.Tab(asking).Start(browser.Command{Method: "Page.enable"})
			f.Browser.Tab(loading).Start(browser.Command{Method: "Page.enable"})
			if message := dialogs.first(f).Get("message").Str; message != "Sure?" {
				f.Errorf("the dialog says %q", message)
			}
			f.send(asking, "Page.handleJavaScriptDialog", object{"accept": true})
			f.send(loading, "Fetch.continueRequest", object{"requestId": requests.first(f).Get("requestId").Str})
			f.awaitTitle(asking, "true")
			f.awaitTitle(loading, "/held")
		})
	}

	f.run("a command whose reply was lost ran once, and its outcome is kept", func(f fixture) {
		tab := f.open("/")
		pending := f.Browser.Tab(tab).Start(recorded("save", `window.saves = (window.saves ?? 0) + 1; new Promise(r => { window.finish = r })`))
		f.evaluate(tab, "1")
		f.killHost()
		if _, err := pending.Wait(browsertest.Context(f)); !errors.Is(err, browser.ErrDisconnected) {
			f.Errorf("the command ended with %v", err)
		}
		f.evaluate(tab, `finish("saved " + saves)`)
		for _, interrupt := range []func(){f.killHost, f.stopWorker} {
			interrupt()
			if got, err := f.outcome("save"); got != "saved 1" {
				f.Errorf("outcome = %q, %v", got, err)
			}
		}
	})

	f.run("an outcome that died with the worker, or was crowded out, is unknown", func(f fixture) {
		tab := f.open("/")
		f.Browser.Tab(tab).Start(recorded("cut short", `new Promise(r => { window.finish = r })`))
		f.evaluate(tab, "1")
		f.stopWorker()
		for i := range 201 {
			f.Browser.Tab(tab).Start(recorded(fmt.Sprint("op", i), fmt.Sprint(i)))
		}
		if got, err := f.outcome("op200"); got != "200" {
			f.Errorf("the newest outcome is %q, %v", got, err)
		}
		for _, op := range []string{"cut short", "op0"} {
			if got, err := f.outcome(op); !errors.Is(err, browser.ErrOutcomeUnknown) {
				f.Errorf("%s gave %q, %v", op, got, err)
			}
		}
	})
}

func TestTabsAreFreedWhenTheBrokerStaysAway(t *testing.T) {
	t.Parallel()
	f := launch(t, browsertest.Options{})
	tab := f.open("/left")
	attached := func() bool { return f.targets(f.site + "/left")[0].Get("attached").Bool() }
	f.must(f.Browser.Close())
	if !attached() {
		t.Error("the attachment ended with the connection")
	}
	browsertest.Eventually(t, "the tab is detached", func() bool { return !attached() })
	f.must(f.Reconnect())
	if got := f.evaluate(tab, "document.title"); got != "/left" {
		t.Errorf("afterwards the tab gave %q", got)
	}
}

// This test changes the product's version, so it cannot run beside the others.
func TestABrowserThatThePersonStarted(t *testing.T) {
	h := home.Home(filepath.Join(t.TempDir(), "张 三 & co"))
	dir, err := extension.Install(h)
	if err != nil {
		t.Fatal(err)
	}
	f := launch(t, browsertest.Options{Driver: browsertest.None, Args: []string{"--load-extension=" + dir}, Env: []string{home.EnvHome + "="}})
	f.must(native.RegisterIn(h, f.DataDir))

	// Each call is a new broker, on a new port and with a new token.
	startBroker := func() browser.Info {
		listener, err := browsertest.ListenForExtensions(h)
		f.must(err)
		defer listener.Close()
		f.Browser, err = listener.Accept(browsertest.Context(t))
		f.must(err)
		return f.Browser.Info()
	}
	first := startBroker()
	if first.LaunchToken != "" || first.Identity == "" || first.ExtensionVersion != model.Version {
		t.Errorf("connected as %+v", first)
	}
	f.must(f.Browser.Close())
	if again := startBroker(); again != first {
		t.Errorf("%+v became %+v", first, again)
	}

	defer func(version string) { model.Version = version }(model.Version)
	upgradeTo := func(version string) browser.Info {
		f.must(f.Browser.Close())
		model.Version = version
		_, err := extension.Install(h)
		f.must(err)
		return startBroker()
	}
	if got := upgradeTo("7.0.0"); got != first {
		t.Errorf("outside developer mode, where a reload would disable it, %+v became %+v", first, got)
	}

	f.reloadInDeveloperMode()
	f.awaitDisconnect()
	startBroker()
	if got := upgradeTo("8.0.0"); got.ExtensionVersion != "8.0.0" || got.Identity != first.Identity || got.Run != first.Run {
		t.Errorf("in developer mode the upgrade gave %+v", got)
	}
	if got := f.evaluate(f.open("/works"), "document.title"); got != "/works" {
		t.Errorf("the page is %q", got)
	}
}

// reloadInDeveloperMode does what the switch and the reload button on the extensions page do.
func (f fixture) reloadInDeveloperMode() {
	ctx := browsertest.Context(f)
	outside, err := direct.Dial(ctx, f.URL)
	f.must(err)
	defer outside.Close()
	info, err := outside.OpenTab(ctx, "")
	f.must(err)
	for _, command := range []browser.Command{
		{Method: "Page.navigate", Params: object{"url": "chrome://extensions"}},
		script(`chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})`),
		script(`chrome.developerPrivate.reload("` + extension.ID + `")`),
	} {
		f.must(browser.Send(ctx, outside.Tab(info.ID), command, nil))
	}
}

func TestAnIdleWorkerStaysConnected(t *testing.T) {
	t.Parallel()
	f := launch(t, browsertest.Options{})
	select {
	case <-f.Browser.Done():
		t.Fatal("the idle connection ended")
	case <-time.After(45 * time.Second): // Chrome stops an idle worker after 30.
	}
	f.stopWorker()
	if got := f.evaluate(f.open("/awake"), "document.title"); got != "/awake" {
		t.Errorf("afterwards a tab gave %q", got)
	}
}
