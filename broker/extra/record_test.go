package extra_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/gif"
	"image/png"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
)

func (s *session) paint(tab *heldTab, background string) {
	s.evaluate(tab, `document.documentElement.style.background = "`+background+`"`)
}

func TestAGIFHasAFramePerActionAndNoneOfAPause(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("a.test", "/"))
		s.paint(tab, "#123456")
		run(s, extra.Record, `'action':'start_gif','tab':'t1','per_action':true,'width':320`).says("stop_gif")
		run(s, extra.Record, `'action':'start_gif','tab':'t1'`).fails(model.AlreadyRecording)
		s.paint(tab, "#fedcba")
		tab.Acted(s.ctx())
		tab.Acted(s.ctx())
		s.paused.Store(true)
		s.paint(tab, "red")
		tab.Acted(s.ctx())
		s.paint(tab, "#00aa55")
		s.paused.Store(false)
		run(s, extra.Record, `'action':'gif_frame','tab':'t1'`).says("captured")
		s.paint(tab, "#777777")
		if !tab.Busy() {
			s.Error("a recording tab may be detached")
		}

		run(s, extra.Record, `'action':'stop_gif','tab':'t1','save_as':'../outside.gif'`).fails(model.FileNotAllowed)
		run(s, extra.Record, `'action':'stop_gif','tab':'t1'`).says("recording.gif", "4 frames, 320x", "5.0 s")
		s.tool("convert", "@recording.gif", "-coalesce", "-alpha", "off", "-depth", "8", "-format", "%[hex:p{100,100}] %T,", "info:").
			says("123456 100,FEDCBA 100,00AA55 100,777777 200,")
		run(s, extra.Record, `'action':'stop_gif','tab':'t1'`).fails(model.NotRecording)
	})
}

func TestATimedGIFEndsWithTheAttachmentAndCanStillBeSaved(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Extension)
	tab := s.open(site("a.test", "/?text=moving"))
	s.evaluate(tab, `setInterval(() => document.body.append("."), 20)`)
	asked := s.askedToRead.Load()
	run(s, extra.Record, `'action':'start_gif','tab':'t1','fps':20`).says()
	browsertest.Eventually(t, "some frames were taken", func() bool { return s.askedToRead.Load() > asked+12 })
	tab.page.Rest(s.ctx())
	browsertest.Eventually(t, "it has ended", func() bool { return !tab.Busy() })
	run(s, extra.Record, `'action':'status','tab':'t1'`).says("gif: ended because the debugger left")
	run(s, extra.Record, `'action':'stop_gif','tab':'t1'`).says("frames")
	film, err := gif.DecodeAll(strings.NewReader(s.file("recording.gif").text))
	if s.must(err); film.Image[1].Rect.Dy() > 100 {
		t.Errorf("a frame in which a line changed covers %v", film.Image[1].Rect)
	}
}

func TestAGIFKeepsTheColoursOfGradientsAndText(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Direct)
	tab := s.open(site("a.test", "/?text="+strings.Repeat("Some+text+😀+", 60)))
	s.paint(tab, "linear-gradient(120deg, #4f46e5, #ec4899, #f59e0b) fixed")
	run(s, extra.Record, `'action':'start_gif','tab':'t1','per_action':true`).says()
	run(s, extra.Record, `'action':'stop_gif','tab':'t1'`).says("1 frame,")
	shot, err := s.Browser().Tab(tab.id).Start(browser.Command{Method: "Page.captureScreenshot"}).Wait(s.ctx())
	s.must(err)
	encoded, _ := base64.StdEncoding.DecodeString(gjson.GetBytes(shot, "data").Str)
	want, err := png.Decode(bytes.NewReader(encoded))
	s.must(err)
	got, err := gif.Decode(strings.NewReader(s.file("recording.gif").text))
	s.must(err)
	if off := meanDifference(got, want); off > 2 {
		t.Errorf("a colour channel is off by %.1f of 255 on average", off)
	}
}

func meanDifference(a, b image.Image) float64 {
	var sum uint64
	size := b.Bounds().Size()
	for i := range size.X * size.Y {
		r1, g1, b1, _ := a.At(i%size.X, i/size.X).RGBA()
		r2, g2, b2, _ := b.At(i%size.X, i/size.X).RGBA()
		sum += uint64(max(r1, r2) - min(r1, r2) + max(g1, g2) - min(g1, g2) + max(b1, b2) - min(b1, b2))
	}
	return float64(sum) / 257 / 3 / float64(size.X*size.Y)
}

func TestATraceOpensInDevToolsEngineAndHoldsNoOtherTab(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab, other := s.open(site("trace.test", "/traced")), s.open(site("private.test", "/"))
		run(s, extra.Record, `'action':'start_trace','tab':'t1','reload':true,'seconds':600`).says()
		s.visit(other, site("private.test", "/not-for-the-trace"))
		s.evaluate(tab, `new Promise(done => setTimeout(() => {
			performance.mark("busy");
			for (const end = Date.now() + 80; Date.now() < end;);
			setTimeout(done);
		}))`)
		run(s, extra.Record, `'action':'stop_trace','tab':'t1'`).says("trace.json", "by category: ", "over 50 ms\n", `"TimerFire"`)
		s.file("trace.json").omits("private.test")
		s.tool("node", "testdata/check.js", "@trace.json").says(site("trace.test", "/traced") + " busy")

		run(s, extra.Record, `'action':'start_trace','tab':'t1','seconds':1`).says()
		browsertest.Eventually(s.T, "its time is up", func() bool { return !tab.Busy() })
		run(s, extra.Record, `'action':'stop_trace','tab':'t1','save_as':'short.json'`).says("its time was up")
		run(s, extra.Record, `'action':'start_trace','tab':'t1'`).says()
		run(s, extra.Record, `'action':'discard','tab':'t1'`).says("discarded 1 recording")
		run(s, extra.Record, `'action':'status','tab':'t1'`).says("no recording")
	})
}

func TestAHARIsValidAndHoldsNoSecret(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("har.test", "/"))
		run(s, extra.Record, `'action':'start_har','tab':'t1','bodies':true,'reload':true`).says()
		s.evaluate(tab, `document.body.innerHTML = "<input type=password>"`)
		_, err := tab.page.Act(s.ctx(), s, model.ActArgs{Steps: []model.Step{{Do: "fill", Selector: "input", Text: new("SECRET-filled")}}})
		s.must(err)
		s.evaluate(tab, `(async () => {
			for (const [url, options] of [
				["/login", { method: "POST", body: new URLSearchParams({ p: "SECRET-typed" }), headers: { Authorization: "SECRET-header" } }],
				["/login?api_key=SECRET-query&page=2", { method: "POST", body: JSON.stringify({ deep: [{ n: "SECRET-json" }] }) }],
				["/redirect?to=/missing"], ["/binary?q=SECRET-filled&code=SECRET&t=SECRET-0123456789"], ["`+site("blocked.test", "/")+`"],
			]) await (await fetch(url, options)).text();
			const form = new FormData();
			form.set("p", "SECRET-multipart");
			await (await fetch("/login", { method: "POST", body: form })).text();
		})()`)
		run(s, extra.Record, `'action':'stop_har','tab':'t1'`).says("network.har", "7 requests, 1 failed")
		s.file("network.har").says("p=[redacted]", "page=2", "public name", `"redirectURL": "/missing"`).omits("SECRET", "blocked.test")
		s.tool("node", "testdata/check.js", "@network.har").says("7 entries")
	})
}

func TestAPDFRenders(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		s.paint(s.open(site("a.test", "/?text=Invoice+42")), "#336699")
		run(s, extra.Record, `'action':'pdf','tab':'t1','pages':'7'`).fails(model.BrowserRefused)
		run(s, extra.Record, `'action':'pdf','tab':'t1','paper':'letter','landscape':true`).says("page.pdf")
		s.tool("pdftotext", "@page.pdf", "-").says("Invoice 42")
		s.tool("pdftoppm", "-r", "10", "-png", "-singlefile", "@page.pdf", "@page").says()
		s.tool("convert", "@page.png", "-format", "%wx%h %[hex:p{50,40}]", "info:").says("110x85 336699")
	})
}
