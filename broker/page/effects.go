package page

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// effects is what one call has set off. Page.mu guards it. Between calls it is nil, and hears nothing.
type effects struct {
	began time.Time
	// acted is set for a call that sends input, and delivering while it does.
	acted, delivering bool
	// delivered is when the last input was sent.
	delivered time.Time
	// verdict is the script's last word on the input under way.
	verdict verdict

	requests map[string]*request
	// repeats counts, by kind, the requests that have ended. One that keeps coming back is polling.
	repeats map[string]int
	// unanswered holds the labels of those that are no longer waited for.
	unanswered map[string]string
	// answered is set when a request ends, until the page has been looked at again.
	answered bool
	// failure is why a navigation that the call caused did not happen.
	failure error

	// Chrome announces a new tab in one or both of two ways.
	windowsOpened, tabsRequested int
	chooser                      *chooser
	// drag is the data of a drag that the page has begun.
	drag gjson.Result
	// downloadComing is set by the signs of a download that Chrome has yet to announce.
	downloadComing bool
	// saveAs is where the next download goes.
	saveAs    string
	downloads []*download
}

// chooser is a file dialog that the page asked for.
type chooser struct {
	frameID string
	input   int64
}

// watchEffects begins to gather a call's effects. The caller ends that with stop.
func (p *Page) watchEffects() (e *effects, stop func()) {
	e = &effects{began: time.Now(), requests: map[string]*request{}, repeats: map[string]int{}, unanswered: map[string]string{}}
	p.update(func(a *attachment) {
		// What is open already is a long poll, and so is whatever takes its place.
		for _, kind := range a.traffic.open {
			e.repeats[kind] = pollingAfter
		}
		p.effects = e
	})
	return e, func() {
		p.update(func(a *attachment) {
			for id, label := range e.unanswered {
				if _, open := a.traffic.open[id]; open {
					p.addNews("no answer yet to " + label)
				}
			}
			if p.effects == e {
				p.effects = nil
			}
			p.lastActed = time.Now()
		})
	}
}

func (e *effects) hear(event browser.Event, params gjson.Result) {
	if e == nil {
		return
	}
	switch event.Method {
	case "Page.windowOpen":
		e.windowsOpened++
	case "Page.frameRequestedNavigation":
		if params.Get("disposition").Str != "download" {
			e.tabsRequested++
		}
	case "Page.fileChooserOpened":
		e.chooser = &chooser{frameID: params.Get("frameId").Str, input: params.Get("backendNodeId").Int()}
	case "Input.dragIntercepted":
		e.drag = params.Get("data")
	}
}

func (e *effects) hearVerdict(detail gjson.Result) {
	if e != nil && int(detail.Get("id").Int()) == e.verdict.ID {
		_ = json.Unmarshal([]byte(detail.Raw), &e.verdict) // Without it, the verdict is asked for.
	}
}

func (e *effects) endRequest(id string) {
	if e == nil || e.requests[id] == nil {
		return
	}
	if time.Since(e.delivered) > chainPatience {
		e.repeats[e.requests[id].kind]++
	}
	e.answered = true
	delete(e.requests, id)
}

func (e *effects) takeChooser() *chooser {
	taken := e.chooser
	e.chooser = nil
	return taken
}

// onException tells of an error in a handler of our input, which is often why nothing changed. It needs p.mu.
func (p *Page) onException(details gjson.Result) {
	if p.effects != nil && p.effects.delivering {
		message, _, _ := strings.Cut(exceptionText(details), "\n")
		p.addNews("the page threw " + Quote(MaskCards(clip(message, 200))))
	}
}

func (e *effects) expectDownload() {
	if e != nil {
		e.downloadComing = true
	}
}
