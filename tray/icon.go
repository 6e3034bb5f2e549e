package tray

import (
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/getlantern/systray"

	"tabwarden/assets"
	"tabwarden/broker/control"
	"tabwarden/tray/words"
)

// iconPatience is how long quitting waits for an icon that has not appeared yet.
const iconPatience = 10 * time.Second

// icon is the picture in the system's tray, with its menu. It may never appear: Windows refuses it
// while there is no taskbar, and the library then says nothing. So nothing else depends on it.
type icon struct {
	entries  func(control.State) entries
	appeared chan struct{}

	mu    sync.Mutex
	state control.State
	// menu is nil until the icon has appeared.
	menu   *menu
	mood   assets.Mood
	status string
}

func (i *icon) appear() {
	defer close(i.appeared)
	i.mu.Lock()
	defer i.mu.Unlock()
	if runtime.GOOS == "linux" {
		systray.SetTitle("Tabwarden")
	}
	i.menu = newMenu()
	i.draw()
}

func (i *icon) update(state control.State) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.state = state
	i.draw()
}

// redraw follows a change that the broker's state does not cover.
func (i *icon) redraw() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.draw()
}

func (i *icon) draw() {
	if i.menu == nil {
		return
	}
	mood, status := words.Status(i.state)
	if mood != i.mood {
		systray.SetIcon(mood.TrayIcon())
	}
	if status != i.status {
		systray.SetTooltip("Tabwarden\n" + status)
	}
	i.mood, i.status = mood, status
	i.menu.draw(i.entries(i.state))
}

// remove ends the library's loop, which would miss a request that came before it had begun.
func (i *icon) remove() {
	select {
	case <-i.appeared:
	case <-time.After(iconPatience):
		slog.Warn("the system never showed the tray icon")
	}
	systray.Quit()
}
