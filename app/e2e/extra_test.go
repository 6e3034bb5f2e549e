package e2e

import (
	"image/gif"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestTheExtraToolsGoTheSameRoad(t *testing.T) {
	app := apptest.New(t, apptest.Options{})
	connect := func(t *testing.T) *apptest.Agent { return app.Agent(t, "extras", "TABWARDEN_SESSION=extras") }
	url := apptest.Page(t, `<title>Counter</title><button onclick="count.textContent++">Add</button><h1 id=count>0</h1>`)
	tab := connect(t).Open(url).Tab.Ref
	newTab := func(reply string) string {
		return regexp.MustCompile(`(?:opened|as) (t\d+)`).FindStringSubmatch(reply)[1]
	}

	t.Run("a GIF gets a frame for each step and lands in the exchange folder", func(t *testing.T) {
		agent := connect(t)
		agent.Call("browser_record", model.RecordArgs{Action: "start_gif", Tab: tab, PerAction: true})
		agent.Act(tab, click("Add"), click("Add"), click("Add"))
		agent.Fails(model.FileNotAllowed, "browser_record", model.RecordArgs{Action: "stop_gif", Tab: tab, SaveAs: "../../out.gif"})
		agent.Call("browser_record", model.RecordArgs{Action: "stop_gif", Tab: tab, SaveAs: "films/adding.gif"})
		file, err := os.Open(filepath.Join(app.Home.Exchange(), "films", "adding.gif"))
		must(t, err)
		defer file.Close()
		film, err := gif.DecodeAll(file)
		if must(t, err); len(film.Image) < 4 {
			t.Errorf("three clicks made %d frames", len(film.Image))
		}
		wantIn(t, agent.Call("browser_data", model.DataArgs{Action: "files"}).Body, "films/adding.gif")
		agent.Fails(model.FileNotAllowed, "browser_data", model.DataArgs{Action: "read_file", Name: app.Home.Path("runtime.json")})
	})

	t.Run("a fetch with a key is sent once", func(t *testing.T) {
		agent := connect(t)
		var posts atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			posts.Add(1)
			w.Header().Set("Access-Control-Allow-Origin", strings.TrimSuffix(url, "/"))
			w.Header().Set("Access-Control-Allow-Credentials", "true")
		}))
		defer server.Close()
		for range 2 {
			order := model.DataArgs{Action: "fetch", Tab: tab, URL: server.URL, Form: []string{"item=1"}, IdempotencyKey: "order"}
			wantIn(t, agent.Call("browser_data", order).Body, "status 200")
		}
		if posts.Load() != 1 {
			t.Errorf("the server saw %d posts", posts.Load())
		}
	})

	t.Run("cookies need the data tick, and keep to the site rules", func(t *testing.T) {
		agent := connect(t)
		set := model.DataArgs{Action: "set_cookie", Tab: tab, Domain: "bank.test", Name: "id", Value: new("42")}
		waiting := agent.Pending("browser_data", set)
		apptest.Do(t, app, control.Confirm, control.Answer{Ref: app.Confirmation(t).Ref, Choice: control.Always})
		agent.Call("browser_wait", waiting)
		all := model.DataArgs{Action: "cookies", Tab: tab, Domain: "*"}
		wantIn(t, agent.Call("browser_data", all).Body, "bank.test")
		apptest.Do(t, app, control.SetRule, control.Rule{Site: "bank.test", Verdict: control.Block})
		wantNotIn(t, agent.Call("browser_data", all).Body, "bank.test")
		agent.Fails(model.SiteBlocked, "browser_data", set)
		agent.Fails(model.URLNotAllowed, "browser_arrange", model.ArrangeArgs{Action: "new_window", URL: "chrome://settings"})
	})

	t.Run("a mock cannot stand in for a blocked site, and clicks land on an emulated phone", func(t *testing.T) {
		agent := connect(t)
		agent.Call("browser_emulate", model.EmulateArgs{Action: "mock", Tab: tab, URL: "bank.test", Body: "<h1>Bank</h1>"})
		agent.Fails(model.SiteBlocked, "browser_open", model.OpenArgs{Tab: tab, URL: "http://bank.test/"})
		agent.Call("browser_emulate", model.EmulateArgs{Action: "set", Tab: tab, Device: "iphone"})
		agent.Call("browser_open", model.OpenArgs{Tab: tab, URL: url})
		wantIn(t, agent.Act(tab, click("Add")).Body, `"1"`)
		agent.Call("browser_emulate", model.EmulateArgs{Action: "reset", Tab: tab})
	})

	t.Run("arranged tabs stay the agent's own", func(t *testing.T) {
		agent := connect(t)
		arrange := func(args model.ArrangeArgs) string { return agent.Call("browser_arrange", args).Body }
		twin := newTab(arrange(model.ArrangeArgs{Action: "duplicate", Tabs: []string{tab}}))
		for _, action := range []string{"pin", "unpin", "ungroup", "discard"} {
			arrange(model.ArrangeArgs{Action: action, Tabs: []string{twin}})
		}
		agent.Call("browser_open", model.OpenArgs{Tab: twin, URL: url})
		wantIn(t, agent.Act(twin, click("Add")).Body, `"1"`)
		agent.Call("browser_open", model.OpenArgs{Tab: tab, URL: url})
		arrange(model.ArrangeArgs{Action: "zoom", Tabs: []string{tab}, Zoom: 2})
		wantIn(t, agent.Act(tab, click("Add")).Body, `"1"`)

		windowed := newTab(arrange(model.ArrangeArgs{Action: "new_window", URL: url, Width: 700, Height: 500}))
		arrange(model.ArrangeArgs{Action: "move", Tabs: []string{twin}, To: windowed})
		wantIn(t, arrange(model.ArrangeArgs{Action: "search", Find: "counter"}), tab+" ", twin+" ", windowed+" ")
		wantIn(t, arrange(model.ArrangeArgs{Action: "close_window", Tabs: []string{windowed}}), twin, windowed)
	})

	t.Run("a pause stops them all", func(t *testing.T) {
		agent := connect(t)
		apptest.Do(t, app, control.Pause, control.Scope{})
		agent.Fails(model.Paused, "browser_arrange", model.ArrangeArgs{Action: "search"})
		agent.Fails(model.Paused, "browser_data", model.DataArgs{Action: "files"})
		agent.Fails(model.Paused, "browser_record", model.RecordArgs{Action: "pdf", Tab: tab})
		agent.Fails(model.Paused, "browser_emulate", model.EmulateArgs{Action: "status", Tab: tab})
	})
}
