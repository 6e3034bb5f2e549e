package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"tabwarden/broker/model"
)

func (b *tab) visitFails(code model.Code, url string) string {
	b.t.Helper()
	_, err := b.Navigate(b.ctx, b, url)
	if !model.HasCode(err, code) {
		b.t.Fatalf("%s gave %v, want %s", url, err, code)
	}
	return err.Error()
}

// on returns the address of a path of the tab's site under another host name.
func (b *tab) on(host, path string) string {
	return strings.Replace(b.server.URL, "127.0.0.1", host, 1) + path
}

func TestHistoryRedirectsAndFragments(t *testing.T) {
	b := open(t, `<title>One</title><button onclick="this.after('clicked')">First</button>`)
	b.visitFails(model.NavigationFailed, "forward")
	b.mux.Handle("/moved", http.RedirectHandler(b.on("other.test", "/meta"), http.StatusFound))
	b.serve("/meta", `<meta http-equiv=refresh content="0;url=/script">`)
	b.serve("/script", `<script>location.replace('/end')</script>`)
	b.serve("/end", `<title>End</title>Arrived`)
	result, err := b.Navigate(b.ctx, b, b.server.URL+"/moved")
	b.must(err)
	b.equal(result.URL+" "+result.Title+" "+result.Body, b.on("other.test", "/end")+" End Arrived")
	b.equal(b.visit("reload"), "Arrived")
	b.has(b.visit("back"), `button "First"`)
	b.has(b.act(`{"do":"click","name":"First"}`), "+ clicked")
	b.equal(b.visit("forward"), "Arrived")
	b.equal(b.visit(b.on("other.test", "/end#part")), "Arrived")
	b.equal(b.visit("back"), "Arrived")
}

func TestFailedLoads(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	b := open(t, fmt.Sprintf(`<a href=%q>Dead</a><a href=/empty>Empty</a><iframe src=%[1]q></iframe>`, closed.URL))
	b.has(b.opened, "(unreadable frame: could not be loaded)")
	b.mux.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	b.has(b.act(`{"do":"click","name":"Empty"}`), "nothing changed")
	b.has(b.fails(model.NavigationFailed, `{"do":"click","name":"Dead"}`), "ERR_CONNECTION_REFUSED", "step 1 ran")
	b.has(b.visitFails(model.NavigationFailed, closed.URL), "ERR_CONNECTION_REFUSED")
	b.has(b.visit(b.server.URL+"/missing"), "404 page not found")
	b.equal(b.takeNews(), "HTTP 404 Not Found")
	for _, url := range []string{"file://" + b.dir, "chrome://version", "javascript:1", "data:text/html,x", "view-source:" + b.server.URL, "example.test"} {
		b.visitFails(model.URLNotAllowed, url)
	}
}

func TestSlowResourcesAndWorkersDoNotHoldAPage(t *testing.T) {
	b := open(t, "")
	b.answerAfter("/never", time.Hour, "")
	b.has(b.show(`Ready <img src=/never><iframe src=/never?frame></iframe>
<script>new Worker(URL.createObjectURL(new Blob(['postMessage(1)']))).onmessage = () => document.body.append('worker ran')</script>`), "Ready")
	b.act(`{"do":"wait","text":"worker ran"}`)
}

func TestSiteRulesCoverEveryDocument(t *testing.T) {
	b := open(t, "")
	b.serve("/secret", "Secret")
	b.serve("/nest", `<iframe src="http://bad.test:{port}/hit?nested"></iframe>`)
	b.has(b.show(`<iframe src="http://bad.test:{port}/secret"></iframe>`), "Secret")
	b.blocked.Store(new("bad.test"))
	b.RulesChanged()
	b.has(b.read(model.ReadArgs{}), "not allowed by the site rules")

	b.mux.Handle("/moved", http.RedirectHandler(b.on("bad.test", "/hit?redirect"), http.StatusFound))
	b.show(`<a href="http://bad.test:{port}/hit?link">Link</a><iframe src="http://bad.test:{port}/hit?frame"></iframe><iframe src="http://fine.test:{port}/nest"></iframe>`)
	b.fails(model.SiteBlocked, `{"do":"click","name":"Link"}`)
	b.visitFails(model.SiteBlocked, b.server.URL+"/moved")
	b.has(b.read(model.ReadArgs{}), `link "Link"`)
	b.equal(b.requested(), "")
}

func TestMockedRequests(t *testing.T) {
	b := open(t, "")
	b.must(b.Intercept(b.ctx, []string{"*/api*"}, func(url, _ string) *Mock {
		return &Mock{Fail: strings.HasSuffix(url, "down"), Body: []byte("made up")}
	}))
	b.is(`[await (await fetch('/api')).text(), await fetch('/api/down').catch(() => 'failed')]`, `["made up","failed"]`)
}

func TestAFrameThatNavigatesOrGoes(t *testing.T) {
	b := open(t, "")
	b.serve("/one", `<a href="http://two.test:{port}/two">Onward</a>`)
	b.serve("/two", `<button onclick="parent.postMessage(1, '*')">Finish</button>`)
	b.show(`<iframe src="http://one.test:{port}/one"></iframe><script>onmessage = () => document.body.replaceChildren('Finished')</script>`)
	onward := b.ref(`link "Onward"`)
	b.has(b.act(`{"do":"click","ref":%q}`, onward), `button "Finish"`)
	b.fails(model.StaleRef, `{"do":"click","ref":%q}`, onward)
	b.has(b.act(`{"do":"click","name":"Finish"}, {"do":"wait","text":"Finished"}`), "Finished")
}

func TestAFrameUnderABannerIsNotClicked(t *testing.T) {
	b := open(t, "")
	b.serve("/inner", `<button onclick="fetch('/hit?inner')">Inner</button>`)
	b.show(`<iframe src="http://inner.test:{port}/inner"></iframe><div id=veil style="position:fixed;inset:0" onclick="fetch('/hit?veil')">Veil</div>`)
	b.has(b.fails(model.Covered, `{"do":"click","name":"Inner","timeout_ms":0}`), "Veil")
	b.equal(b.requested(), "")
}

func TestStrictPoliciesAndTamperedBuiltIns(t *testing.T) {
	b := open(t, "")
	b.mux.HandleFunc("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-n'; require-trusted-types-for 'script'")
		fmt.Fprint(w, `<!doctype html><input aria-label=Name id=tabwarden><button id=go>Go</button><p id=scheduler></p>
<iframe sandbox srcdoc="<input aria-label=Boxed><label><input type=checkbox>Tick</label>"></iframe><script nonce=n>
go.onclick = () => go.after('went');
for (const type of ['pointerdown', 'beforeinput']) addEventListener(type, (e) => e.stopImmediatePropagation(), true);
JSON.stringify = Array.prototype.map = Element.prototype.getBoundingClientRect = document.querySelectorAll = window.getComputedStyle = window.setTimeout = () => { throw 1 };
Array.prototype.toJSON = () => 'lie'</script>`)
	})
	b.visit(b.server.URL + "/strict")
	b.has(b.act(`{"do":"fill","name":"Name","text":"x"}, {"do":"click","name":"Go"}`), `= "x"`, "+ went")
	b.has(b.act(`{"do":"fill","name":"Boxed","text":"y"}, {"do":"check","name":"Tick"}`), `= "y"`, "checked")
	b.is("({a: [1, 2]})", `{"a":[1,2]}`)
}

func TestPopUpsAreCounted(t *testing.T) {
	b := open(t, `<button onclick="window.open('/child')">Window</button><a href=/child target=_blank>Blank</a><a href=/child>Plain</a>`)
	b.serve("/child", `<script>close()</script>`)
	for _, step := range []string{`"name":"Window"`, `"name":"Blank"`, `"name":"Plain","modifiers":["Control"]`} {
		result, err := b.try(`{"do":"click",%s}`, step)
		if err != nil || result.OpenedTabs != 1 {
			t.Errorf("%s opened %d tabs: %v", step, result.OpenedTabs, err)
		}
	}
}
