package e2e

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/browser/direct"
	"tabwarden/extension"
)

// hands are the person's mouse and keyboard in one tab of their browser.
type hands struct {
	d   *desk
	tab browser.Tab
	id  browser.TabID
}

func (d *desk) debugPort() browser.Browser {
	conn, err := direct.Dial(browsertest.Context(d.t), d.chromium.URL)
	must(d.t, err)
	d.t.Cleanup(func() { conn.Close() })
	return conn
}

// openBehind opens a page behind the person's tab, and has it take input all the same.
func (d *desk) openBehind(url string) hands {
	conn := d.debugPort()
	info, err := conn.OpenTab(browsertest.Context(d.t), "")
	must(d.t, err)
	h := hands{d, conn.Tab(info.ID), info.ID}
	h.goTo(url)
	h.send("Emulation.setFocusEmulationEnabled", apptest.Args{"enabled": true})
	h.send("Page.startScreencast", apptest.Args{"maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1000})
	return h
}

// browse opens a page in front of the person.
func (d *desk) browse(url string) hands {
	h := d.openBehind(url)
	h.send("Page.bringToFront", nil)
	return h
}

func (d *desk) popup() hands { return d.openBehind(extension.Origin + "ui/popup.html") }

func (d *desk) sidePanel() hands { return d.openBehind(extension.Origin + "ui/panel.html") }

// handsOn reaches into the open tab that shows a URL.
func (d *desk) handsOn(url string) hands {
	conn := d.debugPort()
	inventory, err := conn.Inventory(browsertest.Context(d.t))
	must(d.t, err)
	for _, info := range inventory.Tabs {
		if info.URL == url {
			return hands{d, conn.Tab(info.ID), info.ID}
		}
	}
	d.t.Fatalf("no tab shows %s", url)
	return hands{}
}

// tabsShowing counts the browser's tabs whose URL has that text.
func (d *desk) tabsShowing(text string) (count int) {
	targets, err := d.chromium.Command("Target.getTargets", nil)
	must(d.t, err)
	for _, url := range gjson.GetBytes(targets, `targetInfos.#(type=="page")#.url`).Array() {
		if strings.Contains(url.Str, text) {
			count++
		}
	}
	return count
}

func (h hands) send(method string, params any) gjson.Result {
	h.d.t.Helper()
	result, err := h.tab.Start(browser.Command{Method: method, Params: params}).Wait(browsertest.Context(h.d.t))
	must(h.d.t, err)
	return gjson.ParseBytes(result)
}

func (h hands) goTo(url string) { h.send("Page.navigate", apptest.Args{"url": url}) }

func (h hands) close() {
	_, err := h.d.chromium.Command("Target.closeTarget", apptest.Args{"targetId": h.id})
	must(h.d.t, err)
}

func (h hands) evaluate(format string, args ...any) gjson.Result {
	h.d.t.Helper()
	return h.send("Runtime.evaluate", apptest.Args{"expression": fmt.Sprintf(format, args...), "returnByValue": true}).Get("result.value")
}

func (h hands) sees(text string) {
	h.d.t.Helper()
	browsertest.Eventually(h.d.t, "the person sees "+text, func() bool {
		return strings.Contains(h.evaluate("document.body?.innerText").Str, text)
	})
}

// click presses the mouse on the button that has this text.
func (h hands) click(text string) {
	h.d.t.Helper()
	h.sees(text)
	box := h.evaluate(`[...document.querySelectorAll("button")].find(b => b.innerText.includes(%q)).getBoundingClientRect().toJSON()`, text)
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		h.send("Input.dispatchMouseEvent", apptest.Args{"type": kind, "button": "left", "clickCount": 1, "x": box.Get("x").Num + 9, "y": box.Get("y").Num + 9})
	}
}

// write sends a message from the side panel.
func (h hands) write(text string) {
	h.evaluate("document.querySelector('textarea').focus()")
	h.send("Input.insertText", apptest.Args{"text": text})
	h.click("Send")
	h.sees(text)
}
