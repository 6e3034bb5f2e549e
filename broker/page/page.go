package page

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// maxNews bounds the lines that wait for the next reply. The oldest go first.
const maxNews = 20

// Page is one tab. It is safe for concurrent use; its caller runs one mutation at a time.
type Page struct {
	tab           browser.Tab
	host          Host
	stopListening func()
	// life ends with Close, and with it all that runs in the background.
	life context.Context
	end  context.CancelFunc

	// numbering is held during a call that may hand out refs, and guards nextRef.
	numbering chan struct{}
	nextRef   int

	// camera is held during any capture, and guards viewportPixels, the long edge of the last screenshot.
	camera         sync.Mutex
	viewportPixels float64
	logs           logs
	// challenged is set from when a frame shows a challenge until none does.
	challenged atomic.Bool

	// mu guards the fields below. It is never held while waiting for the browser.
	mu sync.Mutex
	// changed is closed and replaced after every event.
	changed    chan struct{}
	attachment *attachment
	// detachReason is Chrome's reason for ending the last attachment, until the next is set up.
	detachReason string
	url, title   string
	news         []string
	// seen is the tree as the agent last saw it, which an act's changes are measured from.
	seen  *view
	cuts  []cut
	mocks mocks
	// effects gathers what the running call sets off. It is nil between calls.
	effects    *effects
	lastActed  time.Time
	lastInput  int
	lastScript time.Time
	overlay    overlay
	// sizedFor is the last document that was lent a viewport, until the tab is shown and gets its own.
	sizedFor *world
}

// New makes the Page of a tab, whose refs go on from nextRef. It attaches when it is first used.
func New(tab browser.Tab, host Host, nextRef int) *Page {
	p := &Page{
		tab:        tab,
		host:       host,
		numbering:  make(chan struct{}, 1),
		nextRef:    max(nextRef, 1),
		changed:    make(chan struct{}),
		attachment: newAttachment(),
	}
	p.life, p.end = context.WithCancel(context.Background())
	p.stopListening = tab.Listen(p.hear)
	return p
}

// Prepare attaches and sets up, for a caller that sends commands of its own: site rules are
// enforced, and a hidden tab is painted until Rest.
func (p *Page) Prepare(ctx context.Context) error {
	if err := p.attach(ctx); err != nil && !model.HasCode(err, model.DialogOpen) {
		return p.explain(ctx, err)
	}
	p.hold(painting, forever)
	p.offWork()
	return nil
}

// Rest detaches, which removes Chrome's debugging bar. Refs stay good.
func (p *Page) Rest(ctx context.Context) {
	p.offWork()
	// Only the attachment that saw a dialog open can answer it.
	if p.openDialog() == nil {
		_ = p.tab.Detach(ctx) // A tab that is gone is detached already.
	}
}

// Close stops listening and ends what runs in the background.
func (p *Page) Close() {
	p.stopListening()
	p.end()
}

// TakeNews returns what has happened since it was last called, as escaped lines.
func (p *Page) TakeNews() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	news := p.news
	p.news = nil
	if dialog := p.attachment.dialog; dialog != nil {
		news = append(news, dialog.String()+" is open; answer it with a dialog step")
	}
	return news
}

// addNews needs p.mu.
func (p *Page) addNews(line string) {
	if !slices.Contains(p.news, line) {
		p.news = append(p.news[max(0, len(p.news)-maxNews+1):], line)
	}
}

// update changes the Page's state and wakes those who wait for it.
func (p *Page) update(change func(a *attachment)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(p.attachment)
	close(p.changed)
	p.changed = make(chan struct{})
}

// inspectState reads the Page's state.
func inspectState[T any](p *Page, read func(a *attachment) T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read(p.attachment)
}

// waitUntil waits for a state of the Page, and reports whether it came in time.
func (p *Page) waitUntil(ctx context.Context, limit time.Duration, holds func(a *attachment) bool) bool {
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	for {
		p.mu.Lock()
		held, changed := holds(p.attachment), p.changed
		p.mu.Unlock()
		if held {
			return true
		}
		select {
		case <-changed:
		case <-timeout.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// result makes a Result with the tab's URL and title.
func (p *Page) result(body string) Result {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Result{URL: p.maskAddress(p.url), Title: p.title, Body: body}
}
