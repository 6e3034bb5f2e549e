// Package window holds the window's views and the pop-ups. All are drawn from one control.State,
// and change nothing except through the broker's operations.
package window

import (
	"context"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/tray/desktop"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// System is what the views need of the desktop around them.
type System interface {
	// Post runs work on the interface's thread. It and Choose may be called from any goroutine.
	Post(work func())
	Choose(ctx context.Context, dialog desktop.Dialog) (string, error)
	Copy(text string)
	ShowWindow(w fyne.Window)
	WindowClosed()
	// ShowPopup shows a window without giving it the keyboard. PlacePopup follows a change of its size.
	ShowPopup(w fyne.Window)
	PlacePopup(w fyne.Window)
}

// UI is the window and the pop-up. Except for Update, use it only on the interface's thread.
type UI struct {
	ctx    context.Context
	app    fyne.App
	system System
	home   home.Home
	broker *client.Client

	state    control.State
	incoming atomic.Pointer[control.State]
	window   fyne.Window
	// frame is nil while the window is closed.
	frame *frame
	popup popup
}

// New makes the interface, which shows nothing until Open or Update.
func New(ctx context.Context, app fyne.App, system System, h home.Home, broker *client.Client, state control.State) *UI {
	ui := &UI{ctx: ctx, app: app, system: system, home: h, broker: broker, state: state, window: app.NewWindow("Tabwarden")}
	ui.popup.ui = ui
	ui.applyLook()
	app.Settings().AddListener(func(fyne.Settings) { system.Post(ui.rebuild) })
	ui.window.SetPadded(false)
	ui.window.Resize(fyne.NewSize(1060, 620)) // fits above the taskbar of a Full HD screen at 150%
	ui.window.CenterOnScreen()
	ui.window.SetCloseIntercept(ui.closeWindow)
	ui.addShortcuts()
	return ui
}

// Update shows a new state. It may be called from any goroutine; states that come faster than they
// can be drawn are skipped.
func (ui *UI) Update(state control.State) {
	if ui.incoming.Swap(&state) == nil {
		ui.system.Post(func() { ui.show(*ui.incoming.Swap(nil)) })
	}
}

func (ui *UI) show(state control.State) {
	before := ui.state.Config
	ui.state = state
	if before.Theme != state.Config.Theme || before.Language != state.Config.Language {
		ui.applyLook()
	}
	ui.redraw()
	ui.popup.draw()
}

func (ui *UI) redraw() {
	if ui.frame != nil {
		ui.frame.draw()
	}
}

func (ui *UI) applyLook() {
	words.SetLanguage(ui.state.Config.Language)
	ui.app.Settings().SetTheme(kit.Theme(ui.state.Config.Theme, words.Chinese()))
}

// rebuild follows a change of theme or language, the system's included.
func (ui *UI) rebuild() {
	if ui.frame != nil {
		ui.buildFrame(ui.frame.current)
	}
	ui.popup.rebuild()
}

// Open brings up the window on a view.
func (ui *UI) Open(view View) {
	switch {
	case ui.frame == nil:
		ui.buildFrame(ui.resolve(view))
	case view != Landing:
		ui.frame.visit(view)
	}
	ui.system.ShowWindow(ui.window)
}

func (ui *UI) resolve(view View) View {
	switch {
	case view != Landing:
		return view
	case !ui.state.FirstActionDone:
		return GetStarted
	case len(ui.state.Confirmations) > 0:
		return NeedsYou
	}
	return Profiles
}

func (ui *UI) closeWindow() {
	ui.frame.leave()
	ui.frame = nil
	ui.window.Hide()
	ui.system.WindowClosed()
}

// after runs work on the interface's thread once the delay has passed, unless ctx has ended.
func (ui *UI) after(ctx context.Context, delay time.Duration, work func()) {
	time.AfterFunc(delay, func() {
		ui.system.Post(func() {
			if ctx.Err() == nil {
				work()
			}
		})
	})
}

// every repeats work on the interface's thread until ctx ends.
func (ui *UI) every(ctx context.Context, interval time.Duration, work func()) {
	ui.after(ctx, interval, func() {
		work()
		ui.every(ctx, interval, work)
	})
}
