package page

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// exchange is a request and what came of it. No header is kept. logs.mu guards it.
type exchange struct {
	number      int
	id, session string
	sites       []string

	method, url, kind, sent string
	// sends is set if the request has a body. Chrome tells it unasked only if it is short.
	sends bool
	// outcome is the status or the error, and empty until there is one.
	outcome, mime string
	// began and ended are in seconds on Chrome's clock.
	began, ended float64
}

// recordNetwork needs l.mu.
func (l *logs) recordNetwork(event browser.Event, params gjson.Result, site string) {
	id := params.Get("requestId").Str
	e := l.open[id]
	if event.Method == "Network.requestWillBeSent" {
		if e != nil {
			e.outcome, e.ended = kept(params.Get("redirectResponse.status").String()), params.Get("timestamp").Num
			e.id = "" // Chrome goes on with the same ID for the next address.
		}
		l.beginExchange(kept(id), event.Session, params, site)
		return
	}
	if e == nil {
		return
	}
	// A cross-site frame's document is asked for in its parent's session, and arrives in its own.
	e.session = event.Session
	switch event.Method {
	case "Network.responseReceived":
		e.outcome, e.mime = kept(params.Get("response.status").String()), kept(params.Get("response.mimeType").Str)
		return
	case "Network.loadingFailed":
		e.outcome = cmp.Or(e.outcome, "failed "+params.Get("errorText").Str)
	}
	e.ended = params.Get("timestamp").Num
	delete(l.open, id)
}

func (l *logs) beginExchange(id, session string, params gjson.Result, site string) {
	request := params.Get("request")
	url := request.Get("url").Str
	if !strings.HasPrefix(url, "http") {
		delete(l.open, id)
		return
	}
	if l.open == nil {
		l.open = map[string]*exchange{}
	}
	if len(l.network.entries) == maxLogEntries {
		delete(l.open, l.network.entries[0].id)
	}
	l.open[id] = &exchange{
		number: l.network.dropped + len(l.network.entries) + 1, id: id, session: session,
		sites:  []string{site, kept(params.Get("documentURL").Str)},
		method: kept(request.Get("method").Str), url: kept(url), kind: kept(strings.ToLower(params.Get("type").Str)),
		sent: kept(request.Get("postData").Str), sends: request.Get("hasPostData").Bool(), began: params.Get("timestamp").Num,
	}
	l.network.add(l.open[id])
}

func (e *exchange) line() logLine {
	head := fmt.Sprintf("n%d %s %s %s", e.number, e.method, cmp.Or(e.outcome, "pending"), cmp.Or(e.kind, "other"))
	if e.ended > 0 {
		head += fmt.Sprintf(" %.0fms", max(0, e.ended-e.began)*1000)
	}
	text := e.url
	if e.sent != "" {
		text += " sent: " + e.sent
	}
	return logLine{number: e.number, head: head, text: text, sites: e.sites}
}

func (l *logs) networkLines() []logLine {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := make([]logLine, len(l.network.entries))
	for i, e := range l.network.entries {
		lines[i] = e.line()
	}
	return lines
}

func (l *logs) requestCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.network.dropped + len(l.network.entries)
}

// awaitsAnswer reports whether the page has asked for data, after that many requests, and got nothing yet.
func (l *logs) awaitsAnswer(after int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.open {
		if e.number > after && e.outcome == "" && (e.kind == "fetch" || e.kind == "xhr") {
			return true
		}
	}
	return false
}

// exchangeNamed finds a request by its name, such as n12, or else the latest whose address has this text.
func (p *Page) exchangeNamed(name string) (exchange, bool) {
	p.logs.mu.Lock()
	defer p.logs.mu.Unlock()
	number, err := strconv.Atoi(strings.TrimPrefix(name, "n"))
	for _, e := range slices.Backward(p.logs.network.entries) {
		if (err == nil && e.number == number) || (err != nil && strings.Contains(p.Mask(e.url), name)) {
			return *e, true
		}
	}
	return exchange{}, false
}

// responseBody returns a request's line and what the server answered.
func (p *Page) responseBody(ctx context.Context, name string, find filter) (string, error) {
	e, found := p.exchangeNamed(name)
	if !found || !p.mayShow(e.line()) {
		return "", model.Fail(model.NotFound, "The network log has no request %s. List the log, and name one such as n12.", Quote(name))
	}
	if e.sends && e.sent == "" {
		posted, _ := p.send(ctx, e.session, "Network.getRequestPostData", object{"requestId": e.id}) // Chrome does not keep a file's bytes.
		e.sent = kept(posted.Get("postData").Str)
	}
	reply, err := p.send(ctx, e.session, "Network.getResponseBody", object{"requestId": e.id})
	if _, refused := errors.AsType[*browser.CDPError](err); refused {
		return "", model.Fail(model.NotFound, "The browser has no body for n%d: it is unfinished, a redirect, over 5 MB, or from before the page was left or the tab fell idle. Make the request again.", e.number)
	}
	if err != nil {
		return "", err
	}
	body := reply.Get("body").Str
	if reply.Get("base64Encoded").Bool() {
		raw, _ := base64.StdEncoding.DecodeString(body)
		if body = string(raw); !utf8.Valid(raw) || slices.Contains(raw, 0) {
			body = fmt.Sprintf("(%d bytes of %s)", len(raw), e.mime)
		}
	}
	body = Escape(p.Mask(body))
	if !find.keepsAll() {
		body = cmp.Or(strings.Join(find.inContext(strings.Split(body, "\n")), "\n"), noMatch)
	}
	line := e.line()
	return p.fit(Escape(line.head+" "+p.Mask(line.text))+"\n"+body, 0), nil
}
