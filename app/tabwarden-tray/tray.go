package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"tabwarden/app/daemon"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/tray"
	"tabwarden/tray/desktop"
	"tabwarden/tray/words"
)

// takeOverTime is how long a broker that holds the home may take to answer, or to make way.
const takeOverTime = 30 * time.Second

func runTray(args []string) error {
	flags := flag.NewFlagSet("tabwarden-tray", flag.ExitOnError)
	background := flags.Bool("background", false, "start without opening the window")
	flags.Func("home", "keep everything in this `folder`", func(dir string) error { return os.Setenv(home.EnvHome, dir) })
	if err := flags.Parse(args); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	display := desktop.Available()
	err := serve(ctx, display, !*background)
	if err != nil && display {
		words.SetLanguage("")
		tray.Notify(ctx, words.T("Tabwarden could not start.")+"\n\n"+words.Problem(err))
	}
	return err
}

func serve(ctx context.Context, display, openWindow bool) error {
	h, err := home.Find()
	if err != nil {
		return err
	}
	broker, err := takeHome(ctx, h, display, openWindow)
	if broker == nil {
		return err
	}
	closeBroker := sync.OnceValue(broker.Close)
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	go func() {
		<-broker.Done()
		quit()
	}()
	switch err = h.ReleaseStart(); {
	case err != nil:
	case display:
		if notice := broker.Notice(); notice != "" {
			go tray.Notify(ctx, notice)
		}
		err = tray.Run(ctx, tray.Options{
			Home: h, PersonToken: broker.PersonToken(), OpenWindow: openWindow,
			Closing: func() { _ = closeBroker() }, // its error is returned below
		})
	default:
		<-ctx.Done()
	}
	return errors.Join(err, closeBroker())
}

// takeHome starts the home's broker, in place of one that has no tray. If another tray has it, that
// one is asked for the window, and there is no broker to return.
func takeHome(ctx context.Context, h home.Home, display, openWindow bool) (*daemon.Daemon, error) {
	ctx, cancel := context.WithTimeout(ctx, takeOverTime)
	defer cancel()
	for {
		broker, err := daemon.Start(daemon.Options{Home: h, Tray: display})
		if !errors.Is(err, daemon.ErrRunning) || !display {
			return broker, err
		}
		if deferToTray(ctx, h, openWindow) {
			return nil, nil
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// deferToTray reports whether a tray runs the broker. It asks any other broker to quit. One that is
// just starting or ending does not answer, and is tried again.
func deferToTray(ctx context.Context, h home.Home, openWindow bool) bool {
	other, err := client.Connect(ctx, h)
	if err != nil {
		return false
	}
	defer other.Close()
	state, err := client.Do(ctx, other, control.Status, control.None{})
	switch {
	case err != nil:
	case !state.Tray:
		_, err = client.Do(ctx, other, control.Quit, control.QuitRequest{})
	case openWindow:
		desktop.YieldFocus()
		_, err = client.Do(ctx, other, control.ShowWindow, control.None{})
	}
	return err == nil && state.Tray
}
