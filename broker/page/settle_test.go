package page

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"tabwarden/broker/model"
)

// answerAfter serves text at a path after a delay, as a slow server does.
func (b *tab) answerAfter(path string, delay time.Duration, text string) {
	b.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			fmt.Fprint(w, text)
		case <-r.Context().Done():
		}
	})
}

func TestTheReplyShowsWhatTheActionCaused(t *testing.T) {
	for name, script := range map[string]string{
		"fetch":            `out.textContent = 'Loading'; out.textContent = await (await fetch('/slow')).text()`,
		"two fetches":      `await (await fetch('/slow?a')).text(); out.textContent = await (await fetch('/slow?b')).text()`,
		"timer":            `setTimeout(() => out.textContent = 'Result', 150)`,
		"timer then fetch": `setTimeout(async () => out.textContent = await (await fetch('/slow')).text(), 100)`,
		"fetch then timer": `await (await fetch('/slow')).text(); setTimeout(() => out.textContent = 'Result', 100)`,
		"long busy timer":  `out.textContent = 'Saving…'; setTimeout(() => out.textContent = 'Result', 900)`,
		"frames":           `requestAnimationFrame(() => requestAnimationFrame(() => out.textContent = 'Result'))`,
		"transition":       `out.textContent = 'Old'; out.animate({opacity: [1, 0]}, 100).onfinish = () => out.textContent = 'Result'`,
		"message":          `onmessage = () => out.textContent = 'Result'; postMessage(1)`,
		"route":            `history.pushState(0, '', '/route'); out.textContent = (await import('/chunk.js')).text`,
		"late navigation":  `setTimeout(() => location = '/slow', 50)`,
		"new frame":        `out.innerHTML = '<iframe src=http://other.test:' + location.port + '/slow></iframe>'`,
	} {
		t.Run(name, func(t *testing.T) {
			b := open(t, `<button id=go>Go</button><p id=out></p><script>go.onclick = async () => {`+script+`}</script>`)
			b.answerAfter("/slow", 150*time.Millisecond, "Result")
			b.mux.HandleFunc("/chunk.js", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/javascript")
				fmt.Fprint(w, "export const text = 'Result'")
			})
			b.has(b.act(`{"do":"click","ref":"@1"}`), "Result")
		})
	}
}

func TestClocksAndLongPollsAreNotWaitedFor(t *testing.T) {
	b := open(t, "")
	b.answerAfter("/poll", time.Hour, "")
	b.show(`<button onclick="this.after('Clicked')">Go</button><button onclick="fetch('/poll?new')">Subscribe</button><p id=clock></p><script>
setInterval(() => clock.textContent = Date.now(), 50); (function draw() { requestAnimationFrame(draw) })(); fetch('/poll')</script>`)
	b.has(b.act(`{"do":"click","name":"Go"}`), "+ Clicked")
	b.equal(b.takeNews(), "")
	b.act(`{"do":"click","name":"Subscribe"}`)
	b.has(b.takeNews(), "no answer yet to GET "+b.server.URL+"/poll")
}

func TestAFailedRequestIsNews(t *testing.T) {
	b := open(t, `<button onclick="fetch('/missing?token=secret', {method: 'POST'})">Save</button>`)
	b.equal(b.act(`{"do":"click","ref":"1"}`), "done\nnothing changed")
	b.equal(b.takeNews(), "HTTP 404 from POST "+b.server.URL+"/missing")
}

func TestAnErrorInAHandlerIsNews(t *testing.T) {
	b := open(t, `<button onclick="throw Error('broken')">Save</button>`)
	b.act(`{"do":"click","ref":"1"}`)
	b.equal(b.takeNews(), `the page threw "Error: broken"`)
}

func TestAStepRunsOnThePageThatTheLastOneOpened(t *testing.T) {
	b := open(t, `<a href=/second>Next</a><button onclick="fetch('/hit?first')">Go</button>`)
	b.answerAfter("/second", 100*time.Millisecond, `<html><button onclick="fetch('/hit?second')">Go</button>`)
	b.act(`{"do":"click","name":"Next"}, {"do":"click","name":"Go"}`)
	b.equal(b.requested(), "second")
}

func TestWaiting(t *testing.T) {
	b := open(t, `<p id=p>Working</p><p hidden>Hidden</p><button onclick="setTimeout(() => { p.innerHTML = 'All <b>done</b>'; location.hash = 'end' }, 700)">Go</button>`)
	b.has(b.act(`{"do":"click","ref":"1"}, {"do":"wait","text":"All done"}, {"do":"wait","gone":"Working"}, {"do":"wait","url":"#end"}, {"do":"wait","selector":"b"}`), "+ All done")
	b.has(b.fails(model.Timeout, `{"do":"wait","text":"Hidden","timeout_ms":20}`), `"Hidden" has not appeared`)

	b.proceed = func() error {
		b.proceed = func() error { return model.Fail(model.Paused, "Paused.") }
		return nil
	}
	b.fails(model.Paused, `{"do":"wait","ms":300000}`)
}

// answerOnCue holds the requests for a path until the cue is given.
func (b *tab) answerOnCue(path string) (cue func()) {
	given := make(chan struct{})
	b.mux.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-given:
		case <-r.Context().Done():
		}
	})
	return func() { close(given) }
}
