package extra

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

type recordArgs = model.RecordArgs

// The kinds of recording. A tab has at most one of each.
const (
	gifKind   = "gif"
	traceKind = "trace"
	harKind   = "har"
)

var recordActions = map[string]row[recordArgs]{
	"start_gif":   {OnTabs, UseProfile, mutates, "tab", start(gifKind, 10*time.Minute, startGIF)},
	"gif_frame":   {OnTabs, UseProfile, mutates, "tab", gifFrame},
	"stop_gif":    {OnTabs, UseProfile, mutates, "tab", stop(gifKind, "recording.gif")},
	"start_trace": {OnTabs, RunScripts, mutates, "tab", start(traceKind, 30*time.Second, startTrace)},
	"stop_trace":  {OnTabs, RunScripts, mutates, "tab", stop(traceKind, "trace.json")},
	"start_har":   {OnTabs, UseProfile, mutates, "tab", start(harKind, 10*time.Minute, startHAR)},
	"stop_har":    {OnTabs, UseProfile, mutates, "tab", stop(harKind, "network.har")},
	"pdf":         {OnTabs, UseProfile, mutates, "tab", printPDF},
	"status":      {OnTabs, UseProfile, reads, "tab", recordStatus},
	"discard":     {OnTabs, UseProfile, mutates, "tab", discardRecordings},
}

// Record checks a call of browser_record.
func Record(args model.RecordArgs) (Action, error) {
	if args.SaveAs != "" && strings.HasPrefix(args.Action, "start_") {
		return Action{}, invalid("The file is named at the end. Give save_as to stop_%s.", strings.TrimPrefix(args.Action, "start_"))
	}
	return plan(recordActions, args.Action, args, map[string]bool{"tab": args.Tab != ""}, Action{Tabs: oneTab(args.Tab)})
}

// recorder collects one kind of recording.
type recorder interface {
	// run collects until the context ends.
	run(ctx context.Context)
	// write is called after run has returned. It puts out the file and describes it.
	write(c *call, w io.Writer) (summary string, err error)
}

// recording is a recorder at work, until its context ends with a stopped as the cause.
type recording struct {
	context.Context
	recorder recorder
	halt     context.CancelCauseFunc
	finished chan struct{}
	began    time.Time
}

// stopped says why a recording ended.
type stopped string

func (s stopped) Error() string { return string(s) }

const (
	onRequest stopped = "you stopped it"
	detached  stopped = "the debugger left the tab"
	full      stopped = "it reached its size limit"
)

func (t *Tab) recording(kind string) *recording {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.recordings[kind]
}

func (t *Tab) requireRecording(kind string) (*recording, error) {
	if r := t.recording(kind); r != nil {
		return r, nil
	}
	return nil, model.Fail(model.NotRecording, "%s has no %s recording. Begin one with start_%s.", t.ref, kind, kind)
}

// start makes the action that begins a recording. A recorder that can take no more calls halt.
func start(kind string, usual time.Duration, begin func(c *call, args recordArgs, halt func(error)) (recorder, error)) func(*call, recordArgs) (string, error) {
	return func(c *call, args recordArgs) (string, error) {
		tab := c.tab()
		if tab.recording(kind) != nil {
			return "", model.Fail(model.AlreadyRecording, "%s has a %s recording. Save it with stop_%s, or discard it.", tab.ref, kind, kind)
		}
		ctx, halt := context.WithCancelCause(context.Background())
		recorder, err := begin(c, args, halt)
		if err != nil {
			halt(err)
			return "", err
		}
		r := &recording{ctx, recorder, halt, make(chan struct{}), time.Now()}
		tab.mu.Lock()
		tab.recordings[kind] = r
		tab.mu.Unlock()

		limit := cmp.Or(time.Duration(args.Seconds)*time.Second, usual)
		go func() {
			defer close(r.finished)
			defer time.AfterFunc(limit, func() { halt(stopped("its time was up")) }).Stop()
			recorder.run(ctx)
		}()
		if args.Reload {
			_, err = tab.page.Navigate(c, c.Host, "reload")
		}
		return fmt.Sprintf("recording for at most %.0f s; save it with stop_%s", limit.Seconds(), kind), err
	}
}

// finish ends a recording and waits for its recorder.
func (r *recording) finish(ctx context.Context) error {
	r.halt(onRequest)
	select {
	case <-r.finished:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// stop makes the action that saves a recording. One that cannot be saved is kept for another try.
func stop(kind, usualName string) func(*call, recordArgs) (string, error) {
	return func(c *call, args recordArgs) (string, error) {
		r, err := c.tab().requireRecording(kind)
		if err != nil {
			return "", err
		}
		if err := r.finish(c); err != nil {
			return "", err
		}
		var summary string
		saved, err := c.save(args.SaveAs, usualName, func(w io.Writer) (err error) {
			summary, err = r.recorder.write(c, w)
			return err
		})
		if err != nil {
			return "", err
		}
		c.tab().forget(kind)
		if why := context.Cause(r); !errors.Is(why, onRequest) {
			saved += "\nit had ended because " + why.Error()
		}
		return saved + "\n" + summary, nil
	}
}

func (t *Tab) forget(kind string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.recordings, kind)
}

func (t *Tab) recordingKinds() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Sorted(maps.Keys(t.recordings))
}

func recordStatus(c *call, _ recordArgs) (string, error) {
	var lines []string
	for _, kind := range c.tab().recordingKinds() {
		if r := c.tab().recording(kind); r != nil && r.Err() == nil {
			lines = append(lines, fmt.Sprintf("%s: recording for %.0f s", kind, time.Since(r.began).Seconds()))
		} else if r != nil {
			lines = append(lines, fmt.Sprintf("%s: ended because %v; save it with stop_%s", kind, context.Cause(r), kind))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "no recording"), nil
}

func discardRecordings(c *call, _ recordArgs) (string, error) {
	kinds := c.tab().recordingKinds()
	for _, kind := range kinds {
		if err := c.tab().recording(kind).finish(c); err != nil {
			return "", err
		}
		c.tab().forget(kind)
	}
	return "discarded " + count(len(kinds), "recording"), nil
}

// paperInches are the widths and heights of paper.
var paperInches = map[string][2]float64{"a4": {8.27, 11.69}, "a3": {11.69, 16.54}, "letter": {8.5, 11}, "legal": {8.5, 14}}

func printPDF(c *call, args recordArgs) (string, error) {
	const printTimeout = 2 * time.Minute
	paper := paperInches[cmp.Or(args.Paper, "a4")]
	return c.save(args.SaveAs, "page.pdf", func(w io.Writer) error {
		var printed struct{ Stream string }
		if err := c.tab().page.WithoutSecrets(c, page.InPrint, func() error {
			if printed.Stream != "" {
				_ = c.tab().send(c, "IO.close", object{"handle": printed.Stream}, nil) // That print is not used.
			}
			return c.tab().sendWithin(c, printTimeout, "Page.printToPDF", object{
				"paperWidth": paper[0], "paperHeight": paper[1], "preferCSSPageSize": args.Paper == "" && !args.Landscape,
				"landscape": args.Landscape, "pageRanges": args.Pages, "printBackground": true, "transferMode": "ReturnAsStream",
			}, &printed)
		}); err != nil {
			return err
		}
		return c.tab().copyStream(c, w, printed.Stream)
	})
}
