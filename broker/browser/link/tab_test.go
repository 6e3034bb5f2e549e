package link_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
	"tabwarden/extension"
)

func TestDifficultTabs(t *testing.T) {
	t.Parallel()
	f := launch(t, browsertest.Options{Extensions: []string{"testdata/neighbour"}})
	seen := f.observe()

	f.run("a discarded tab is listed, and wakes for a command", func(f fixture) {
		tab := f.open("/sleepy")
		f.must(f.Browser.Tab(tab).Detach(browsertest.Context(f)))
		tab = browser.TabID(f.chrome("tabs.discard", number(tab)).Get("id").Raw)
		inventory, err := f.Browser.Inventory(browsertest.Context(f))
		f.must(err)
		if last := inventory.Tabs[len(inventory.Tabs)-1]; last.ID != tab || !last.Discarded {
			f.Errorf("listed as %+v", last)
		}
		if got := f.evaluate(tab, "document.title"); got != "/sleepy" {
			f.Errorf("the first command ran in %q", got)
		}
	})

	f.run("the browser's own pages are refused", func(f fixture) {
		tab := browser.TabID(f.chrome("tabs.create", object{"url": "chrome://version", "active": false}).Get("id").Raw)
		browsertest.Eventually(f, "it has loaded", func() bool { return f.chrome("tabs.get", number(tab)).Get("status").Str == "complete" })
		if _, err := f.try(tab, script("1")); !errors.Is(err, browser.ErrNotDebuggable) {
			f.Errorf("err = %v", err)
		}
		f.must(f.Browser.CloseTabs(browsertest.Context(f), tab))
	})

	f.run("another extension's frame is named, and the tab recovers when it goes", func(f fixture) {
		tab := f.open("/neighbour")
		detached := f.listen(tab, browser.EventDetached)
		f.Browser.Tab(tab).Start(script(`dispatchEvent(new Event("show-menu"))`))
		detached.first(f)
		browsertest.Eventually(f, "the frame is blamed", func() bool {
			_, err := f.try(tab, script("1"))
			return errors.Is(err, browser.ErrForeignFrame)
		})
		f.chrome("tabs.update", number(tab), object{"url": f.site + "/neighbour#away"})
		browsertest.Eventually(f, "commands work again", func() bool {
			_, err := f.try(tab, script("1"))
			return err == nil
		})
	})

	f.run("neither a page nor another extension can talk to ours", func(f fixture) {
		tab := f.open("/neighbour")
		reach := fmt.Sprintf(`fetch(%q).then(() => "read", () => typeof chrome.runtime)`, extension.Origin+"ui/popup.html")
		if got := f.evaluate(tab, reach); got != "undefined" {
			f.Errorf("the page got %q", got)
		}
		f.evaluate(tab, fmt.Sprintf(`dispatchEvent(new CustomEvent("approach", {detail: %q}))`, extension.ID))
		f.awaitTitle(tab, "refused")
		if gestures := seen.gestures.all(); len(gestures) > 0 {
			f.Errorf("heard %+v", gestures)
		}
	})

	f.run("a page that floods its console is muted and says so, and stays usable", func(f fixture) {
		noisy := f.open("/noisy")
		warnings := f.listen(noisy, "Log.entryAdded")
		f.send(noisy, "Runtime.enable", nil)
		f.send(noisy, "Emulation.setFocusEmulationEnabled", object{"enabled": true})
		f.evaluate(noisy, `void setInterval(() => { for (let i = 0; i < 50; i++) console.log(i) })`)
		if text := warnings.first(f).Get("entry.text").Str; !strings.Contains(text, "muted") {
			f.Errorf("the warning is %q", text)
		}
		if got := f.evaluate(noisy, "console.log.name"); got != "muted" {
			f.Errorf("console.log is %q", got)
		}
	})

	f.run("a flood that cannot be muted ends the attachment, and another tab works on", func(f fixture) {
		noisy, calm := f.open("/noisy"), f.open("/calm")
		detached := f.listen(noisy, browser.EventDetached)
		f.send(noisy, "Runtime.enable", nil)
		f.Browser.Tab(noisy).Start(script(`for (let i = 0; i < 40000; i++) console.log(i)`))
		if reason := detached.first(f).Get("reason").Str; reason != "flooded" {
			f.Errorf("detached as %q", reason)
		}
		if got := f.evaluate(calm, "document.title"); got != "/calm" {
			f.Errorf("the other tab gave %q", got)
		}
	})

	f.run("too much in either direction is refused, and the link stays", func(f fixture) {
		tab := f.open("/")
		for _, expression := range []string{strings.Repeat(" ", model.MaxMessageBytes), fmt.Sprintf(`"x".repeat(%d)`, model.MaxMessageBytes)} {
			if _, err := f.try(tab, script(expression)); !model.HasCode(err, model.PayloadTooLarge) {
				f.Errorf("err = %v", err)
			}
		}
		if got := f.evaluate(tab, "1+1"); got != "2" {
			f.Errorf("1+1 = %s", got)
		}
	})

	f.run("downloads at the same moment each find their own file", func(f fixture) {
		sources := []string{
			`"/invoice?one"`, `"/invoice?two"`, `URL.createObjectURL(new Blob(["blob"]))`, `"data:text/plain," + "d".repeat(5000)`,
		}
		var tabs []browser.TabID
		var begun []*heard[gjson.Result]
		for range sources {
			tabs = append(tabs, f.open("/"))
			begun = append(begun, f.listen(tabs[len(tabs)-1], "Page.downloadWillBegin"))
		}
		for i, source := range sources {
			f.Browser.Tab(tabs[i]).Start(script(`Object.assign(document.createElement("a"), {download: "invoice.txt", href: ` + source + `}).click()`))
		}
		for i, want := range []string{"one", "two", "blob", strings.Repeat("d", 5000)} {
			event := begun[i].first(f)
			path, err := f.Browser.Tab(tabs[i]).Download(browsertest.Context(f), event.Get("guid").Str, event.Get("url").Str)
			if content, _ := os.ReadFile(path); string(content) != want {
				f.Errorf("%s gave %s with %.20q, %v", sources[i], path, content, err)
			}
		}
	})

	f.run("only the listed parts of chrome can be called", func(f fixture) {
		for _, name := range []string{"system.display.getInfo", "debugger.getTargets"} {
			if !f.chrome(name).Get("0.id").Exists() {
				f.Errorf("%s lists nothing", name)
			}
		}
		for _, name := range []string{"runtime.reload", "debugger.attach", "tabs.nothing", "tabs"} {
			if _, err := f.Browser.Chrome(browsertest.Context(f), name); !errors.Is(err, browser.ErrUnsupported) {
				f.Errorf("%s gave %v", name, err)
			}
		}
	})
}
