package extra

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/page"
)

const (
	// The times in a trace are microseconds.
	longEvent      = 50_000
	longEventsTold = 15
	categoriesTold = 8
)

// eachEvent reads {"traceEvents": [...]} from its start, an event at a time.
func eachEvent(trace io.ReadSeeker, visit func(event gjson.Result)) error {
	if _, err := trace.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := json.NewDecoder(trace)
	for token, err := decoder.Token(); token != json.Delim('['); token, err = decoder.Token() {
		if err != nil {
			return err
		}
	}
	for decoder.More() {
		var event json.RawMessage
		if err := decoder.Decode(&event); err != nil {
			return err
		}
		visit(gjson.ParseBytes(event))
	}
	return nil
}

// writeOwnEvents writes a trace of only the processes that ran the frame, and summarises it. Over
// direct CDP, Chrome's own trace also tells what other tabs load.
func writeOwnEvents(w io.Writer, trace io.ReadSeeker, top frame) (string, error) {
	var first gjson.Result
	processes := map[int64]bool{}
	if err := eachEvent(trace, func(event gjson.Result) {
		if name := event.Get("name").Str; (name == "TimeStamp" || name == "CommitLoad") && event.Get("args.data.frame").Str == top.ID {
			processes[event.Get("pid").Int()] = true
			if !first.Exists() || event.Get("ts").Num < first.Get("ts").Num {
				first = event
			}
		}
	}); err != nil {
		return "", err
	}

	// DevTools finds the page by this event, which Chrome gives no extension.
	opening, _ := json.Marshal(object{
		"name": "TracingStartedInBrowser", "cat": "disabled-by-default-devtools.timeline", "ph": "I", "s": "t",
		"pid": 0, "tid": 0, "ts": first.Get("ts").Int(),
		"args": object{"data": object{"persistentIds": true, "frames": []object{
			{"frame": top.ID, "url": top.URL, "name": "", "processId": first.Get("pid").Int()},
		}}},
	})
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "{\"traceEvents\":[\n%s", opening)
	summary := traceSummary{categories: map[string]int{}}
	err := eachEvent(trace, func(event gjson.Result) {
		if processes[event.Get("pid").Int()] {
			fmt.Fprintf(out, ",\n%s", event.Raw)
			summary.add(event)
		}
	})
	fmt.Fprintln(out, "\n]}")
	return summary.String(), cmp.Or(err, out.Flush())
}

type traceSummary struct {
	events      int
	first, last float64
	categories  map[string]int
	long        []span
}

type span struct {
	name          string
	start, length float64
}

func (s *traceSummary) add(event gjson.Result) {
	s.events++
	s.categories[event.Get("cat").Str]++
	// Only events with a length count for the duration: marks can carry times from before the trace.
	if length := event.Get("dur"); length.Exists() {
		start := event.Get("ts").Num
		s.first, s.last = min(cmp.Or(s.first, start), start), max(s.last, start+length.Num)
		if length.Num > longEvent {
			s.long = append(s.long, span{event.Get("name").Str, start, length.Num})
		}
	}
}

func (s *traceSummary) String() string {
	var commonest []string
	for _, name := range slices.SortedFunc(maps.Keys(s.categories), func(a, b string) int { return s.categories[b] - s.categories[a] }) {
		commonest = append(commonest, fmt.Sprintf("%s %d", name, s.categories[name]))
	}
	lines := []string{
		fmt.Sprintf("%s over %.0f ms", count(s.events, "event"), (s.last-s.first)/1000),
		"by category: " + strings.Join(commonest[:min(len(commonest), categoriesTold)], "; "),
		count(len(s.long), "event") + " over 50 ms",
	}
	slices.SortFunc(s.long, func(a, b span) int { return cmp.Compare(b.length, a.length) })
	for _, event := range s.long[:min(len(s.long), longEventsTold)] {
		lines = append(lines, fmt.Sprintf("  %.0f ms %s at %.0f ms", event.length/1000, page.Quote(event.name), (event.start-s.first)/1000))
	}
	return strings.Join(lines, "\n")
}
