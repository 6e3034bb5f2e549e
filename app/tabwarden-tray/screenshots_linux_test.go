//go:build screenshots

package main

import (
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/window"
)

// TestScreenshots photographs the real app, with real agents at work, for the README and docs.
func TestScreenshots(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(serveShop))
	defer site.Close()
	// Each site goes by its bare name, without a port.
	d := newDesk(t, fmt.Sprintf("TABWARDEN_BROWSER_ARGS=%s '--host-resolver-rules=MAP *.test %s, MAP * ~NOTFOUND'", browsertest.BrowserArgs(), site.Listener.Addr()))
	d.output("display", "-size", "8x8", "-window", "root", "xc:#c9cdea")
	d.startTray()
	main := d.window(mainTitle)

	apptest.Do(t, d.App, control.LabelProfile, control.Label{Profile: d.startOwnBrowser(), Name: new("Personal")})
	for _, name := range []string{"Shop 7", "Shop 8", "Shop 9", "Shop 12"} {
		apptest.Do(t, d.App, control.CreateProfile, control.NewProfile{Name: name, Group: "Shops"})
	}
	apptest.Do(t, d.App, control.CreateProfile, control.NewProfile{Name: "Research"})
	claude, codex, cursor := d.Agent(t, "claude-desktop"), d.Agent(t, "codex"), d.Agent(t, "cursor")
	open := func(agent *apptest.Agent, profile, task, url string) string {
		waiting := agent.Pending("browser_open", model.OpenArgs{Profile: profile, Task: task, URL: url})
		d.answer(3, 3)
		return agent.Call("browser_wait", waiting).Tab.Ref
	}
	invoices := open(codex, "Shop 7", "Collect this month's invoices", "http://seller.test/Invoices")
	codex.Call("browser_open", model.OpenArgs{Profile: "Shop 7", Task: "Collect this month's invoices", URL: "http://seller.test/Statements"})
	checkout := open(claude, "Shop 8", "Reorder packaging", "http://supplies.test/Checkout")
	open(cursor, "Shop 9", "Check the return requests", "http://market.test/Returns")
	apptest.Do(t, d.App, control.Pause, control.Scope{Profile: "Shop 9"})

	d.output("xdotool", "mousemove", 0, 0)
	for name, view := range map[string]window.View{"window": window.Workspaces, "profiles": window.Profiles, "activity": window.Activity} {
		d.output("xdotool", "windowactivate", "--sync", main.id, "key", fmt.Sprint("ctrl+", int(view)))
		codex.Act(invoices, model.Step{Do: "click", Name: "Download all"})
		d.photograph(name, main)
	}

	claude.Pending("browser_act", model.ActArgs{Tab: checkout, Steps: []model.Step{{Do: "click", Name: "Pay $1,249.00 now"}}})
	d.photograph("popup", d.window(popupTitle))
	d.output("xdotool", "windowunmap", d.window(popupTitle).id, "windowunmap", main.id)
	if !d.point(line{4, 13}, pauseOrLift) {
		t.Fatal("the menu did not open")
	}
	menus, panel := d.menus(), d.window("panel")
	left, top := menus[1].x-24, menus[0].y-24
	d.photograph("tray-menu", area{x: left, y: top, width: panel.width - left, height: panel.y + panel.height - top})
}

func serveShop(w http.ResponseWriter, r *http.Request) {
	page := map[string]any{"Site": r.Host, "Title": strings.TrimPrefix(r.URL.Path, "/"), "Button": "Download all", "Color": template.CSS("#0f766e")}
	switch r.Host {
	case "supplies.test":
		page["Button"], page["Color"] = "Pay $1,249.00 now", template.CSS("#d9590f")
	case "market.test":
		page["Color"] = template.CSS("#2557c7")
	}
	_ = template.Must(template.ParseFiles("testdata/shop.tmpl")).Execute(w, page)
}

// photograph gives thumbnails time to arrive, and then saves a part of the screen.
func (d *desk) photograph(name string, part area) {
	time.Sleep(3 * time.Second)
	file, err := filepath.Abs(filepath.Join("..", "..", "docs", "images", name+".png"))
	must(d.t, err)
	must(d.t, d.command("import", "-silent", "-window", "root", "-crop", part.geometry(), "+repage", "-strip", file).Run())
}
