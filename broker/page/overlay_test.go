package page

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/model"
)

// personClicks sends trusted input that is no step of an agent's.
func (b *tab) personClicks(at point) {
	b.t.Helper()
	b.keepPainting()
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		b.cdp("Input.dispatchMouseEvent", object{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	}
}

// stopButton finds the button as the person does, by its look.
func (b *tab) stopButton() (at point, shown bool) {
	b.t.Helper()
	b.keepPainting()
	b.must(b.call(b.ctx, topFrame, nil, "nextPaint"))
	data, err := b.imageOf(b.ctx, b.post("", "Page.captureScreenshot", nil))
	b.must(err)
	box := b.decode(data).where("f00")
	return point{float64(box.Min.X+box.Max.X) / 2, float64(box.Min.Y+box.Max.Y) / 2}, !box.Empty()
}

func (b *tab) hasLayer() bool {
	b.t.Helper()
	reply, err := b.send(b.ctx, "", "Runtime.evaluate", object{"expression": "document.documentElement.childElementCount > 2"})
	b.must(err)
	return reply.Get("result.value").Bool()
}

func TestTheOverlayIsForThePersonAlone(t *testing.T) {
	b := open(t, "")
	b.mux.HandleFunc("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'")
		fmt.Fprint(w, "<!doctype html><button id=under>Under</button>")
	})
	b.visit(b.server.URL + "/strict")
	b.eval("clicks = 0; under.onclick = () => clicks++")
	if b.hasLayer() {
		t.Error("a tab that nobody watches has the overlay")
	}
	b.SetWatched(true)
	stop, shown := b.stopButton()
	if !shown {
		t.Fatal("the person sees no Stop button")
	}
	b.eval(fmt.Sprintf("under.style.cssText = 'position:fixed;width:40px;height:20px;left:%gpx;top:%gpx'", stop.X-20, stop.Y-10))

	b.equal(b.mode("tree"), `button "Under" @1`)
	b.lacks(b.mode("html")+b.mode("text"), "div", "Stop")
	if seen := b.shoot(model.ScreenshotArgs{}); !seen.where("f00").Empty() {
		t.Error("the agent sees the Stop button")
	}
	b.equal(b.act(`{"do":"click","ref":"@1"}`), "done\nnothing changed")
	b.eval(fmt.Sprintf(`for (const on of [window, document.documentElement.lastChild]) on.dispatchEvent(new PointerEvent('pointerdown', {clientX: %g, clientY: %g, bubbles: true}))`, stop.X, stop.Y))
	b.equal(fmt.Sprint(b.stops.Load()), "0")

	b.personClicks(stop)
	browsertest.Eventually(t, "the stop", func() bool { return b.stops.Load() == 1 })
	b.is("clicks", "1")
	b.Rest(b.ctx)
	if b.hasLayer() {
		t.Error("an idle tab has the overlay")
	}
}

func TestTheAgentYieldsToThePerson(t *testing.T) {
	b := open(t, `<input aria-label=Note><button onclick="fetch('/hit?sent')">Send</button>`)
	b.SetWatched(true)
	b.act(`{"do":"type","name":"Note","text":"its own keys"}, {"do":"click","name":"Note"}, {"do":"press","key":"Tab"}`)
	if heard := inspectState(b.Page, func(*attachment) bool { return !b.overlay.personAt.IsZero() }); heard {
		t.Error("the agent's input was taken for the person's")
	}
	b.personClicks(point{300, 200})
	browsertest.Eventually(t, "the person's click", func() bool {
		return inspectState(b.Page, func(*attachment) bool { return !b.overlay.personAt.IsZero() })
	})
	// The person goes on for longer than an agent waits.
	b.update(func(*attachment) { b.overlay.personAt = b.overlay.personAt.Add(browsertest.Patience) })
	b.fails(model.UserActive, `{"do":"click","name":"Send"}`)
	_, err := b.Navigate(b.ctx, b, "reload")
	b.has(fmt.Sprint(err), "USER_ACTIVE")
	b.has(b.mode("tree"), "its own keys")
	b.equal(b.requested(), "")
	b.update(func(*attachment) { b.overlay.personAt = b.overlay.personAt.Add(-browsertest.Patience) })
	b.act(`{"do":"click","name":"Send"}`)
	b.equal(b.requested(), "sent")
}

// pick asks, and has the person answer until they are heard.
func (b *tab) pick(answer func()) string {
	b.t.Helper()
	ctx, answered := context.WithCancel(b.ctx)
	var outcome string
	go func() {
		defer answered()
		result, err := b.Pick(b.ctx, "Which one?")
		outcome = fmt.Sprint(result.Body, " ", err)
	}()
	browsertest.Eventually(b.t, "the question", b.hasLayer)
	answer()
	<-ctx.Done()
	return outcome
}

func TestThePersonPicksAnElement(t *testing.T) {
	b := open(t, `<button onclick="fetch('/hit?clicked')" style="position:fixed;left:0;top:200px;width:100px;height:50px"><b>Delete</b></button>`)
	b.equal(b.pick(func() { b.personClicks(point{50, 225}) }), "The person pointed at:\nbutton \"Delete\" @1 <nil>")
	b.has(b.pick(func() { b.cdp("Input.dispatchKeyEvent", object{"type": "keyDown", "key": "Escape"}) }), "DENIED")
	b.equal(b.requested(), "")
	b.act(`{"do":"click","ref":"@1"}`)
	b.equal(b.requested(), "clicked")
}
