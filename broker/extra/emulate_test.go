package extra_test

import (
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
)

func fetchText(path string) string {
	return `fetch("` + path + `").then(async r => r.status + " " + await r.text(), () => "failed")`
}

func TestSettingsOutlastANavigationUntilReset(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("localhost", "/"))
		const state = `[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent), navigator.language,
			(1.5).toLocaleString(), new Date(0).getHours(), matchMedia("(prefers-color-scheme: dark)").matches].join(" ")`
		const place = `new Promise(done => navigator.geolocation.getCurrentPosition(p => done(p.coords.latitude)))`
		before := s.evaluate(tab, state)

		run(s, extra.Emulate, `'action':'set','tab':'t1','locale':'de-DE','timezone':'Asia/Tokyo','color_scheme':'dark','latitude':1,'longitude':2`).says()
		s.expect(tab, "navigator.userAgent.includes('Chrome') && navigator.language", "de-DE")
		run(s, extra.Emulate, `'action':'set','tab':'t1','device':'iphone','latitude':0,'longitude':13.4,'cpu_slowdown':1.5,'headers':['X-Test: on']`).
			says("viewport 393x852 at scale 3", "locale de-DE", "location 0, 13.4", "headers X-Test")
		s.visit(tab, site("localhost", "/next"))
		s.expect(tab, state, "393 3 true true de-DE 1,5 9 true")
		s.expect(tab, place, "0")
		s.expect(tab, `navigator.permissions.query({ name: "geolocation" }).then(p => p.state)`, "granted")
		reply{s.T, s.evaluate(tab, fetchText("/echo")), nil}.says("X-Test: on", "Accept-Language: de-DE", "iPhone")
		run(s, extra.Emulate, `'action':'set','tab':'t1','network':'offline'`).says("network offline")
		s.expect(tab, fetchText("/echo"), "failed")

		run(s, extra.Emulate, `'action':'reset','tab':'t1'`).says("nothing is emulated")
		s.expect(tab, `navigator.permissions.query({ name: "geolocation" }).then(p => p.state)`, "prompt")
		s.visit(tab, site("localhost", "/last"))
		browsertest.Eventually(s.T, "the page is as before", func() bool { return s.evaluate(tab, state) == before })
		reply{s.T, s.evaluate(tab, fetchText("/echo")), nil}.says("200").omits("X-Test")
		if tab.Busy() {
			s.Error("the tab is still busy")
		}
	})
}

func TestThrottlingDelaysRequests(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Extension)
	tab := s.open(site("slow.test", "/"))
	run(s, extra.Emulate, `'action':'set','tab':'t1','network':'slow-4g'`).says()
	s.expect(tab, `(start => fetch("/echo").then(() => performance.now() - start > 500))(performance.now())`, "true")
}

func TestBadSettingsAreRefused(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Direct)
	s.open(site("bad.test", "/"))
	for _, args := range []string{``, `,'width':500`, `,'latitude':1`, `,'headers':['a b: c']`} {
		run(s, extra.Emulate, `'action':'set','tab':'t1'`+args).fails(model.InvalidArgument)
	}
	run(s, extra.Emulate, `'action':'set','tab':'t1','timezone':'Mars/Olympus'`).fails(model.BrowserRefused)
	run(s, extra.Emulate, `'action':'status','tab':'t1'`).says("nothing is emulated")
}

func TestBlockAndMock(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("mock.test", "/"))
		run(s, extra.Emulate, `'action':'block','tab':'t1','url':'/echo?'`).says("block */echo?*")
		run(s, extra.Emulate, `'action':'mock','tab':'t1','url':'*/echo?id=*7','method':'get','status':201,'body':'[7]'`).says("answer 201 to GET")
		s.expect(tab, fetchText("/echo?id=17"), "201 [7]")
		s.expect(tab, fetchText("/echo?id=71"), "failed")
		s.expect(tab, `fetch("/echo?id=7", { method: "POST" }).catch(() => "failed")`, "failed")
		s.expect(tab, fetchText("/missing"), "404 404 page not found\n")
		run(s, extra.Emulate, `'action':'status','tab':'t1'`).says("*7 (1 request so far)", "?* (2 requests so far)")
		run(s, extra.Emulate, `'action':'reset','tab':'t1'`).says()
		s.expect(tab, `fetch("/echo?id=7").then(r => r.status)`, "200")
	})
}

func TestAScriptRunsInEveryDocumentAndAnswersMessages(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("script.test", "/first"))
		const script = `'action':'script','tab':'t1','world':%q,'script':%q`
		run(s, extra.Emulate, script, "main", `window.seen = 1; onMessage("add", async ({ a, b }) => a + b) // no newline`).says("1 script")
		run(s, extra.Emulate, script, "isolated", `window.apart = 1; onMessage("where", to => to + location.pathname)`).says("2 scripts")
		run(s, extra.Emulate, script, "main", `not javascript`).fails(model.ScriptError)
		for _, path := range []string{"/first", "/second"} {
			s.expect(tab, "typeof seen + typeof apart", "numberundefined")
			run(s, extra.Emulate, `'action':'send','tab':'t1','name':'add','data':%q`, `{"a":1,"b":2}`).says("3")
			run(s, extra.Emulate, `'action':'send','tab':'t1','name':'where','data':'at '`).says(`"at ` + path + `"`)
			s.visit(tab, site("script.test", "/second"))
		}
		run(s, extra.Emulate, `'action':'reset','tab':'t1'`).says()
		s.visit(tab, site("script.test", "/third"))
		run(s, extra.Emulate, `'action':'send','tab':'t1','name':'add'`).fails(model.NotFound)
	})
}

func TestADetachEndsEmulationAndSaysSo(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("detach.test", "/"))
		run(s, extra.Emulate, `'action':'set','tab':'t1','color_scheme':'dark'`).says()
		if !tab.Busy() {
			s.Error("an emulating tab may be detached")
		}
		tab.page.Rest(s.ctx())
		browsertest.Eventually(s.T, "it has ended", func() bool { return !tab.Busy() })
		if news := tab.TakeNews(); len(news) != 1 || !strings.Contains(news[0], "ended") || tab.TakeNews() != nil {
			s.Errorf("news: %q", news)
		}
	})
}
