package browser_test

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
)

// TestContract holds both drivers to what this package's comments promise.
func TestContract(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(serve))
	t.Cleanup(site.Close)
	for _, driver := range []browsertest.Driver{browsertest.Direct, browsertest.Extension} {
		t.Run(string(driver), func(t *testing.T) {
			t.Parallel()
			chromium, err := browsertest.Launch(browsertest.Options{Driver: driver})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(chromium.Close)
			seen := &observer{}
			chromium.Browser.Observe(seen)
			for _, promise := range slices.Concat(tabPromises, browserPromises) {
				t.Run(promise.name, func(t *testing.T) { promise.check(&fixture{t, chromium, site.URL, seen}) })
			}
		})
	}
}

type promise struct {
	name  string
	check func(*fixture)
}

func serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	switch r.URL.Path {
	case "/framed":
		fmt.Fprintf(w, `<iframe src="http://%s/inner"></iframe>`, strings.Replace(r.Host, "127.0.0.1", "other.test", 1))
	case "/invoice":
		w.Header().Set("Content-Disposition", `attachment; filename="invoice.txt"`)
		fmt.Fprint(w, "42 euros")
	default:
		fmt.Fprintf(w, "<title>%s</title>", r.URL.Path)
	}
}

type object = map[string]any

type fixture struct {
	*testing.T
	*browsertest.Chromium
	site string
	seen *observer
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) inventory() browser.Inventory {
	f.Helper()
	inventory, err := f.Browser.Inventory(browsertest.Context(f))
	f.must(err)
	return inventory
}

func (f *fixture) listed(id browser.TabID) (found browser.TabInfo) {
	for _, info := range f.inventory().Tabs {
		if info.ID == id {
			found = info
		}
	}
	return found
}

// open returns a new tab that has loaded a path of the site.
func (f *fixture) open(path string) *openTab {
	f.Helper()
	info, err := f.Browser.OpenTab(browsertest.Context(f), "")
	f.must(err)
	f.Cleanup(func() { f.must(f.Browser.CloseTabs(browsertest.Context(f), info.ID)) })
	tab := &openTab{Tab: f.Browser.Tab(info.ID), f: f, info: info}
	tab.Listen(tab.events.add)
	tab.send("Page.enable", nil)
	tab.send("Page.navigate", object{"url": f.site + path})
	browsertest.Eventually(f, "the page has loaded", func() bool {
		result, _ := tab.Start(script(`document.readyState + location.pathname`)).Wait(browsertest.Context(f))
		return gjson.GetBytes(result, "result.value").Str == "complete"+path
	})
	return tab
}

type openTab struct {
	browser.Tab
	f      *fixture
	info   browser.TabInfo
	events log[browser.Event]
}

func script(expression string) browser.Command {
	return browser.Command{Method: "Runtime.evaluate", Params: object{"expression": expression, "awaitPromise": true, "userGesture": true}}
}

func (t *openTab) try(command browser.Command) (json.RawMessage, error) {
	return t.Start(command).Wait(browsertest.Context(t.f))
}

func (t *openTab) send(method string, params any) {
	t.f.Helper()
	_, err := t.try(browser.Command{Method: method, Params: params})
	t.f.must(err)
}

func (t *openTab) evaluate(expression string) string {
	t.f.Helper()
	result, err := t.try(script(expression))
	t.f.must(err)
	return gjson.GetBytes(result, "result.value").String()
}

func (t *openTab) await(method string) browser.Event {
	t.f.Helper()
	return t.events.await(t.f, method+" is heard", func(e browser.Event) bool { return e.Method == method })
}

// log collects what arrives on a driver's read loop.
type log[T any] struct {
	mu    sync.Mutex
	items []T
}

func (l *log[T]) add(item T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.items = append(l.items, item)
}

func (l *log[T]) matching(wanted func(T) bool) []T {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.items), func(item T) bool { return !wanted(item) })
}

func (l *log[T]) await(t testing.TB, what string, wanted func(T) bool) T {
	t.Helper()
	browsertest.Eventually(t, what, func() bool { return len(l.matching(wanted)) > 0 })
	return l.matching(wanted)[0]
}

type observer struct {
	opened, changed log[browser.TabInfo]
	closed          log[browser.TabID]
}

func (o *observer) TabOpened(tab browser.TabInfo)  { o.opened.add(tab) }
func (o *observer) TabChanged(tab browser.TabInfo) { o.changed.add(tab) }
func (o *observer) TabClosed(tab browser.TabID)    { o.closed.add(tab) }
func (o *observer) TabReplaced(_, _ browser.TabID) {}
func (o *observer) Gesture(browser.Gesture)        {}
