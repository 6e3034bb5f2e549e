package extra_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

var (
	browsers = map[browsertest.Driver]*browsertest.Chromium{}
	port     string
)

func TestMain(m *testing.M) {
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	port = server.URL[strings.LastIndex(server.URL, ":"):]
	drivers := []browsertest.Driver{browsertest.Extension, browsertest.Direct}
	launched := make([]*browsertest.Chromium, len(drivers))
	var launches errgroup.Group
	for i, driver := range drivers {
		launches.Go(func() (err error) {
			launched[i], err = browsertest.Launch(browsertest.Options{Driver: driver})
			return err
		})
	}
	err := launches.Wait()
	for i, chromium := range launched {
		if browsers[drivers[i]] = chromium; chromium != nil {
			defer chromium.Close()
		}
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

// site is the address of a path on a host. The rules close blocked.test.
func site(host, path string) string { return "http://" + host + port + path }

func serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
	w.Header().Set("Access-Control-Allow-Credentials", "true")
	switch r.URL.Path {
	case "/echo":
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s\n", r.Method, body)
		_ = r.Header.Write(w)
	case "/redirect":
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	case "/login":
		http.SetCookie(w, &http.Cookie{Name: "id", Value: "SECRET-cookie"})
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"user":"public name","access_token":"SECRET-token"}`)
	case "/binary":
		_, _ = w.Write([]byte{0, 255, 1})
	case "/endless.bin", "/report.bin":
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write(make([]byte, 10_000))
		if _ = http.NewResponseController(w).Flush(); r.URL.Path == "/endless.bin" {
			<-r.Context().Done()
		}
	case "/missing":
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, `<!doctype html><meta name=viewport content="width=device-width"><link rel=icon href="data:,">
			<title>Page %s</title><p>%s</p>`, r.URL.Path, r.FormValue("text"))
	}
}

// session plays the broker for one agent.
type session struct {
	*testing.T
	page.Host
	page.Call
	driver   browsertest.Driver
	chromium *browsertest.Chromium
	folder   string
	tabs     map[string]*heldTab
	own      []*extra.Tab
	paused   atomic.Bool
	// agrees is the person's answer to any question.
	agrees bool
	// askedToRead counts how often a tab was asked whether it may be seen.
	askedToRead atomic.Int32
}

type heldTab struct {
	*extra.Tab
	id   browser.TabID
	page *page.Page
}

func newSession(t *testing.T, driver browsertest.Driver) *session {
	return &session{T: t, driver: driver, chromium: browsers[driver], folder: t.TempDir(), tabs: map[string]*heldTab{}}
}

func onBothDrivers(t *testing.T, test func(*session)) {
	t.Parallel()
	aloneOnBothDrivers(t, test)
}

// aloneOnBothDrivers is for a test of windows, into which other tests would open their tabs.
func aloneOnBothDrivers(t *testing.T, test func(*session)) {
	for driver := range browsers {
		t.Run(string(driver), func(t *testing.T) {
			t.Parallel()
			test(newSession(t, driver))
		})
	}
}

func (s *session) Browser() browser.Browser  { return s.chromium.Browser }
func (s *session) Tab(ref string) *extra.Tab { return s.tabs[ref].Tab }
func (s *session) OwnTabs() []*extra.Tab     { return s.own }
func (s *session) MayRead(url string) bool   { return !strings.Contains(url, "//blocked.test") }
func (s *session) ExchangeFolder() string    { return s.folder }
func (s *session) Proceed() error            { return nil }
func (s *session) Begin(int) error           { return nil }
func (s *session) GuardsDocuments() bool     { return false }
func (s *session) ReserveRefs(int)           {}

func (s *session) Approve(_ context.Context, step model.Step, _ page.Target) (bool, error) {
	if step.Confirm != "" && !s.agrees {
		return true, model.Fail(model.Denied, "The person said no.")
	}
	return step.Confirm != "", nil
}

func (s *session) Admit(_ context.Context, url string) (string, error) {
	if !s.MayRead(url) {
		return "", model.Fail(model.SiteBlocked, "The site is blocked.")
	}
	return url, nil
}

func (s *session) OpenFile(name string) (*os.File, error) {
	return os.Open(filepath.Join(s.folder, name))
}

func (s *session) CreateFile(name string) (*os.File, error) {
	if !filepath.IsLocal(name) {
		return nil, model.Fail(model.FileNotAllowed, "That is outside the exchange folder.")
	}
	return os.OpenFile(filepath.Join(s.folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

func (s *session) Adopt(_ context.Context, info browser.TabInfo) (*extra.Tab, error) {
	ref, cdp := fmt.Sprint("t", len(s.tabs)+1), s.Browser().Tab(info.ID)
	held := &heldTab{id: info.ID, page: page.New(cdp, s, 1)}
	held.Tab = extra.NewTab(ref, info.ID, cdp, held.page, func() bool {
		s.askedToRead.Add(1)
		return !s.paused.Load()
	})
	s.tabs[ref], s.own = held, append(s.own, held.Tab)
	s.Cleanup(func() {
		held.Close()
		held.page.Close()
		s.must(s.Browser().CloseTabs(s.ctx(), info.ID))
	})
	return held.Tab, nil
}

func (s *session) ctx() context.Context { return browsertest.Context(s.T) }

func (s *session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// open opens the session's next tab: t1, then t2, and so on.
func (s *session) open(url string) *heldTab {
	s.Helper()
	info, err := s.Browser().OpenTab(s.ctx(), "")
	s.must(err)
	_, _ = s.Adopt(s.ctx(), info)
	tab := s.tabs[fmt.Sprint("t", len(s.tabs))]
	s.visit(tab, url)
	return tab
}

func (s *session) visit(tab *heldTab, url string) {
	s.Helper()
	_, err := tab.page.Navigate(s.ctx(), s, url)
	s.must(err)
}

func (s *session) evaluate(tab *heldTab, expression string) string {
	s.Helper()
	result, err := s.Browser().Tab(tab.id).Start(browser.Command{
		Method: "Runtime.evaluate", Params: map[string]any{"expression": expression, "awaitPromise": true, "userGesture": true},
	}).Wait(s.ctx())
	s.must(err)
	if thrown := gjson.GetBytes(result, "exceptionDetails.exception.description"); thrown.Exists() {
		s.Fatal(thrown.Str)
	}
	return gjson.GetBytes(result, "result.value").String()
}

func (s *session) expect(tab *heldTab, expression, want string) {
	s.Helper()
	if got := s.evaluate(tab, expression); got != want {
		s.Errorf("%s = %q, want %q", expression, got, want)
	}
}

// reply is what an agent would read.
type reply struct {
	t    *testing.T
	text string
	err  error
}

// run calls a tool with arguments written as the inside of a JSON object, with ' for ".
func run[Args any](s *session, tool func(Args) (extra.Action, error), format string, values ...any) reply {
	s.Helper()
	var args Args
	decoder := json.NewDecoder(strings.NewReader("{" + fmt.Sprintf(strings.ReplaceAll(format, "'", `"`), values...) + "}"))
	decoder.DisallowUnknownFields()
	s.must(decoder.Decode(&args))
	action, err := tool(args)
	if err != nil {
		return reply{s.T, "", err}
	}
	text, err := action.Run(s.ctx(), s)
	return reply{s.T, text, err}
}

func (r reply) says(parts ...string) reply {
	r.t.Helper()
	if r.err != nil {
		r.t.Fatalf("failed with %v", r.err)
	}
	for _, part := range parts {
		if !strings.Contains(r.text, part) {
			r.t.Errorf("%q is missing from:\n%s", part, r.text)
		}
	}
	return r
}

func (r reply) omits(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if r.says(); strings.Contains(r.text, part) {
			r.t.Errorf("%q is in:\n%.3000s", part, r.text)
		}
	}
	return r
}

func (r reply) fails(code model.Code) {
	r.t.Helper()
	if !model.HasCode(r.err, code) {
		r.t.Errorf("got %q, %v; want %s", r.text, r.err, code)
	}
}

func (s *session) file(name string) reply {
	content, err := os.ReadFile(filepath.Join(s.folder, name))
	return reply{s.T, string(content), err}
}

// tool runs an outside program. An argument that starts with @ is a file in the exchange folder.
func (s *session) tool(name string, args ...string) reply {
	for i, arg := range args {
		if file, ok := strings.CutPrefix(arg, "@"); ok {
			args[i] = filepath.Join(s.folder, file)
		}
	}
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w: %.2000s", name, err, out)
	}
	return reply{s.T, string(out), err}
}
