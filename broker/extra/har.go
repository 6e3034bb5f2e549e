package extra

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

const (
	maxHARRequests = 5000
	maxHARBody     = 5 << 20
	maxHARBodies   = 64 << 20
	maxHARBacklog  = 16_384
)

// harRecorder follows the tab's Network events. Only run touches its fields, until it has returned.
type harRecorder struct {
	tab        *Tab
	args       recordArgs
	halt       func(error)
	events     chan browser.Event
	stopListen func()

	all []*exchange
	// open holds the exchanges under way, by request ID.
	open      map[string]*exchange
	bodyBytes int
}

// exchange is one request and what came of it. Its times are seconds on the browser's steady clock.
type exchange struct {
	request            cdpRequest
	response           cdpResponse
	wallTime           float64
	began, ended       float64
	size, transferSize int
	failure            string
	body               browser.Pending
}

type cdpRequest struct {
	URL, Method, PostData string
	Headers               map[string]string
}

type cdpResponse struct {
	Status                         int
	StatusText, MimeType, Protocol string
	Headers                        map[string]string
	Timing                         *struct{ RequestTime, SendStart, SendEnd, ReceiveHeadersEnd float64 }
}

func startHAR(c *call, args recordArgs, halt func(error)) (recorder, error) {
	if err := c.tab().page.Prepare(c); err != nil {
		return nil, err
	}
	h := &harRecorder{tab: c.tab(), args: args, halt: halt, events: make(chan browser.Event, maxHARBacklog), open: map[string]*exchange{}}
	h.stopListen = h.tab.cdp.Listen(func(event browser.Event) {
		if strings.HasPrefix(event.Method, "Network.") && !strings.HasSuffix(event.Method, "ExtraInfo") {
			select {
			case h.events <- event:
			default:
				halt(stopped("requests came faster than it could take them"))
			}
		}
	})
	return h, nil
}

func (h *harRecorder) run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case event := <-h.events:
			h.take(event)
		case <-ctx.Done():
		}
	}
	h.stopListen()
	// Asking for a body would attach again.
	h.args.Bodies = h.args.Bodies && !errors.Is(context.Cause(ctx), detached)
	for len(h.events) > 0 {
		h.take(<-h.events)
	}
}

func (h *harRecorder) take(event browser.Event) {
	var e struct {
		RequestID, ErrorText          string
		Timestamp, WallTime           float64
		DataLength, EncodedDataLength float64
		Request                       cdpRequest
		Response, RedirectResponse    cdpResponse
	}
	if json.Unmarshal(event.Params, &e) != nil {
		return
	}
	if x := h.open[e.RequestID]; x != nil {
		x.ended = max(x.ended, e.Timestamp)
		switch event.Method {
		case "Network.requestWillBeSent":
			x.response = e.RedirectResponse
			delete(h.open, e.RequestID)
		case "Network.responseReceived":
			x.response = e.Response
		case "Network.dataReceived":
			x.size += int(e.DataLength)
		case "Network.loadingFailed":
			x.failure = e.ErrorText
			delete(h.open, e.RequestID)
		case "Network.loadingFinished":
			x.transferSize = int(e.EncodedDataLength)
			h.askForBody(x, event.Session, e.RequestID)
			delete(h.open, e.RequestID)
		}
	}
	if event.Method == "Network.requestWillBeSent" && h.wants(e.Request.URL) {
		e.Request.PostData = fieldNamesOnly(e.Request.PostData, header(e.Request.Headers, "Content-Type"))
		x := &exchange{request: e.Request, wallTime: e.WallTime, began: e.Timestamp, ended: e.Timestamp, transferSize: -1}
		h.open[e.RequestID], h.all = x, append(h.all, x)
		if len(h.all) == maxHARRequests {
			h.halt(full)
		}
	}
}

func (h *harRecorder) wants(url string) bool {
	return len(h.all) < maxHARRequests && strings.HasPrefix(url, "http") && hasText(url, h.args.Find) && h.tab.readable()
}

// askForBody asks at once, because the browser drops bodies at the next navigation.
func (h *harRecorder) askForBody(x *exchange, session, requestID string) {
	if h.args.Bodies && x.size <= maxHARBody && h.bodyBytes+x.size <= maxHARBodies {
		h.bodyBytes += x.size
		x.body = h.tab.cdp.Start(browser.Command{Session: session, Method: "Network.getResponseBody", Params: object{"requestId": requestID}})
	}
}

func (h *harRecorder) write(c *call, w io.Writer) (string, error) {
	bodies, cancel := context.WithTimeout(c, answerTimeout)
	defer cancel()
	mask := func(text string) string { return maskTokens(h.tab.page.Mask(text)) }
	entries, failed := []object{}, 0
	for _, x := range h.all {
		if c.MayRead(x.request.URL) {
			entries = append(entries, x.entry(bodies, mask))
			if x.failure != "" || x.response.Status >= 400 {
				failed++
			}
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return fmt.Sprintf("%s, %d failed", count(len(entries), "request"), failed), encoder.Encode(object{"log": object{
		"version": "1.2", "creator": object{"name": "Tabwarden", "version": model.Version}, "entries": entries,
	}})
}
