package page

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
)

func launch(t *testing.T, options browsertest.Options) *browsertest.Chromium {
	t.Helper()
	t.Parallel()
	own, err := browsertest.Launch(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(own.Close)
	return own
}

// restart gives the tab a new Page, as a broker that has restarted does.
func (b *tab) restart(handle browser.Tab) {
	b.Close()
	b.Page = New(handle, b, int(b.reserved.Load()))
}

func TestRefsOutlastADetachAndARestart(t *testing.T) {
	b := open(t, "")
	b.serve("/inner", `<button onclick="this.after('inner')">Inner</button>`)
	b.show(`<button onclick="this.after(Object.assign(document.createElement('button'), {textContent: 'New'}))">Add</button><iframe src="http://inner.test:{port}/inner"></iframe>`)
	const both = `{"do":"click","ref":"@1"}, {"do":"click","ref":"@2"}`
	b.Rest(b.ctx)
	b.has(b.act(both), `button "New" @3`, "inner")
	b.restart(b.browser.Tab(b.id))
	b.has(b.act(both), `button "New" @4`, "innerinner")
	b.Rest(b.ctx)
	b.restart(b.browser.Tab(b.id))
	b.has(b.act(both), `button "New" @5`, "innerinnerinner")
}

// lossyTab is a link that is lost just after it has carried a command with this method.
type lossyTab struct {
	browser.Tab
	method string
}

type lostReply struct{}

func (lostReply) Wait(context.Context) (json.RawMessage, error) { return nil, browser.ErrDisconnected }

func (l lossyTab) Start(command browser.Command) browser.Pending {
	if pending := l.Tab.Start(command); command.Method != l.method {
		return pending
	}
	return lostReply{}
}

func TestInputWhoseReplyIsLostIsUnknownAndNotRepeated(t *testing.T) {
	b := open(t, `<input aria-label=Name><button onclick="fetch('/hit?saved')">Save</button>`)
	b.restart(lossyTab{b.browser.Tab(b.id), "Input.dispatchMouseEvent"})
	b.has(b.fails(model.OutcomeUnknown, `{"do":"fill","ref":"1","text":"x"}, {"do":"click","ref":"2"}, {"do":"fill","ref":"1","text":"y"}`),
		"step 1 ran; step 2 is unknown; step 3 did not run")
	b.is("document.querySelector('input').value", `"x"`)
	if hits := b.requested(); hits != "" && hits != "saved" {
		t.Errorf("the server got %q", hits)
	}
}

// cutTab is a link that is gone once it has been cut.
type cutTab struct {
	browser.Tab
	cut *atomic.Bool
}

func (c cutTab) Start(command browser.Command) browser.Pending {
	if c.cut.Load() {
		return lostReply{}
	}
	return c.Tab.Start(command)
}

func TestABrowserLostWhileThePageReactsIsUnknown(t *testing.T) {
	b := open(t, `<button onclick="fetch('/never')">Save</button>`)
	b.answerOnCue("/never")
	link := cutTab{b.browser.Tab(b.id), new(atomic.Bool)}
	b.restart(link)
	// The call is asked once before the step, and next while the request is waited for.
	b.proceed = func() error {
		b.proceed = func() error {
			link.cut.Store(true)
			return nil
		}
		return nil
	}
	b.has(b.fails(model.OutcomeUnknown, `{"do":"click","ref":"1"}`), "All steps ran", "step 1 ran")
}

func TestATabThatCloses(t *testing.T) {
	b := open(t, `<button>Go</button>`)
	b.must(b.browser.CloseTabs(b.ctx, b.id))
	b.fails(model.TabClosed, `{"do":"click","ref":"1"}`)
}

func TestAPopUpThatClosesItself(t *testing.T) {
	b := open(t, `<button onclick="window.open('/consent', '', 'width=400,height=300')">Sign in</button><script>onmessage = (e) => document.body.append(e.data)</script>`)
	b.serve("/consent", `<button onclick="opener.postMessage('Signed in'); window.close()">Allow</button>`)
	b.act(`{"do":"click","ref":"1"}`)
	popUp := &tab{t: t, ctx: b.ctx}
	browsertest.Eventually(t, "the pop-up is there", func() bool {
		inventory, err := b.browser.Inventory(b.ctx)
		b.must(err)
		for _, each := range inventory.Tabs {
			if each.URL == b.server.URL+"/consent" {
				popUp.Page = New(b.browser.Tab(each.ID), popUp, 1)
			}
		}
		return popUp.Page != nil
	})
	defer popUp.Close()
	popUp.act(`{"do":"click","name":"Allow","timeout_ms":60000}`)
	b.act(`{"do":"wait","text":"Signed in"}`)
}

func TestCrashedAndDiscardedTabs(t *testing.T) {
	own := launch(t, browsertest.Options{Driver: browsertest.Extension})
	b := newTab(t, own.Browser)
	b.show(`<button onclick="this.after('clicked')">Go</button>`)
	b.serve("/next", `<button style="margin:100px" onclick="this.after('clicked')">Go</button>`)
	b.post("", "Page.crash", nil)
	browsertest.Eventually(t, "the crash is known", func() bool {
		_, err := b.Read(b.ctx, b, model.ReadArgs{})
		return model.HasCode(err, model.TabCrashed)
	})
	b.fails(model.TabCrashed, `{"do":"click","ref":"1"}`)
	b.has(b.visit("reload"), `button "Go" @2`)
	b.has(b.act(`{"do":"click","ref":"2"}`), "+ clicked")

	b.Rest(b.ctx)
	discarded, err := own.Browser.Chrome(b.ctx, "tabs.discard", json.RawMessage(b.id))
	b.must(err)
	b.id = browser.TabID(gjson.GetBytes(discarded, "id").Raw)
	b.restart(own.Browser.Tab(b.id))
	browsertest.Eventually(t, "the discarded tab can be read", func() bool { return strings.Contains(b.read(model.ReadArgs{}), `button "Go" @3`) })
	b.has(b.act(`{"do":"click","ref":"3"}`), "+ clicked")
	_, err = own.Browser.Chrome(b.ctx, "tabs.setZoom", json.RawMessage(b.id), 2)
	b.must(err)
	b.eval(`document.body.style.padding = '100px'`)
	b.has(b.act(`{"do":"click","ref":"3"}`), "clicked")
	for _, address := range []string{"reload", strings.Replace(b.server.URL, "127.0.0.1", "other.test", 1) + "/next"} {
		b.visit(address)
		b.has(b.act(`{"do":"click","name":"Go"}`), "+ clicked")
	}
	if _, err = b.Screenshot(b.ctx, model.ScreenshotArgs{}); err != nil {
		b.has(err.Error(), "NOT_VISIBLE", "discarded")
	}
}

func TestAPageThatIsStuckInALoopCanBeReloaded(t *testing.T) {
	b := newTab(t, launch(t, browsertest.Options{}).Browser)
	b.show(`<button onclick="for (;;);">Hang</button>`)
	b.has(b.fails(model.OutcomeUnknown, `{"do":"click","ref":"1"}`), "PAGE_UNRESPONSIVE")
	b.has(b.visit("reload"), `button "Hang" @2`)
}

func TestAnotherExtensionsFrame(t *testing.T) {
	manager := t.TempDir()
	for name, content := range map[string]string{
		"manifest.json": `{"manifest_version":3,"name":"Passwords","version":"1","content_scripts":[{"matches":["<all_urls>"],"js":["menu.js"]}],
			"web_accessible_resources":[{"resources":["menu.html"],"matches":["<all_urls>"]}]}`,
		"menu.html": "Saved logins",
		"menu.js": `addEventListener('input', async () => {
			const menu = Object.assign(document.createElement('iframe'), {src: chrome.runtime.getURL('menu.html')});
			document.body.append(menu);
			await fetch('/dismissed');
			menu.remove();
		}, {once: true})`,
	} {
		if err := os.WriteFile(filepath.Join(manager, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	b := newTab(t, launch(t, browsertest.Options{Driver: browsertest.Extension, Extensions: []string{manager}}).Browser)
	dismiss := b.answerOnCue("/dismissed")
	b.show(`<textarea aria-label=User></textarea>`)
	b.has(b.fails(model.ForeignFrame, `{"do":"type","ref":"1","text":"%04000d"}`, 0), "password manager", "of 4000 characters were typed")
	dismiss()
	browsertest.Eventually(t, "the page can be driven again", func() bool {
		_, err := b.try(`{"do":"fill","ref":"1","text":"me"}`)
		return err == nil
	})
	b.is("document.querySelector('textarea').value", `"me"`)
}

func TestAHiddenTabWorksAndStaysHidden(t *testing.T) {
	own := launch(t, browsertest.Options{Headed: true})
	active := func() (ids []browser.TabID) {
		inventory, err := own.Browser.Inventory(browsertest.Context(t))
		if err != nil {
			t.Fatal(err)
		}
		for _, each := range inventory.Tabs {
			if each.Active {
				ids = append(ids, each.ID)
			}
		}
		return ids
	}
	before := active()
	b := newTab(t, own.Browser)
	for range 3 {
		b.show(`<input aria-label=Name><button onclick="let n = 30; (function frame() { n-- ? requestAnimationFrame(frame) : late.hidden = false })()">Start</button>
<button id=late hidden onclick="this.after('revealed')">Late</button>`)
		b.has(b.act(`{"do":"click","name":"Start"}, {"do":"fill","name":"Name","text":"x"}, {"do":"click","name":"Late","timeout_ms":20000}`), "revealed", `= "x"`)
	}
	if after := active(); len(after) != 1 || after[0] != before[0] {
		t.Errorf("the active tabs were %v and are %v", before, after)
	}
}
