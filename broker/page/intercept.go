package page

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// Mock is a made-up answer to a request.
type Mock struct {
	// Fail makes the request fail, as if it were blocked.
	Fail    bool
	Status  int
	Headers map[string]string
	Body    []byte
}

type mocks struct {
	patterns []string
	answer   func(url, method string) *Mock
}

// Intercept has answer decide on each request that matches one of the Fetch domain's URL patterns,
// after the site rules have. It returns nil to let a request go on. No patterns turn this off.
func (p *Page) Intercept(ctx context.Context, urlPatterns []string, answer func(url, method string) *Mock) error {
	p.update(func(*attachment) { p.mocks = mocks{urlPatterns, answer} })
	err := p.attach(ctx)
	if err == nil {
		_, err = p.await(ctx, p.interceptEverywhere())
	}
	return p.explain(ctx, err)
}

// RulesChanged has the Page ask Host.GuardsDocuments again. It never blocks.
func (p *Page) RulesChanged() {
	guards := p.host.GuardsDocuments()
	if inspectState(p, func(a *attachment) bool { return a.ready != nil && a.guarding != guards }) {
		p.interceptEverywhere()
	}
}

// interceptEverywhere returns the command for the tab's own session.
func (p *Page) interceptEverywhere() browser.Pending {
	for _, session := range inspectState(p, (*attachment).allSessions)[1:] {
		p.interceptRequests(session)
	}
	return p.interceptRequests("")
}

// interceptRequests has Chrome hold the requests that need a decision.
func (p *Page) interceptRequests(session string) browser.Pending {
	var patterns []object
	guards := p.host.GuardsDocuments()
	if session == "" {
		p.update(func(a *attachment) { a.guarding = guards })
	}
	if guards {
		patterns = append(patterns, object{"resourceType": "Document"})
	}
	for _, pattern := range inspectState(p, func(*attachment) []string { return p.mocks.patterns }) {
		patterns = append(patterns, object{"urlPattern": pattern})
	}
	if patterns == nil {
		return p.post(session, "Fetch.disable", nil)
	}
	return p.post(session, "Fetch.enable", object{"patterns": patterns})
}

func (p *Page) onRequestPaused(session string, params gjson.Result) {
	id, url := params.Get("requestId").Str, params.Get("request.url").Str
	mocked := inspectState(p, func(*attachment) mocks { return p.mocks })
	guards := p.host.GuardsDocuments()
	// Then it is an agent's own interception, by raw CDP.
	if !guards && len(mocked.patterns) == 0 {
		return
	}
	if guards && params.Get("resourceType").Str == "Document" {
		if reason := p.admit(url, params.Get("frameId").Str); reason != "" {
			p.post(session, "Fetch.failRequest", object{"requestId": id, "errorReason": reason})
			return
		}
	}
	var mock *Mock
	if len(mocked.patterns) > 0 {
		mock = mocked.answer(url, params.Get("request.method").Str)
	}
	switch {
	case mock == nil:
		p.post(session, "Fetch.continueRequest", object{"requestId": id})
	case mock.Fail:
		p.post(session, "Fetch.failRequest", object{"requestId": id, "errorReason": "BlockedByClient"})
	default:
		headers := []object{}
		for name, value := range mock.Headers {
			headers = append(headers, object{"name": name, "value": value})
		}
		p.post(session, "Fetch.fulfillRequest", object{
			"requestId": id, "responseCode": max(mock.Status, http.StatusOK), "responseHeaders": headers, "body": append([]byte{}, mock.Body...),
		})
	}
}

// admit asks the Host about a document, and returns how its request is to fail, or "" if it may go on.
func (p *Page) admit(url, frameID string) (errorReason string) {
	var asking *attachment
	p.update(func(a *attachment) { asking, a.admitting = a, a.admitting+1 })
	err := p.host.AdmitDocument(p.life, url)
	p.update(func(a *attachment) {
		asking.admitting--
		switch {
		case err == nil:
		case frameID != a.topID:
			errorReason = "BlockedByClient"
		case p.effects != nil:
			// An aborted navigation leaves the page that is there.
			errorReason, p.effects.failure = "Aborted", err
		default:
			errorReason = "Aborted"
			p.addNews("a navigation was refused: " + Escape(model.AsProblem(err).Message))
		}
	})
	return errorReason
}
