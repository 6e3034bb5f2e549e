package page

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// load is a frame's navigation, from the page's request for it until the frame stops loading.
type load struct {
	requested time.Time
	started   bool
	// committed and parsed are zero until the new document is there, and until its HTML is read.
	committed, parsed time.Time
}

// document names one of the documents that the top frame has had.
type document string

const (
	// startPatience is how long a requested navigation may take to start. Some never do.
	startPatience = 500 * time.Millisecond
	// parsePatience and resourcePatience are how long slow scripts, and then slow images, hold up a reply.
	parsePatience    = 5 * time.Second
	resourcePatience = 700 * time.Millisecond
	// framePatience is how long a child frame's navigation does.
	framePatience = 2 * time.Second
	loadTimeout   = 30 * time.Second
)

func (p *Page) document() document {
	return inspectState(p, func(a *attachment) document { return document(a.loaderID) })
}

// deadline is when a reply stops waiting for the load.
func (l *load) deadline(top bool) time.Time {
	switch {
	case !l.started:
		return l.requested.Add(startPatience)
	case !top:
		return l.requested.Add(framePatience)
	case !l.parsed.IsZero():
		return l.parsed.Add(resourcePatience)
	case !l.committed.IsZero():
		return l.committed.Add(parsePatience)
	}
	return l.requested.Add(loadTimeout)
}

func addressOf(frame gjson.Result) string {
	return cmp.Or(frame.Get("unreachableUrl").Str, frame.Get("url").Str+frame.Get("urlFragment").Str)
}

// onNavigation needs p.mu.
func (p *Page) onNavigation(a *attachment, event browser.Event, params gjson.Result) {
	frameID := params.Get("frameId").Str
	current := a.loads[frameID]
	switch event.Method {
	case "Page.frameScheduledNavigation":
		// This is all the warning that a refresh or a redirecting meta element gives.
		if params.Get("delay").Float() == 0 && params.Get("reason").Str != "anchorClick" {
			a.loads[frameID] = &load{requested: time.Now()}
		}
	case "Page.frameRequestedNavigation":
		if params.Get("disposition").Str == "currentTab" {
			a.loads[frameID] = &load{requested: time.Now()}
		} else {
			p.effects.hear(event, params)
		}
	case "Page.frameStartedNavigating":
		a.loads[frameID] = &load{requested: time.Now(), started: true}
	case "Page.frameStartedLoading":
		if current == nil || !current.started {
			a.loads[frameID] = &load{requested: time.Now(), started: true}
		}
	case "Page.frameNavigated":
		p.onCommit(a, event.Session, params)
	case "Page.navigatedWithinDocument":
		if frameID == a.topID {
			p.url = params.Get("url").Str
		}
		if current != nil && !current.started {
			delete(a.loads, frameID)
		}
	case "Page.domContentEventFired":
		if top := a.loads[a.topID]; event.Session == "" && top != nil && !top.committed.IsZero() {
			top.parsed = time.Now()
		}
	case "Page.frameStoppedLoading":
		// A load that is only requested is not the one that has stopped.
		if current != nil && current.started {
			delete(a.loads, frameID)
		}
	case "Page.frameDetached":
		if params.Get("reason").Str != "swap" {
			delete(a.loads, frameID)
		}
	}
}

func (p *Page) onCommit(a *attachment, session string, params gjson.Result) {
	frame := params.Get("frame")
	if session != "" || frame.Get("parentId").Exists() {
		return
	}
	a.revive()
	a.timedOut = false
	a.topID, a.loaderID, a.documents = frame.Get("id").Str, frame.Get("loaderId").Str, a.documents+1
	p.url, p.title = addressOf(frame), ""
	p.seen, p.cuts = nil, nil
	clear(a.loads)
	if params.Get("type").Str != "BackForwardCacheRestore" {
		a.loads[a.topID] = &load{requested: time.Now(), started: true, committed: time.Now()}
	}
	failure := a.traffic.startDocument()
	if p.effects == nil {
		return
	}
	clear(p.effects.requests)
	p.effects.failure = nil
	if frame.Get("unreachableUrl").Exists() {
		p.effects.failure = loadFailure(p.url, failure)
	}
}

func loadFailure(url, reason string) error {
	return model.Fail(model.NavigationFailed, "%s could not be loaded: %s. Check the address, or try again.", Quote(clip(url, 200)), cmp.Or(reason, "the browser shows an error page"))
}
