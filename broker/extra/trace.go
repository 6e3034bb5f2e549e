package extra

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

// traceCategories are what DevTools needs for its Performance panel, without screenshots.
var traceCategories = []string{
	"devtools.timeline", "disabled-by-default-devtools.timeline", "disabled-by-default-devtools.timeline.frame",
	"disabled-by-default-v8.cpu_profiler", "v8.execute", "blink.user_timing", "loading",
}

const (
	traceBufferKB = 100_000
	flushTimeout  = 2 * time.Minute
	// The times in a trace are microseconds.
	longEvent      = 50_000
	longEventsTold = 15
	categoriesTold = 8
)

type traceRecorder struct {
	tab *Tab
	// complete is Chrome's Tracing.tracingComplete event, if that came.
	complete json.RawMessage
}

func startTrace(c *call, _ recordArgs, _ func(error)) (recorder, error) {
	err := c.tab().send(c, "Tracing.start", object{
		"transferMode": "ReturnAsStream",
		"traceConfig":  object{"includedCategories": traceCategories, "excludedCategories": []string{"*"}, "traceBufferSizeInKb": traceBufferKB},
	}, nil)
	return &traceRecorder{tab: c.tab()}, err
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
	reader, writer := io.Pipe()
	summary := make(chan string)
	go func() {
		text := summarizeTrace(reader)
		_, _ = io.Copy(io.Discard, reader)
		summary <- text
	}()
	err := r.tab.copyStream(c, io.MultiWriter(w, writer), gjson.GetBytes(r.complete, "stream").Str)
	_ = writer.Close()
	text := <-summary
	if gjson.GetBytes(r.complete, "dataLossOccurred").Bool() {
		text += "\nthe browser's buffer overflowed, so some events are missing"
	}
	return text, err
}

type traceEvent struct {
	Name, Cat, Ph string
	TS, Dur       float64
}

// summarizeTrace reads {"traceEvents": [...]} an event at a time, since a trace can be very large.
func summarizeTrace(trace io.Reader) string {
	decoder := json.NewDecoder(trace)
	for token, err := decoder.Token(); err == nil && token != json.Delim('['); {
		token, err = decoder.Token()
	}
	var (
		events      int
		first, last float64
		long        []traceEvent
		categories  = map[string]int{}
	)
	for decoder.More() {
		var event traceEvent
		if decoder.Decode(&event) != nil {
			return "the trace could not be summarised"
		}
		events++
		categories[event.Cat]++
		// Marks and metadata can carry times from long before the trace.
		if event.Ph == "X" {
			first, last = min(cmp.Or(first, event.TS), event.TS), max(last, event.TS+event.Dur)
			if event.Dur > longEvent {
				long = append(long, event)
			}
		}
	}

	var commonest []string
	for _, name := range slices.SortedFunc(maps.Keys(categories), func(a, b string) int { return categories[b] - categories[a] }) {
		commonest = append(commonest, fmt.Sprintf("%s %d", name, categories[name]))
	}
	lines := []string{
		fmt.Sprintf("%s over %.0f ms", count(events, "event"), (last-first)/1000),
		"by category: " + strings.Join(commonest[:min(len(commonest), categoriesTold)], "; "),
		count(len(long), "event") + " over 50 ms",
	}
	slices.SortFunc(long, func(a, b traceEvent) int { return cmp.Compare(b.Dur, a.Dur) })
	for _, event := range long[:min(len(long), longEventsTold)] {
		lines = append(lines, fmt.Sprintf("  %.0f ms %s at %.0f ms", event.Dur/1000, page.Quote(event.Name), (event.TS-first)/1000))
	}
	return strings.Join(lines, "\n")
}
