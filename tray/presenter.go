package tray

import (
	"log/slog"
	"sync"

	"tabwarden/broker/control"
	"tabwarden/tray/desktop"
	"tabwarden/tray/screen"
	"tabwarden/tray/window"
	"tabwarden/tray/words"
)

// maxCrashes is how often the screen process may die with requests waiting before message boxes take over.
const maxCrashes = 3

// presenter keeps a screen process running for just as long as the window is open or a request
// waits. Where that process cannot run, it asks with message boxes.
type presenter struct {
	tray  *tray
	token string

	mu         sync.Mutex
	state      control.State
	process    *screen.Process
	windowOpen bool
	crashes    int
	box        box
}

func (p *presenter) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	p.reconcile()
}

func (p *presenter) update(state control.State) { p.change(func() { p.state = state }) }

func (p *presenter) close() { p.update(control.State{}) }

func (p *presenter) open(view window.View) {
	p.change(func() {
		p.windowOpen, p.crashes = true, 0
		if p.reconcile(); p.process != nil {
			p.process.Open(view)
		}
	})
}

func (p *presenter) reconcile() {
	needed := p.tray.ctx.Err() == nil && (p.windowOpen || len(p.state.Confirmations) > 0)
	switch {
	case !needed:
		p.crashes = 0
		if p.process != nil {
			p.process.Stop()
			p.process = nil
		}
	case p.process == nil && p.crashes < maxCrashes:
		p.start()
	}
	if p.process == nil {
		p.askPlainly()
	} else {
		p.box.close()
	}
}

func (p *presenter) start() {
	process, err := screen.Start(p.tray.home, p.token)
	if err != nil {
		p.giveUp(err)
		return
	}
	p.process = process
	go p.follow(process)
}

func (p *presenter) follow(process *screen.Process) {
	drew := false
	err := process.Listen(func(report screen.Report) {
		drew = drew || report.Drew
		if report.Copy != "" {
			go func() { p.tray.report(desktop.Copy(report.Copy)) }()
		}
		if report.WindowClosed {
			p.change(func() { p.windowOpen = false })
			p.tray.tidy.Reset(tidyDelay)
			p.tray.icon.redraw() // Settings may have changed Start at login
		}
	})
	p.change(func() {
		if p.process != process {
			return
		}
		if p.process = nil; !drew {
			p.giveUp(err)
			return
		}
		slog.Warn("the window's process ended", "error", err)
		p.windowOpen = false
		p.crashes++
	})
}

func (p *presenter) giveUp(cause error) {
	slog.Warn("the window cannot be drawn", "error", cause)
	if p.windowOpen {
		go Notify(p.tray.ctx, words.T("The window cannot open, most likely because this computer lacks OpenGL. Tabwarden is still running: use the menu of its tray icon. Updating the graphics driver usually helps."))
	}
	p.windowOpen, p.crashes = false, maxCrashes
}
