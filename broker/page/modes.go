package page

import (
	"context"
	"errors"
	"time"

	"tabwarden/broker/browser"
)

// mode is a state of the tab that has a cost, and so lasts only a little longer than the need for it.
type mode struct {
	on, off browser.Command
	// inFrames is set if cross-site frames need the commands too.
	inFrames bool
}

var (
	// painting keeps frames coming in a hidden tab, which otherwise gets one a second.
	painting = &mode{
		on:  browser.Command{Method: "Page.startScreencast", Params: object{"maxWidth": 16, "maxHeight": 16, "everyNthFrame": 1000}},
		off: browser.Command{Method: "Page.stopScreencast"},
	}
	// fileChoosers keeps a click from opening a file dialog on the person's screen.
	fileChoosers = &mode{
		on:       browser.Command{Method: "Page.setInterceptFileChooserDialog", Params: object{"enabled": true}},
		off:      browser.Command{Method: "Page.setInterceptFileChooserDialog", Params: object{"enabled": false}},
		inFrames: true,
	}
)

const (
	// linger is how long a mode outlasts its last use.
	linger = 3 * time.Second
	// paintLinger is shorter, since drawing a hidden tab costs more than all else that an action does.
	paintLinger = 600 * time.Millisecond
	// repaintEvery is longer than an ordinary picture takes.
	repaintEvery = 250 * time.Millisecond
	forever      = 24 * time.Hour
)

// keepPainting has the tab painted for a moment, even while it is hidden.
func (p *Page) keepPainting() { p.hold(painting, paintLinger) }

// repaint starts the painting anew. A hidden tab's painting can stall after a resize or a navigation,
// which holds up pictures for good, and input to another site's frame for a second.
func (p *Page) repaint() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.attachment.held[painting] != nil {
		p.switchMode(painting, painting.off)
		go p.insist(p.attachment, painting, p.switchMode(painting, painting.on))
	}
}

// PaintOften keeps the painting from stalling until stop is called, for a caller that awaits a picture.
func (p *Page) PaintOften() (stop func()) {
	waiting, stop := context.WithCancel(p.life)
	go func() {
		for ticks := time.Tick(repaintEvery); ; p.repaint() {
			select {
			case <-ticks:
			case <-waiting.Done():
				return
			}
		}
	}()
	return stop
}

// hold turns a mode on, and off again once nobody has asked for it for that long and no call is under way.
func (p *Page) hold(m *mode, duration time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	a := p.attachment
	if a.ready == nil || a.permanent[m] {
		return
	}
	a.permanent[m] = duration == forever
	if earlier := a.held[m]; earlier != nil {
		earlier.Stop()
	} else {
		go p.insist(a, m, p.switchMode(m, m.on))
	}
	var timer *time.Timer
	timer = time.AfterFunc(duration, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		switch {
		case a.ended || a.held[m] != timer || p.life.Err() != nil:
		case p.overlay.calls > 0:
			timer.Reset(paintLinger)
		default:
			delete(a.held, m)
			p.switchMode(m, m.off)
		}
	})
	a.held[m] = timer
}

// insist turns a mode on again for as long as Chrome refuses, as it does while a navigation commits.
func (p *Page) insist(a *attachment, m *mode, sent browser.Pending) {
	for attempt := 0; sent != nil && attempt < 100; attempt++ {
		_, err := sent.Wait(p.life)
		if _, refused := errors.AsType[*browser.CDPError](err); !refused {
			return
		}
		pause(p.life, attempt)
		p.mu.Lock()
		if sent = nil; !a.ended && a.held[m] != nil {
			sent = p.switchMode(m, m.on)
		}
		p.mu.Unlock()
	}
}

// switchMode returns the command to the tab's own session. It needs p.mu.
func (p *Page) switchMode(m *mode, command browser.Command) browser.Pending {
	if m.inFrames {
		for _, session := range p.attachment.sessions {
			p.post(session, command.Method, command.Params)
		}
	}
	return p.tab.Start(command)
}
