package extra

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// traceCategories are what DevTools needs for its Performance panel, without screenshots.
var traceCategories = []string{
	"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
	"disabled-by-default-v8.cpu_profiler", "v8.execute", "blink.user_timing", "loading",
}

const (
	traceBufferKB = 100_000
	flushTimeout  = 2 * time.Minute
)

type traceRecorder struct {
	tab *Tab
	top frame
	// complete is Chrome's Tracing.tracingComplete event, if that came.
	complete json.RawMessage
}

func startTrace(c *call, _ recordArgs, _ func(error)) (recorder, error) {
	top, err := c.mainFrame(c.tab())
	if err != nil {
		return nil, err
	}
	err = c.tab().send(c, "Tracing.start", object{
		"transferMode": "ReturnAsStream",
		"traceConfig":  object{"includedCategories": traceCategories, "excludedCategories": []string{"*"}, "traceBufferSizeInKb": traceBufferKB},
	}, nil)
	if err != nil {
		return nil, err
	}
	// This event tells which process is the tab's, even if the page does nothing.
	c.tab().cdp.Start(browser.Command{Method: "Runtime.evaluate", Params: object{"expression": `console.timeStamp("trace started")`}})
	return &traceRecorder{tab: c.tab(), top: top}, nil
}

func (r *traceRecorder) run(ctx context.Context) {
	ending := browser.NewReply()
	defer r.tab.cdp.Listen(func(event browser.Event) {
		switch event.Method {
		case "Tracing.tracingComplete":
			ending.Settle(event.Params, nil)
		case browser.EventDetached:
			ending.Settle(nil, browser.ErrDetached)
		}
	})()
	if <-ctx.Done(); errors.Is(context.Cause(ctx), detached) {
		return
	}
	flush, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	if browser.Send(flush, r.tab.cdp, browser.Command{Method: "Tracing.end"}, nil) == nil {
		r.complete, _ = ending.Wait(flush)
	}
}

func (r *traceRecorder) write(c *call, w io.Writer) (string, error) {
	if r.complete == nil {
		c.tab().forget(traceKind)
		return "", model.Fail(model.NotRecording, "The browser dropped the trace when the debugger left the tab. Record it again.")
	}
	// A trace can be too large for memory, and has to be read twice.
	whole, err := os.CreateTemp("", "tabwarden-trace")
	if err != nil {
		return "", err
	}
	defer os.Remove(whole.Name())
	defer whole.Close()
	if err := r.tab.copyStream(c, whole, gjson.GetBytes(r.complete, "stream").Str); err != nil {
		return "", err
	}
	text, err := writeOwnEvents(w, whole, r.top)
	if gjson.GetBytes(r.complete, "dataLossOccurred").Bool() {
		text += "\nthe browser's buffer overflowed, so some events are missing"
	}
	return text, err
}
