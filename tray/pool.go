package tray

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"tabwarden/tray/window"
)

// entry is what one line of the menu shows and does.
type entry struct {
	// key tells the entry from its neighbours while its label changes. It defaults to the label.
	key      string
	label    string
	checked  bool
	run      func()
	children []entry
}

func (e entry) enabled() bool { return e.run != nil || len(e.children) > 0 }

// pool shows entries on lines that are used again and again. The menu may be open while it is
// drawn, so an entry keeps its line for as long as it lasts, and a line that has just taken on a new
// meaning ignores a click that was meant for the old one.
type pool struct {
	mu    *sync.Mutex
	add   func() item
	lines []*line
}

type line struct {
	item item
	// identity is the path of keys to the entry, and empty while the line is hidden.
	identity string
	entry    entry
	since    time.Time
	submenu  *pool
}

// newPool makes size lines at once, and more when it needs them. mu guards the pool.
func newPool(mu *sync.Mutex, size int, add func() item) *pool {
	p := &pool{mu: mu, add: add}
	for range size {
		p.grow().item.hide()
	}
	return p
}

func (p *pool) grow() *line {
	l := &line{item: p.add()}
	l.submenu = newPool(p.mu, 0, l.item.addChild)
	p.lines = append(p.lines, l)
	go func() {
		for range l.item.clicks() {
			p.click(l)
		}
	}()
	return l
}

func (p *pool) click(l *line) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l.entry.run != nil && time.Since(l.since) >= window.SettleTime {
		go l.entry.run()
	}
}

func (p *pool) draw(parent string, entries []entry) {
	identities := make([]string, len(entries))
	for i, e := range entries {
		identities[i] = parent + "\n" + cmp.Or(e.key, e.label)
	}
	for _, l := range p.lines {
		if l.identity != "" && !slices.Contains(identities, l.identity) {
			l.item.hide()
			l.identity, l.entry = "", entry{}
			l.submenu.draw("", nil)
		}
	}
	for i, e := range entries {
		l := p.lineFor(identities[i])
		if e.label != l.entry.label || e.checked != l.entry.checked || e.enabled() != l.entry.enabled() {
			l.item.show(e)
		}
		l.entry = e
		l.submenu.draw(l.identity, e.children)
	}
}

func (p *pool) lineFor(identity string) *line {
	var free *line
	for _, l := range p.lines {
		if l.identity == identity {
			return l
		}
		if l.identity == "" && free == nil {
			free = l
		}
	}
	if free == nil {
		free = p.grow()
	}
	free.identity, free.since = identity, time.Now()
	return free
}
