package page

import (
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// hear runs on the driver's read loop, so nothing here waits for the browser.
func (p *Page) hear(event browser.Event) {
	p.hearLogs(event)
	switch event.Method {
	case "Runtime.consoleAPICalled", "Log.entryAdded", "Page.screencastFrame", "Network.requestWillBeSentExtraInfo", "Network.responseReceivedExtraInfo":
		return
	}
	params := gjson.ParseBytes(event.Params)
	switch event.Method {
	case "Target.attachedToTarget":
		p.onAttached(event.Session, params)
	case "Fetch.requestPaused":
		go p.onRequestPaused(event.Session, params)
	case "Runtime.bindingCalled":
		if params.Get("name").Str == signalBinding {
			signal := gjson.Parse(params.Get("payload").Str)
			p.onSignal(signal.Get("kind").Str, signal.Get("detail"))
		}
	default:
		p.update(func(a *attachment) { p.record(a, event, params) })
	}
}

// onSignal hears what the world's signal function sends.
func (p *Page) onSignal(kind string, detail gjson.Result) {
	switch kind {
	case "input":
		p.update(func(*attachment) { p.effects.hearVerdict(detail) })
	case "download":
		p.update(func(*attachment) { p.effects.expectDownload() })
	case "person":
		p.hearPerson()
	case "stop":
		p.hearStop(detail)
	case "secret":
		p.logs.secrets.Add(detail.Str)
	}
}

// record needs p.mu.
func (p *Page) record(a *attachment, event browser.Event, params gjson.Result) {
	switch event.Method {
	case browser.EventDetached:
		if event.Session == "" {
			p.detachReason = params.Get("reason").Str
			p.onDetached(a)
		}
	case "Target.detachedFromTarget":
		a.forgetSession(params.Get("sessionId").Str)
	case "Inspector.targetCrashed":
		a.forgetWorlds(func(w *world) bool { return w.session == event.Session })
		if event.Session == "" {
			a.crashed, a.dialog = true, nil
			a.unblock()
			a.block(errCrashed)
		}
	case "Inspector.targetReloadedAfterCrash":
		if event.Session == "" {
			a.revive()
		}
	case "Runtime.executionContextCreated":
		a.addWorld(event.Session, params.Get("context"))
	case "Runtime.executionContextDestroyed":
		a.forgetWorlds(func(w *world) bool { return w.uniqueID == params.Get("executionContextUniqueId").Str })
	case "Runtime.executionContextsCleared":
		a.forgetWorlds(func(w *world) bool { return w.session == event.Session })
	case "Runtime.exceptionThrown":
		p.onException(params.Get("exceptionDetails"))
	case "Page.javascriptDialogOpening":
		a.onDialogOpening(params)
	case "Page.javascriptDialogClosed":
		a.onDialogClosed(params.Get("result").Bool())
	case "Page.downloadWillBegin":
		delete(a.loads, params.Get("frameId").Str)
		p.onDownload(params)
	case "Page.windowOpen", "Page.fileChooserOpened", "Input.dragIntercepted":
		p.effects.hear(event, params)
	default:
		if strings.HasPrefix(event.Method, "Network.") {
			p.onNetwork(a, event.Method, params)
		} else {
			p.onNavigation(a, event, params)
		}
	}
}

func (a *attachment) revive() {
	if a.crashed {
		a.crashed = false
		a.unblock()
	}
}
