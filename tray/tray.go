// Package tray is the icon and its menu. It watches the broker's state like any other client, and
// starts the process that draws the window and pop-ups whenever there is something to show.
package tray

import (
	"context"
	"log/slog"
	"time"

	"github.com/getlantern/systray"

	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/process"
	"tabwarden/tray/desktop"
	"tabwarden/tray/window"
	"tabwarden/tray/words"
)

// tidyDelay is how long after the last change the memory that work took is given back. Go would
// keep it for minutes.
const tidyDelay = 10 * time.Second

// Options say which broker the tray stands for.
type Options struct {
	Home home.Home
	// PersonToken makes operations count as the person's own.
	PersonToken string
	// OpenWindow opens the window at the start.
	OpenWindow bool
	// Closing is called as the icon goes away. When Windows logs off, the process ends right after it.
	Closing func()
}

// Run shows the icon until ctx ends or the person quits. Call it on the main thread.
func Run(ctx context.Context, options Options) error {
	broker, err := client.Connect(ctx, options.Home)
	if err != nil {
		return err
	}
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	t := &tray{ctx: ctx, quit: quit, home: options.Home, broker: broker.WithToken(options.PersonToken)}
	t.icon = &icon{entries: t.entries, appeared: make(chan struct{})}
	t.presenter = &presenter{tray: t, token: options.PersonToken, box: box{asked: map[string]bool{}}}
	t.tidy = time.AfterFunc(tidyDelay, process.Rest)
	if options.OpenWindow {
		t.showRequests = -1
	}
	defer t.presenter.close()
	go func() {
		defer t.icon.remove()
		t.watch()
	}()
	systray.Run(t.icon.appear, func() {
		quit() // the library also takes the icon away for a log-off that is then cancelled
		options.Closing()
	})
	return nil
}

type tray struct {
	ctx       context.Context
	quit      func()
	home      home.Home
	broker    *client.Client
	icon      *icon
	presenter *presenter
	tidy      *time.Timer

	// Only the goroutine that watches uses this.
	showRequests int
}

func (t *tray) watch() {
	for {
		err := t.broker.Watch(t.ctx, t.draw)
		select {
		case <-t.ctx.Done():
			return
		case <-time.After(time.Second):
			slog.Warn("the tray lost sight of the broker", "error", err)
		}
	}
}

func (t *tray) draw(state control.State) {
	words.SetLanguage(state.Config.Language)
	t.tidy.Reset(tidyDelay)
	t.icon.update(state)
	t.presenter.update(state)
	if state.ShowRequests > t.showRequests {
		t.showRequests = state.ShowRequests
		t.presenter.open(window.Landing)
	}
}

// report tells the person of a failure.
func (t *tray) report(err error) {
	if err != nil && t.ctx.Err() == nil {
		Notify(t.ctx, words.Problem(err))
	}
}

// Notify shows a message box, and waits until it is closed.
func Notify(ctx context.Context, message string) {
	if _, err := desktop.Show(ctx, desktop.Dialog{Kind: desktop.Notice, Title: "Tabwarden", Text: message}); err != nil {
		slog.Warn("cannot show a message", "message", message, "error", err)
	}
}

// doing returns the handler that runs an operation.
func doing[In, Out any](t *tray, op control.Op[In, Out], in In) func() {
	return func() {
		_, err := client.Do(t.ctx, t.broker, op, in)
		t.report(err)
	}
}

// showing is doing for an operation that brings a browser to the front.
func (t *tray) showing(op control.Op[control.Name, control.None], name string) func() {
	return func() {
		desktop.YieldFocus()
		doing(t, op, control.Name{Name: name})()
	}
}
