package extension_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/browser/direct"
	"tabwarden/extension"
	"tabwarden/native"
)

type object = map[string]any

// ui is a browser in which the test is both the broker and, through a debugging port, the person.
type ui struct {
	*testing.T
	*browsertest.Chromium
	person   browser.Browser
	gestures chan browser.Gesture
	// shop is the tab that the person is looking at.
	shop browser.TabID
}

func (u *ui) TabOpened(browser.TabInfo)      {}
func (u *ui) TabChanged(browser.TabInfo)     {}
func (u *ui) TabReplaced(_, _ browser.TabID) {}
func (u *ui) TabClosed(browser.TabID)        {}
func (u *ui) Gesture(g browser.Gesture)      { u.gestures <- g }

func (u *ui) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

const shopTitle = "Orders <b>& refunds</b>"

func newUI(t *testing.T) *ui {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<title>%s</title>", shopTitle)
	}))
	t.Cleanup(site.Close)
	u := &ui{T: t, gestures: make(chan browser.Gesture, 16)}
	var err error
	u.Chromium, err = browsertest.Launch(browsertest.Options{Driver: browsertest.Extension})
	u.must(err)
	t.Cleanup(u.Close)
	u.Browser.Observe(u)
	u.person, err = direct.Dial(browsertest.Context(t), u.URL)
	u.must(err)
	t.Cleanup(func() { u.person.Close() })
	u.shop = browser.TabID(u.chrome("tabs.create", object{"url": site.URL}).Get("id").Raw)
	return u
}

func (u *ui) chrome(function string, args ...any) gjson.Result {
	u.Helper()
	result, err := u.Browser.Chrome(browsertest.Context(u), function, args...)
	u.must(err)
	return gjson.ParseBytes(result)
}

func (u *ui) nextGesture() browser.Gesture {
	u.Helper()
	select {
	case gesture := <-u.gestures:
		return gesture
	case <-time.After(browsertest.Patience):
		u.Fatal("no gesture came")
		return browser.Gesture{}
	}
}

// view is one of the extension's pages. It opens behind the shop, which so stays "this tab".
type view struct {
	*ui
	tab browser.Tab
}

func (u *ui) open(page string) view {
	info, err := u.person.OpenTab(browsertest.Context(u), "")
	u.must(err)
	v := view{u, u.person.Tab(info.ID)}
	v.send("Page.navigate", object{"url": extension.Origin + page})
	v.send("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	v.send("Page.startScreencast", object{"maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1000})
	return v
}

func (v view) send(method string, params any) gjson.Result {
	v.Helper()
	result, err := v.tab.Start(browser.Command{Method: method, Params: params}).Wait(browsertest.Context(v))
	v.must(err)
	return gjson.ParseBytes(result)
}

func (v view) evaluate(format string, args ...any) gjson.Result {
	v.Helper()
	params := object{"expression": fmt.Sprintf(format, args...), "awaitPromise": true, "returnByValue": true}
	return v.send("Runtime.evaluate", params).Get("result.value")
}

func (v view) text() string { return v.evaluate("document.body?.innerText").Str }

func (v view) shows(texts ...string) {
	v.Helper()
	for _, text := range texts {
		browsertest.Eventually(v, "the page shows "+text, func() bool { return strings.Contains(v.text(), text) })
	}
}

// click presses the mouse on the control that has this text.
func (v view) click(text string) {
	v.Helper()
	v.shows(text)
	box := v.evaluate(`[...document.querySelectorAll("button, summary, label")]
		.find(control => control.innerText.includes(%q)).getBoundingClientRect().toJSON()`, text)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		v.send("Input.dispatchMouseEvent", object{"type": kind, "button": "left", "clickCount": 1, "x": box.Get("x").Num + 9, "y": box.Get("y").Num + 9})
	}
}

func (v view) pressEnter(modifiers int) {
	v.send("Input.dispatchKeyEvent", object{"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r", "modifiers": modifiers})
}

func (v view) awaitBadge(text string) {
	v.Helper()
	browsertest.Eventually(v, "the badge is "+text, func() bool {
		return v.evaluate("chrome.action.getBadgeText({tabId: %s})", v.shop).Str == text
	})
}

func TestPopup(t *testing.T) {
	t.Parallel()
	u := newUI(t)
	popup := u.open("ui/popup.html")
	u.Browser.Display(browser.View{Profile: "Shop <7>"})
	popup.shows("Connected", "Shop <7>", shopTitle, "Agents cannot see this tab")

	popup.click("Share this tab")
	if g := u.nextGesture(); g.Kind != browser.Share || g.Tab.ID != u.shop || g.Tab.Title != shopTitle {
		t.Errorf("heard %+v about %+v", g, g.Tab)
	}
	u.Browser.Display(browser.View{Tabs: []browser.TabView{{ID: u.shop, Ref: "t12", Shared: true}}})
	popup.shows("t12", "Stop sharing")
	popup.awaitBadge("✓")
	u.chrome("tabs.reload", json.Number(u.shop))
	popup.awaitBadge("✓")

	popup.pressEnter(0) // The button has kept the focus.
	if g := u.nextGesture(); g.Kind != browser.Unshare || g.Tab.ID != u.shop {
		t.Errorf("heard %+v", g)
	}
	popup.click("Copy")
	popup.shows("Copied")

	u.Browser.Display(browser.View{Tabs: []browser.TabView{{ID: u.shop, Ref: "t12", Holder: "Claude", Working: true}}})
	popup.shows("Claude is working in this tab")
	popup.awaitBadge("AI")
	popup.click("Pause agents")
	u.Browser.Display(browser.View{Paused: true})
	popup.awaitBadge("II")
	popup.click("Resume agents")
	if first, second := u.nextGesture(), u.nextGesture(); first.Kind != browser.Pause || second.Kind != browser.Resume {
		t.Errorf("heard %+v and %+v", first, second)
	}

	popup.click("Open chat")
	browsertest.Eventually(t, "the side panel is open", func() bool {
		targets, _ := u.Command("Target.getTargets", nil)
		return strings.Contains(string(targets), "ui/panel.html")
	})
}

func TestPopupSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	u := newUI(t)
	popup := u.open("ui/popup.html")
	popup.shows("Connected")

	u.must(os.RemoveAll(u.DataDir + "/NativeMessagingHosts"))
	u.must(u.Home().RemoveRuntime())
	u.must(u.Browser.Close())
	popup.shows("Not connected", "This browser cannot find the Tabwarden app")
	popup.awaitBadge("!")

	u.must(native.RegisterIn(u.Home(), u.DataDir))
	popup.shows("The Tabwarden app is not running")
	if text := popup.text(); strings.Contains(text, "Share") {
		t.Errorf("it offers what cannot work: %s", text)
	}
}

func TestSidePanel(t *testing.T) {
	t.Parallel()
	u := newUI(t)
	panel := u.open("ui/panel.html")
	panel.shows("No agent here yet")

	entries := []browser.ChatEntry{
		{From: "agent", Text: "<img src=x> Which order?"},
		{From: "step", Text: "Opened the orders"},
		{From: "step", Text: "Clicked Refund"},
	}
	show := func() {
		u.Browser.Display(browser.View{Chats: []browser.Chat{{Client: "Codex"}, {Client: "Claude", Listening: true, Entries: entries}}})
	}
	show()
	panel.shows("Claude is listening", "<img src=x> Which order?", "2 steps · Clicked Refund")
	if strings.Contains(panel.text(), "Opened the orders") {
		t.Error("the steps are not folded")
	}
	panel.click("2 steps")
	entries = append(entries, browser.ChatEntry{From: "step", Text: "Read the page"})
	show()
	panel.shows("3 steps", "Opened the orders")

	const shift = 8
	panel.evaluate("document.querySelector('textarea').focus()")
	panel.pressEnter(0)
	panel.send("Input.insertText", object{"text": "订单 42"})
	panel.pressEnter(shift)
	panel.send("Input.insertText", object{"text": "please"})
	panel.pressEnter(0)
	if g := u.nextGesture(); g.Kind != browser.Say || g.Client != "Claude" || g.Text != "订单 42\nplease" || g.Tab.ID != u.shop {
		t.Errorf("heard %+v", g)
	}

	panel.send("Input.insertText", object{"text": "And you?"})
	panel.click("Codex")
	panel.shows("Codex is not listening")
	panel.click("Include")
	panel.click("Send")
	if g := u.nextGesture(); g.Client != "Codex" || g.Text != "And you?" || g.Tab != nil {
		t.Errorf("heard %+v", g)
	}

	panel.send("Input.insertText", object{"text": "Unsent"})
	u.must(u.Home().RemoveRuntime())
	u.must(u.Browser.Close())
	panel.shows("The Tabwarden app is not running")
	panel.pressEnter(0)
	if draft := panel.evaluate("document.querySelector('textarea').value").Str; draft != "Unsent" {
		t.Errorf("with no app the draft became %q", draft)
	}
}
