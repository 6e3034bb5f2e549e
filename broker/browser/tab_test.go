package browser_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
)

const never = "new Promise(resolve => { window.keep = resolve })"

var tabPromises = []promise{
	{"commands keep their order, from before the attachment", func(f *fixture) {
		tab := f.open("/")
		f.must(tab.Detach(browsertest.Context(f)))
		var want strings.Builder
		for i := range 300 {
			tab.Start(script(fmt.Sprintf(`window.order = (window.order ?? "") + "%d,"`, i)))
			fmt.Fprintf(&want, "%d,", i)
		}
		if got := tab.evaluate("order"); got != want.String() {
			f.Errorf("order = %s", got)
		}
	}},
	{"an event is heard before the reply that follows it", func(f *fixture) {
		tab := f.open("/")
		tab.send("Runtime.enable", nil)
		var heard atomic.Int32
		stop := tab.Listen(func(e browser.Event) {
			if e.Method == "Runtime.consoleAPICalled" && e.Session == "" {
				heard.Add(1)
			}
		})
		for i := range int32(20) {
			if tab.evaluate("console.log(1)"); heard.Load() != i+1 {
				f.Fatalf("heard %d events after %d replies", heard.Load(), i+1)
			}
		}
		stop()
		if tab.evaluate("console.log(1)"); heard.Load() != 20 {
			f.Error("a stopped listener heard an event")
		}
	}},
	{"megabytes of any text pass both ways", func(f *fixture) {
		text := strings.Repeat("é漢😀<\"\\}", 200_000)
		if got := f.open("/").evaluate(string(gjson.AppendJSONString(nil, text))); got != text {
			f.Errorf("got %d bytes back for %d", len(got), len(text))
		}
	}},
	{"a refusal is a CDPError", func(f *fixture) {
		_, err := f.open("/").try(browser.Command{Method: "Page.noSuchMethod"})
		if refusal, ok := errors.AsType[*browser.CDPError](err); !ok || refusal.Code != -32601 {
			f.Errorf("err = %#v", err)
		}
	}},
	{"a cross-site frame is a child session of its own tab only", func(f *fixture) {
		tab := f.open("/framed")
		tab.send("Target.setAutoAttach", object{"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false})
		inFrame := script("location.hostname")
		inFrame.Session = gjson.GetBytes(tab.await("Target.attachedToTarget").Params, "sessionId").Str
		if result, err := tab.try(inFrame); gjson.GetBytes(result, "result.value").Str != "other.test" {
			f.Errorf("in the frame: %s, %v", result, err)
		}
		if result, err := f.open("/").try(inFrame); err == nil {
			f.Errorf("another tab reached the frame: %s", result)
		}

		stuck := script(never)
		stuck.Session = inFrame.Session
		pending := tab.Start(stuck)
		tab.evaluate("document.querySelector('iframe').remove()")
		ctx := browsertest.Context(f)
		if _, err := pending.Wait(ctx); err == nil || ctx.Err() != nil {
			f.Errorf("a command in a removed frame ended with %v", err)
		}
	}},
	{"a detach is heard once, ends open commands, and the next attaches again", func(f *fixture) {
		tab := f.open("/")
		pending := tab.Start(script(never))
		tab.evaluate("1")
		f.must(tab.Detach(browsertest.Context(f)))
		if _, err := pending.Wait(browsertest.Context(f)); !errors.Is(err, browser.ErrDetached) {
			f.Errorf("the open command ended with %v", err)
		}
		f.must(tab.Detach(browsertest.Context(f)))
		if got := tab.evaluate("1+1"); got != "2" {
			f.Errorf("1+1 = %s", got)
		}
		if heard := tab.events.matching(func(e browser.Event) bool { return e.Method == browser.EventDetached }); len(heard) != 1 {
			f.Errorf("heard %d detaches", len(heard))
		}
	}},
	{"a download lands in the browser's own folder", func(f *fixture) {
		tab := f.open("/")
		tab.evaluate("location = '/invoice'")
		begun := gjson.ParseBytes(tab.await("Page.downloadWillBegin").Params)
		path, err := tab.Download(browsertest.Context(f), begun.Get("guid").Str, begun.Get("url").Str)
		f.must(err)
		if content, _ := os.ReadFile(path); string(content) != "42 euros" || path != filepath.Join(f.Downloads, "invoice.txt") {
			f.Errorf("%s holds %q", path, content)
		}
	}},
	{"an outcome is found by its key", func(f *fixture) {
		tab, slow := f.open("/"), script("new Promise(resolve => setTimeout(resolve, 50, 'late'))")
		slow.Op = "slow"
		tab.Start(slow)
		if result, err := f.Browser.Outcome(browsertest.Context(f), "slow"); gjson.GetBytes(result, "result.value").Str != "late" {
			f.Errorf("outcome = %s, %v", result, err)
		}
		if _, err := f.Browser.Outcome(browsertest.Context(f), "never sent"); !errors.Is(err, browser.ErrOutcomeUnknown) {
			f.Errorf("an unknown key gave %v", err)
		}
	}},
}
