package tray

import (
	"sync"

	"github.com/getlantern/systray"
)

// How many lines the menu gives to each list. The window shows the rest.
const (
	maxWaiting = 5
	maxRunning = 12
	maxStopped = 25
)

// menu is the tray's menu. Its library can only append lines and hide them, so each section is a
// pool of lines that is made at the start.
type menu struct {
	mu sync.Mutex

	status, waiting, moreWaiting, running, moreRunning, open, pause, app, atLogin, quit *pool
}

func newMenu() *menu {
	m := &menu{}
	plain := func() item { return systrayItem{systray.AddMenuItem("", "")} }
	section := func(size int) *pool { return newPool(&m.mu, size, plain) }
	m.status, m.waiting, m.moreWaiting = section(1), section(maxWaiting), section(1)
	systray.AddSeparator()
	m.running, m.moreRunning, m.open, m.pause = section(maxRunning), section(1), section(1), section(1)
	systray.AddSeparator()
	m.app = section(2)
	m.atLogin = newPool(&m.mu, 1, func() item { return systrayItem{systray.AddMenuItemCheckbox("", "", false)} })
	systray.AddSeparator()
	m.quit = section(1)
	return m
}

func (m *menu) draw(e entries) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for section, shown := range map[*pool][]entry{
		m.status: e.status, m.waiting: e.waiting, m.moreWaiting: e.moreWaiting,
		m.running: e.running, m.moreRunning: e.moreRunning, m.open: e.open, m.pause: e.pause,
		m.app: e.app, m.atLogin: e.atLogin, m.quit: e.quit,
	} {
		section.draw("", shown)
	}
}
