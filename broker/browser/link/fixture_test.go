package link_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/extension"
)

// What both drivers promise is tested in package browser. These tests are about the extension's own.

type object = map[string]any

type fixture struct {
	*testing.T
	*browsertest.Chromium
	site string
}

func launch(t *testing.T, opts browsertest.Options) fixture {
	if opts.Driver == "" {
		opts.Driver = browsertest.Extension
	}
	chromium, err := browsertest.Launch(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(chromium.Close)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/invoice" {
			w.Header().Set("Content-Disposition", `attachment; filename="invoice.txt"`)
			fmt.Fprint(w, r.URL.RawQuery)
			return
		}
		fmt.Fprintf(w, "<title>%s</title><body>", r.URL.Path)
	}))
	t.Cleanup(site.Close)
	return fixture{t, chromium, site.URL}
}

// run runs a subtest on the same browser.
func (f fixture) run(name string, test func(fixture)) {
	f.Run(name, func(t *testing.T) { test(fixture{t, f.Chromium, f.site}) })
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func script(expression string) browser.Command {
	return browser.Command{Method: "Runtime.evaluate", Params: object{"expression": expression, "awaitPromise": true, "userGesture": true}}
}

func (f fixture) try(tab browser.TabID, command browser.Command) (json.RawMessage, error) {
	return f.Browser.Tab(tab).Start(command).Wait(browsertest.Context(f))
}

func (f fixture) send(tab browser.TabID, method string, params any) {
	f.Helper()
	_, err := f.try(tab, browser.Command{Method: method, Params: params})
	f.must(err)
}

func (f fixture) evaluate(tab browser.TabID, expression string) string {
	f.Helper()
	result, err := f.try(tab, script(expression))
	f.must(err)
	return gjson.GetBytes(result, "result.value").String()
}

func (f fixture) chrome(function string, args ...any) gjson.Result {
	f.Helper()
	result, err := f.Browser.Chrome(browsertest.Context(f), function, args...)
	f.must(err)
	return gjson.ParseBytes(result)
}

// number is an ID as chrome.* wants it.
func number[ID ~string](id ID) json.Number { return json.Number(id) }

func (f fixture) open(path string) browser.TabID {
	f.Helper()
	info, err := f.Browser.OpenTab(browsertest.Context(f), "")
	f.must(err)
	f.Cleanup(func() { f.must(f.Browser.CloseTabs(browsertest.Context(f), info.ID)) })
	f.send(info.ID, "Page.enable", nil)
	f.send(info.ID, "Page.navigate", object{"url": f.site + path})
	f.awaitTitle(info.ID, path)
	return info.ID
}

func (f fixture) awaitTitle(tab browser.TabID, title string) {
	f.Helper()
	browsertest.Eventually(f, "the title is "+title, func() bool { return f.chrome("tabs.get", number(tab)).Get("title").Str == title })
}

// targets lists the browser's targets whose URL has the prefix, from outside the extension.
func (f fixture) targets(prefix string) []gjson.Result {
	f.Helper()
	result, err := f.Command("Target.getTargets", object{"filter": []object{{"type": "tab", "exclude": true}, {}}})
	f.must(err)
	return slices.DeleteFunc(gjson.GetBytes(result, "targetInfos").Array(), func(target gjson.Result) bool {
		return !strings.HasPrefix(target.Get("url").Str, prefix)
	})
}

func (f fixture) awaitDisconnect() {
	f.Helper()
	select {
	case <-f.Browser.Done():
	case <-browsertest.Context(f).Done():
		f.Fatal("the connection did not end")
	}
}

// stopWorker stops the extension's worker as Chrome might, and takes the connection of the next one.
func (f fixture) stopWorker() {
	f.Helper()
	browsertest.Eventually(f, "the watchdog is up", func() bool { return len(f.targets(extension.Origin+"ui/watchdog")) > 0 })
	_, err := f.Command("Target.closeTarget", object{"targetId": f.targets(extension.Origin + "worker")[0].Get("targetId").Str})
	f.must(err)
	f.awaitDisconnect()
	f.must(f.Reconnect())
}

// heard collects what arrives on the read loop.
type heard[T any] struct {
	mu    sync.Mutex
	items []T
}

func (h *heard[T]) add(item T) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.items = append(h.items, item)
}

func (h *heard[T]) all() []T {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.items)
}

func (h *heard[T]) first(t testing.TB) T {
	t.Helper()
	browsertest.Eventually(t, "something is heard", func() bool { return len(h.all()) > 0 })
	return h.all()[0]
}

func (f fixture) listen(tab browser.TabID, method string) *heard[gjson.Result] {
	events := &heard[gjson.Result]{}
	f.Browser.Tab(tab).Listen(func(e browser.Event) {
		if e.Method == method {
			events.add(gjson.ParseBytes(e.Params))
		}
	})
	return events
}

type observer struct {
	opened, changed heard[browser.TabInfo]
	gestures        heard[browser.Gesture]
}

func (f fixture) observe() *observer {
	o := &observer{}
	f.Browser.Observe(o)
	return o
}

// latest is the last that was reported of a tab.
func (o *observer) latest(id browser.TabID) (latest browser.TabInfo) {
	for _, tab := range o.changed.all() {
		if tab.ID == id {
			latest = tab
		}
	}
	return latest
}

func (o *observer) TabOpened(tab browser.TabInfo)  { o.opened.add(tab) }
func (o *observer) TabChanged(tab browser.TabInfo) { o.changed.add(tab) }
func (o *observer) TabReplaced(_, _ browser.TabID) {}
func (o *observer) TabClosed(browser.TabID)        {}
func (o *observer) Gesture(g browser.Gesture)      { o.gestures.add(g) }
