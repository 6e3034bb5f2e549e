package page

import (
	"context"
	"math"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

const (
	// personQuiet is how long the person must have left the tab alone, and personPatience how long a
	// call waits for that.
	personQuiet    = 1500 * time.Millisecond
	personPatience = 4 * time.Second
)

var errUserActive = model.Fail(model.UserActive, "The person is typing or clicking in this tab. Wait, work in another tab, or ask them with browser_user.")

// overlay is the border, the cursor and the Stop button, and what the person does in the tab. Page.mu guards it.
type overlay struct {
	// watched is set for the active tab of a window, and working from an agent's call until Rest.
	watched, working bool
	// calls counts those under way, and hiders those of them that must not see the overlay.
	calls, hiders int
	// pointer is where the agent last pointed.
	pointer *point
	// shownIn is the world that draws it, if any.
	shownIn  *world
	personAt time.Time
}

// SetWatched says whether the tab is the active one of its window.
func (p *Page) SetWatched(active bool) {
	p.changeOverlay(func(o *overlay) {
		if o.watched = active; active {
			p.sizedFor = nil
		}
	})
}

// atWork shows the overlay for an agent's call, if the person can see the tab.
func (p *Page) atWork() (done func()) {
	p.changeOverlay(func(o *overlay) { o.working, o.calls = true, o.calls+1 })
	return func() { p.changeOverlay(func(o *overlay) { o.calls-- }) }
}

// offWork removes the overlay until the next call.
func (p *Page) offWork() {
	p.changeOverlay(func(o *overlay) { o.working, o.pointer = false, nil })
}

// hideOverlay hides it for a while, and says whether it may have been showing.
func (p *Page) hideOverlay() (wasShown bool, restore func()) {
	p.changeOverlay(func(o *overlay) { wasShown, o.hiders = o.shownIn != nil || o.hiders > 0, o.hiders+1 })
	return wasShown, func() { p.changeOverlay(func(o *overlay) { o.hiders-- }) }
}

// showPointer moves the agent's cursor.
func (p *Page) showPointer(at *point) {
	if at != nil {
		p.changeOverlay(func(o *overlay) { o.pointer = at })
	}
}

// changeOverlay tells the page without waiting for it. A tab that nobody watches is told nothing.
func (p *Page) changeOverlay(change func(*overlay)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.overlay)
	p.drawOverlay()
}

// drawOverlay needs p.mu.
func (p *Page) drawOverlay() {
	o, w := &p.overlay, p.attachment.worlds[p.attachment.topID]
	switch {
	case w != nil && o.watched && o.working && o.hiders == 0:
		p.postCall(w, 0, "showOverlay", []any{o.calls > 0, o.pointer})
		o.shownIn = w
	case w != nil && o.shownIn == w:
		p.postCall(w, 0, "hideOverlay", nil)
		fallthrough
	default:
		o.shownIn = nil
	}
}

// hearPerson hears of trusted input that the script did not expect.
func (p *Page) hearPerson() {
	p.update(func(*attachment) {
		if p.overlay.watched && (p.effects == nil || !p.effects.delivering) {
			p.overlay.personAt = time.Now()
		}
	})
}

// hearStop hears of a press over the Stop button. One just where the agent points is the agent's.
func (p *Page) hearStop(at gjson.Result) {
	agents := inspectState(p, func(*attachment) bool {
		o := p.overlay
		return o.calls > 0 && o.pointer != nil && math.Hypot(o.pointer.X-at.Get("x").Num, o.pointer.Y-at.Get("y").Num) < 2
	})
	if !agents {
		p.host.StopPressed()
	}
}

// yieldToPerson waits until the person has stopped typing and clicking in the tab.
func (p *Page) yieldToPerson(ctx context.Context) error {
	for limit := time.Now().Add(personPatience); ; {
		quietAt := inspectState(p, func(*attachment) time.Time { return p.overlay.personAt.Add(personQuiet) })
		if time.Now().After(quietAt) {
			return nil
		}
		if quietAt.After(limit) {
			return errUserActive
		}
		select {
		case <-time.After(time.Until(quietAt)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
