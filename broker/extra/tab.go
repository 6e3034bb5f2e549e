package extra

import (
	"context"
	"sync"
	"sync/atomic"

	"tabwarden/broker/browser"
	"tabwarden/broker/page"
)

// Tab is a tab with its recordings and emulation. The broker keeps one for as long as one session
// holds the tab on one connection, and runs its mutations one at a time.
type Tab struct {
	ref        string
	id         browser.TabID
	cdp        browser.Tab
	page       *page.Page
	readable   func() bool
	stopListen func()
	dialogOpen atomic.Bool

	mu         sync.Mutex
	recordings map[string]*recording
	emulation  emulation
	news       []string
}

// NewTab makes a Tab. readable reports whether the agent may see the tab at this moment, so that
// nothing is recorded during a pause, a handover or a challenge, or on a site that is closed to it.
// It is never called on the driver's read loop.
func NewTab(ref string, id browser.TabID, cdp browser.Tab, p *page.Page, readable func() bool) *Tab {
	t := &Tab{ref: ref, id: id, cdp: cdp, page: p, readable: readable, recordings: map[string]*recording{}}
	t.stopListen = cdp.Listen(t.hear)
	return t
}

func (t *Tab) hear(event browser.Event) {
	switch event.Method {
	case "Page.javascriptDialogOpening":
		t.dialogOpen.Store(true)
	case "Page.javascriptDialogClosed":
		t.dialogOpen.Store(false)
	case browser.EventDetached:
		t.dialogOpen.Store(false)
		t.endAll(detached)
	}
}

// endAll stops the recordings, which can still be saved, and forgets the emulation.
func (t *Tab) endAll(why stopped) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.recordings {
		r.halt(why)
	}
	if t.emulation.active() {
		t.news = []string{"emulation, mocks and scripts ended because " + string(why) + "; set them again with browser_emulate"}
	}
	t.emulation = emulation{}
}

// Busy reports whether a detach would end a recording or an emulation, so that idleness must not cause one.
func (t *Tab) Busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.recordings {
		if r.Err() == nil {
			return true
		}
	}
	return t.emulation.active()
}

// Acted adds a frame to a GIF that takes one per action, and costs nothing otherwise. Call it between
// the steps of an act, and after an act or a navigation.
func (t *Tab) Acted(ctx context.Context) {
	if r := t.recording(gifKind); r != nil && r.Err() == nil {
		if film := r.recorder.(*gifRecorder); film.perAction {
			_ = film.capture(ctx)
		}
	}
}

// TakeNews returns, once, what the agent should hear on its next reply.
func (t *Tab) TakeNews() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	news := t.news
	t.news = nil
	return news
}

// Close ends the recordings. If the tab stays open, Page.Rest must follow, since only a detach
// takes all emulation out of the browser.
func (t *Tab) Close() {
	t.stopListen()
	t.endAll(detached)
}
