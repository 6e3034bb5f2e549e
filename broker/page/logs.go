package page

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/page/redact"
)

const (
	// maxLogEntries bounds each log. The oldest entries go first.
	maxLogEntries = 1000
	// An entry keeps more than it shows, so that the cut cannot split a secret before it is masked.
	keptLength, shownLength = 4000, 1000
)

// logs is what a tab has logged and fetched while it was attached. It is masked when it is read,
// since a secret may become known only later.
type logs struct {
	secrets redact.Secrets

	mu      sync.Mutex
	console ring[consoleEntry]
	// newest is the time of the latest console entry, and heardUntil what it was at the last detach.
	newest, heardUntil float64
	network            ring[*exchange]
	// open holds the requests of the ring that have not ended, by Chrome's ID.
	open map[string]*exchange
}

// ring keeps the latest entries, which are numbered from 1.
type ring[T any] struct {
	entries []T
	dropped int
}

func (r *ring[T]) add(entry T) {
	if r.entries = append(r.entries, entry); len(r.entries) > maxLogEntries {
		r.entries, r.dropped = r.entries[1:], r.dropped+1
	}
}

// logLine is an entry as text. Only its text is the page's.
type logLine struct {
	number     int
	head, text string
	// sites are the addresses of the documents that it came from.
	sites []string
}

// hearLogs runs on the driver's read loop.
func (p *Page) hearLogs(event browser.Event) {
	var record func(l *logs, event browser.Event, params gjson.Result, site string)
	switch event.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		record = (*logs).recordConsole
	case "Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed":
		record = (*logs).recordNetwork
	case browser.EventDetached:
		record = func(l *logs, _ browser.Event, _ gjson.Result, _ string) { l.heardUntil = l.newest }
	default:
		return
	}
	site := inspectState(p, func(*attachment) string { return p.url })
	p.logs.mu.Lock()
	defer p.logs.mu.Unlock()
	record(&p.logs, event, gjson.ParseBytes(event.Params), site)
}

// Logs returns what the tab logged or fetched, oldest first.
func (p *Page) Logs(ctx context.Context, args model.LogsArgs) (Result, error) {
	find, err := parseFilter(args.Find)
	if err != nil {
		return p.result(""), err
	}
	return p.look(ctx, func() (string, error) {
		if err := p.learnSecrets(ctx); err != nil {
			return "", err
		}
		switch {
		case strings.Contains(args.Cursor, "-"):
			return p.resume(args.Cursor, 0)
		case args.Body != "":
			return p.responseBody(ctx, args.Body, find)
		case args.Kind == "console":
			return p.listLog(p.logs.consoleLines(), args.Cursor, find)
		case args.Kind == "network":
			return p.listLog(p.logs.networkLines(), args.Cursor, find)
		}
		return "", model.Fail(model.InvalidArgument, "There is no log %s. Use console or network.", Quote(args.Kind))
	})
}

// learnSecrets takes those that nobody typed, such as a saved password. Logs stay readable while the
// page cannot answer, which is when they are needed most.
func (p *Page) learnSecrets(ctx context.Context) error {
	err := p.eachFrame(ctx, func(f *frame) error {
		var held []string
		err := p.call(ctx, f, &held, "heldSecrets")
		for _, secret := range held {
			p.logs.secrets.Add(secret)
		}
		return err
	})
	if model.HasCode(err, model.DialogOpen) || model.HasCode(err, model.PageUnresponsive) {
		return nil
	}
	return err
}

// Mask hides the secrets in what the page has logged, sent or received.
func (p *Page) Mask(text string) string {
	return MaskCards(redact.Named(p.logs.secrets.Mask(text)))
}

// maskAddress hides what a form has put into an address.
func (p *Page) maskAddress(address string) string {
	if query := strings.IndexAny(address, "?#"); query >= 0 {
		return address[:query] + p.logs.secrets.Mask(address[query:])
	}
	return address
}

// mayShow is false for what a tab did on a site that its agent may not read.
func (p *Page) mayShow(line logLine) bool {
	return !slices.ContainsFunc(line.sites, func(site string) bool { return strings.HasPrefix(site, "http") && !p.host.MayRead(site) })
}

func (p *Page) listLog(lines []logLine, cursor string, find filter) (string, error) {
	after, err := strconv.Atoi(cursor)
	if cursor != "" && (err != nil || after < 0 || len(lines) == 0 || after > lines[len(lines)-1].number) {
		return "", model.Fail(model.CursorInvalid, "The cursor %s is not from this log. Read the log again without it.", Quote(cursor))
	}
	var shown []string
	if len(lines) > 0 && lines[0].number > after+1 {
		shown = append(shown, fmt.Sprintf("(%d earlier entries are no longer kept)", lines[0].number-after-1))
	}
	room := p.room(0) - cutLineLength
	for i, line := range lines {
		if line.number <= after || !p.mayShow(line) {
			continue
		}
		whole := line.head + " " + strings.Join(strings.Fields(p.Mask(line.text)), " ")
		if !find.keeps(whole) {
			continue
		}
		text := Escape(clip(whole, shownLength))
		if room -= len(text) + 1; room < 0 && len(shown) > 0 {
			return fmt.Sprintf("%s\n… %d more entries; continue with cursor=%d", strings.Join(shown, "\n"), len(lines)-i, line.number-1), nil
		}
		shown = append(shown, text)
	}
	if len(shown) == 0 {
		return "(no entries)", nil
	}
	return fmt.Sprintf("%s\n… for later entries, cursor=%d", strings.Join(shown, "\n"), lines[len(lines)-1].number), nil
}

// kept cuts text for a ring, and lets go of the event that it is a part of.
func kept(text string) string {
	return strings.Clone(text[:prefixLength(text, keptLength)])
}
