package page

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
)

var chromium *browsertest.Chromium

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	var err error
	if chromium, err = browsertest.Launch(browsertest.Options{}); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	chromium.Close()
	os.Exit(code)
}

// tab is a Page in a background tab, with a site of its own. It is that Page's Host and Call too.
type tab struct {
	*Page
	t       testing.TB
	ctx     context.Context
	browser browser.Browser
	id      browser.TabID
	mux     *http.ServeMux
	server  *httptest.Server
	dir     string
	// opened is the reply to the last visit.
	opened string

	reserved, observations, stops atomic.Int64
	// blocked is a part of the URLs that the rules refuse.
	blocked atomic.Pointer[string]
	approve func(model.Step, Target) (bool, error)
	proceed func() error

	hitsMu sync.Mutex
	hits   []string
}

// open shows a page in a new tab of the shared browser, and lets the test run beside others.
func open(t *testing.T, html string) *tab {
	t.Helper()
	t.Parallel()
	b := newTab(t, chromium.Browser)
	b.show(html)
	return b
}

func newTab(t testing.TB, in browser.Browser) *tab {
	t.Helper()
	b := &tab{t: t, ctx: browsertest.Context(t), browser: in, mux: http.NewServeMux(), dir: t.TempDir()}
	b.server = httptest.NewServer(b.mux)
	b.mux.HandleFunc("/favicon.ico", func(http.ResponseWriter, *http.Request) {})
	b.mux.HandleFunc("/hit", func(_ http.ResponseWriter, r *http.Request) {
		b.hitsMu.Lock()
		defer b.hitsMu.Unlock()
		b.hits = append(b.hits, r.URL.RawQuery)
	})
	info, err := in.OpenTab(b.ctx, "")
	b.must(err)
	b.id, b.Page = info.ID, New(in.Tab(info.ID), b, 1)
	t.Cleanup(func() {
		b.Close()
		_ = b.browser.CloseTabs(b.ctx, b.id)
		b.server.CloseClientConnections()
		b.server.Close()
	})
	return b
}

func (b *tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// serve serves HTML at a path. In it, {port} is the site's port, for frames on other *.test hosts.
func (b *tab) serve(path, html string) {
	html = strings.ReplaceAll(html, "{port}", b.server.URL[strings.LastIndex(b.server.URL, ":")+1:])
	b.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	})
}

var pagesShown atomic.Int64

// show opens a new page with this HTML, and returns its tree.
func (b *tab) show(html string) string {
	b.t.Helper()
	path := fmt.Sprint("/page", pagesShown.Add(1))
	b.serve(path, html)
	return b.visit(b.server.URL + path)
}

func (b *tab) visit(url string) string {
	b.t.Helper()
	result, err := b.Navigate(b.ctx, b, url)
	b.must(err)
	b.opened = result.Body
	return result.Body
}

func (b *tab) read(args model.ReadArgs) string {
	b.t.Helper()
	result, err := b.Read(b.ctx, b, args)
	b.must(err)
	return result.Body
}

// ref returns the ref that follows a line's head, such as `button "Save"`, in the present tree.
func (b *tab) ref(head string) string {
	b.t.Helper()
	tree := b.read(model.ReadArgs{MaxChars: maxBudget})
	match := regexp.MustCompile(regexp.QuoteMeta(head) + ` (@\d+)`).FindStringSubmatch(tree)
	if match == nil {
		b.t.Fatalf("no %s in:\n%s", head, tree)
	}
	return match[1]
}

// try runs steps that are written as JSON objects with commas between them, in Sprintf's manner.
func (b *tab) try(steps string, args ...any) (Result, error) {
	b.t.Helper()
	var act model.ActArgs
	b.must(json.Unmarshal([]byte("["+fmt.Sprintf(steps, args...)+"]"), &act.Steps))
	return b.Act(b.ctx, b, act)
}

func (b *tab) act(steps string, args ...any) string {
	b.t.Helper()
	result, err := b.try(steps, args...)
	if err != nil {
		b.t.Fatalf("%v\n%s", err, result.Body)
	}
	return result.Body
}

// fails runs steps that must fail with the code, and returns the message and the body.
func (b *tab) fails(code model.Code, steps string, args ...any) string {
	b.t.Helper()
	result, err := b.try(steps, args...)
	if !model.HasCode(err, code) {
		b.t.Fatalf("got %v, want %s\n%s", err, code, result.Body)
	}
	return err.Error() + "\n" + result.Body
}

func (b *tab) eval(script string) string {
	b.t.Helper()
	result, err := b.Evaluate(b.ctx, b, model.EvaluateArgs{Script: script})
	b.must(err)
	return result.Body
}

// is checks the JSON of a script's value.
func (b *tab) is(script, want string) {
	b.t.Helper()
	var got, wanted any
	value := b.eval(script)
	b.must(cmp.Or(json.Unmarshal([]byte(value), &got), json.Unmarshal([]byte(want), &wanted)))
	if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", wanted) {
		b.t.Errorf("%s = %s, want %s", script, value, want)
	}
}

func (b *tab) has(text string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (b *tab) lacks(text string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			b.t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func (b *tab) equal(got, want string) {
	b.t.Helper()
	if got != want {
		b.t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// requested lists the queries that the site's /hit has had.
func (b *tab) requested() string {
	b.hitsMu.Lock()
	defer b.hitsMu.Unlock()
	return strings.Join(b.hits, " ")
}

func (b *tab) takeNews() string { return strings.Join(b.TakeNews(), "\n") }

func (b *tab) ReserveRefs(next int)   { b.reserved.Store(int64(next)) }
func (b *tab) NewObservation() string { return fmt.Sprint("o", b.observations.Add(1)) }
func (b *tab) GuardsDocuments() bool  { return b.blocked.Load() != nil }
func (b *tab) StopPressed()           { b.stops.Add(1) }
func (b *tab) Begin(int) error        { return nil }

func (b *tab) MayRead(url string) bool {
	blocked := b.blocked.Load()
	return blocked == nil || !strings.Contains(url, *blocked)
}

func (b *tab) AdmitDocument(_ context.Context, url string) error {
	if b.MayRead(url) {
		return nil
	}
	return model.Fail(model.SiteBlocked, "The site is blocked.")
}

func (b *tab) CreateFile(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(b.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (b *tab) KeepDownload(path, saveAs string) (string, error) {
	kept := filepath.Join(b.dir, cmp.Or(saveAs, filepath.Base(path)))
	return kept, os.Rename(path, kept)
}

func (b *tab) Proceed() error {
	if b.proceed == nil {
		return nil
	}
	return b.proceed()
}

func (b *tab) Approve(_ context.Context, step model.Step, target Target) (bool, error) {
	if b.approve == nil {
		return false, nil
	}
	return b.approve(step, target)
}

func (b *tab) UploadPath(_ context.Context, name string) (string, error) {
	return filepath.Join(b.dir, name), nil
}
