package page

import (
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

// traffic remembers enough of the page's requests to tell its polling from an action's effects.
type traffic struct {
	// open holds the kind of each request under way, by its ID.
	open map[string]string
	// unprompted counts, by kind, the requests that began between calls.
	unprompted map[string]int
	// failure is Chrome's reason why the last document did not load.
	failure string
}

// request is one that a call's input or navigation caused.
type request struct {
	kind, label string
	began       time.Time
	// heard is when its response last made progress. It is zero until there is one.
	heard time.Time
	// sized is set if the response said how long it is.
	sized bool
}

const (
	// maxTracked bounds each table of requests.
	maxTracked = 500
	// pollingAfter is how often a kind of request comes unprompted before it counts as polling.
	pollingAfter = 2
	// chainPatience is how long after input requests of one kind count as pages of its result, not as polling.
	chainPatience = 700 * time.Millisecond
	// Chrome never reports the end of a body that the page does not read, so a response is taken to
	// have ended after this much silence.
	sizedSilence   = 60 * time.Millisecond
	unsizedSilence = 300 * time.Millisecond
)

func newTraffic() traffic { return traffic{open: map[string]string{}, unprompted: map[string]int{}} }

// startDocument forgets the last document's requests, and returns why the new one failed, if it did.
func (t *traffic) startDocument() (failure string) {
	failure = t.failure
	*t = newTraffic()
	return failure
}

// onNetwork needs p.mu.
func (p *Page) onNetwork(a *attachment, method string, params gjson.Result) {
	id := params.Get("requestId").Str
	var caused *request
	if p.effects != nil {
		caused = p.effects.requests[id]
	}
	switch method {
	case "Network.requestWillBeSent":
		p.onRequest(&a.traffic, id, params)
	case "Network.responseReceived":
		response := params.Get("response")
		status := int(response.Get("status").Int())
		if status >= 400 && params.Get("type").Str == "Document" && params.Get("frameId").Str == a.topID {
			p.addNews(strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status))))
		}
		if params.Get("type").Str == "Document" && isAttachment(response) {
			p.effects.expectDownload()
		}
		if caused == nil {
			return
		}
		if kind := params.Get("type").Str; status >= 400 && (kind == "XHR" || kind == "Fetch") && p.effects.acted {
			p.addNews(fmt.Sprintf("HTTP %d from %s", status, caused.label))
		}
		caused.heard = time.Now()
		caused.sized = status == http.StatusNoContent || strings.Contains(strings.ToLower(response.Get("headers").Raw), `"content-length"`)
		if response.Get("mimeType").Str == "text/event-stream" {
			p.effects.endRequest(id)
		}
	case "Network.dataReceived":
		if caused != nil {
			caused.heard = time.Now()
		}
	case "Network.loadingFailed":
		if params.Get("type").Str == "Document" {
			a.traffic.failure = params.Get("errorText").Str
		} else if caused != nil && p.effects.acted && !params.Get("canceled").Bool() {
			p.addNews(fmt.Sprintf("%s failed: %s", caused.label, params.Get("errorText").Str))
		}
		fallthrough
	case "Network.loadingFinished", "Network.webSocketFrameReceived":
		delete(a.traffic.open, id)
		p.effects.endRequest(id)
	case "Network.webSocketFrameSent":
		if p.effects != nil && p.effects.delivering {
			p.effects.requests[id] = &request{began: time.Now(), heard: time.Now()}
		}
	}
}

func (p *Page) onRequest(t *traffic, id string, params gjson.Result) {
	switch params.Get("type").Str {
	case "XHR", "Fetch", "Script", "Stylesheet":
	default:
		return
	}
	// A worker's own script ends in the worker's session, which is not heard.
	if params.Get("loaderId").Str == "" || params.Get("redirectResponse").Exists() {
		return
	}
	method, url := params.Get("request.method").Str, params.Get("request.url").Str
	path, _, _ := strings.Cut(url, "?")
	// A poll's address differs only in its counters and times.
	kind := method + " " + strings.Map(withoutDigits, clip(url, 300))
	if len(t.open) < maxTracked {
		t.open[id] = kind
	}
	e := p.effects
	switch {
	case e == nil && len(t.unprompted) < maxTracked:
		t.unprompted[kind]++
	case e == nil || len(e.requests) >= maxTracked:
	case e.delivering || (t.unprompted[kind] < pollingAfter && e.repeats[kind] < pollingAfter):
		e.requests[id] = &request{kind: kind, label: method + " " + Escape(clip(path, 120)), began: time.Now()}
	}
}

func isAttachment(response gjson.Result) bool {
	disposition := gjson.Get(strings.ToLower(response.Get("headers").Raw), "content-disposition").Str
	return strings.HasPrefix(disposition, "attachment") || response.Get("mimeType").Str == "application/octet-stream"
}

func withoutDigits(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// deadline is when a reply stops waiting for the request.
func (r *request) deadline(patience time.Duration) time.Time {
	end := r.began.Add(patience)
	silence := unsizedSilence
	if r.sized {
		silence = sizedSilence
	}
	if quiet := r.heard.Add(silence); !r.heard.IsZero() && quiet.Before(end) {
		return quiet
	}
	return end
}
