package profiles

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/extension"
)

// live is a managed profile on real Chromium.
type live struct {
	*testing.T
	*Managed
	listener *browsertest.Listener
	site     string
	browser  browser.Browser
}

func newLive(t *testing.T, display string) *live {
	t.Setenv("DISPLAY", display)
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	l := &live{T: t, Managed: newManaged(t, home.Config{Browser: browsertest.Executable(), BrowserArgs: browsertest.Flags()})}
	var err error
	l.listener, err = browsertest.ListenForExtensions(l.home)
	must(t, err)
	t.Cleanup(l.listener.Close)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/invoice" {
			w.Header().Set("Content-Disposition", `attachment; filename="invoice.txt"`)
		}
		fmt.Fprint(w, "hello")
	}))
	t.Cleanup(site.Close)
	l.site = site.URL
	return l
}

func (l *live) start(token string) browser.Info {
	l.Helper()
	must(l.T, l.Start(browsertest.Context(l), "p", token))
	return l.accept()
}

func (l *live) accept() browser.Info {
	l.Helper()
	b, err := l.listener.Accept(browsertest.Context(l))
	must(l.T, err)
	l.Cleanup(func() { b.Close() })
	l.browser = b
	return b.Info()
}

func (l *live) open() browser.Tab {
	l.Helper()
	info, err := l.browser.OpenTab(browsertest.Context(l), "")
	must(l.T, err)
	tab := l.browser.Tab(info.ID)
	l.send(tab, "Page.enable", nil)
	l.send(tab, "Page.navigate", map[string]any{"url": l.site})
	return tab
}

func (l *live) send(tab browser.Tab, method string, params any) gjson.Result {
	l.Helper()
	result, err := tab.Start(browser.Command{Method: method, Params: params}).Wait(browsertest.Context(l))
	must(l.T, err)
	return gjson.ParseBytes(result)
}

func (l *live) evaluate(tab browser.Tab, expression string) string {
	l.Helper()
	return l.send(tab, "Runtime.evaluate", map[string]any{"expression": expression}).Get("result.value").String()
}

// browserID reads the browser's process ID from the lock that it keeps in its data folder.
func (l *live) browserID() int {
	owner, err := os.Readlink(l.home.Path("profiles", "p", "data", "SingletonLock"))
	must(l.T, err)
	id, err := strconv.Atoi(owner[strings.LastIndex(owner, "-")+1:])
	must(l.T, err)
	return id
}

func TestLoginsAndIdentityOutlastAStopAndAKill(t *testing.T) {
	display, stopDisplay, err := browsertest.StartXvfb()
	must(t, err)
	t.Cleanup(stopDisplay)
	l := newLive(t, display)
	first := l.start("one")
	tab := l.open()
	l.evaluate(tab, `document.cookie = "lasting=1; max-age=9999"; document.cookie = "session=2"; document.cookie`)
	if got := l.evaluate(tab, "navigator.webdriver"); got != "false" || first.LaunchToken != "one" || first.Identity == "" {
		t.Errorf("navigator.webdriver = %s in %+v", got, first)
	}
	if command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", l.browserID())); strings.Contains(string(command), "--remote-debugging-port") {
		t.Errorf("it has a debugging port: %s", command)
	}

	for token, end := range []func(){
		func() { must(t, l.Stop(browsertest.Context(t), "p")) },
		func() { must(t, syscall.Kill(l.browserID(), syscall.SIGKILL)) },
	} {
		end()
		browsertest.Eventually(t, "the keeper has gone with its browser", func() bool { return !l.Running("p") })
		again := l.start(strconv.Itoa(token))
		if again.Identity != first.Identity || again.Run == first.Run || again.LaunchToken != strconv.Itoa(token) {
			t.Errorf("%+v became %+v", first, again)
		}
		if got := l.evaluate(l.open(), "document.cookie"); got != "lasting=1; session=2" {
			t.Errorf("start %d has the cookies %q", token+2, got)
		}
		if inventory, err := l.browser.Inventory(browsertest.Context(t)); err != nil || len(inventory.Tabs) != 2 {
			t.Errorf("old tabs came back: %+v, %v", inventory.Tabs, err)
		}
	}
}

func TestHeadlessDownloadsStayInTheHomeAndAnUpgradeArrives(t *testing.T) {
	l := newLive(t, "")
	before := l.start("token")
	tab, begun := l.open(), make(chan gjson.Result, 1)
	tab.Listen(func(e browser.Event) {
		if e.Method == "Page.downloadWillBegin" {
			begun <- gjson.ParseBytes(e.Params)
		}
	})
	l.evaluate(tab, `location = "/invoice"`)
	download := <-begun
	path, err := tab.Download(browsertest.Context(t), download.Get("guid").Str, download.Get("url").Str)
	if err != nil || filepath.Dir(path) != l.home.Path("profiles", "p", "downloads") {
		t.Errorf("downloaded to %s, %v", path, err)
	}

	defer func(version string) { model.Version = version }(model.Version)
	model.Version = "7.0.0"
	_, err = extension.Install(l.home)
	must(t, err)
	if running := l.accept(); running.ExtensionVersion != "7.0.0" || running.Identity != before.Identity || running.Run != before.Run {
		t.Errorf("upgraded while running: %+v", running)
	}
	must(t, l.Stop(browsertest.Context(t), "p"))
	model.Version = "8.0.0"
	if restarted := l.start("token"); restarted.ExtensionVersion != "8.0.0" || restarted.Identity != before.Identity || restarted.Run == before.Run {
		t.Errorf("upgraded while stopped: %+v", restarted)
	}
}
