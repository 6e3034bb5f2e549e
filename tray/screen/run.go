package screen

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver"

	"tabwarden/assets"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/tray/desktop"
	"tabwarden/tray/window"
)

// Run is the screen process. It ends when the tray closes its input. Call it on the main thread.
func Run() error {
	orders := json.NewDecoder(os.Stdin)
	var hello greeting
	if err := orders.Decode(&hello); err != nil {
		return err
	}
	ctx := context.Background()
	broker, err := client.Connect(ctx, hello.Home)
	if err != nil {
		return err
	}
	broker = broker.WithToken(hello.Token)
	state, err := client.Do(ctx, broker, control.Status, control.None{})
	if err != nil {
		return err
	}

	app.SetMetadata(fyne.AppMetadata{ID: "tabwarden", Name: "Tabwarden", Release: true, Migrations: map[string]bool{"fyneDo": true}})
	gui := app.New()
	gui.SetIcon(fyne.NewStaticResource("tabwarden.png", assets.Icon))
	ui := window.New(ctx, gui, system{}, hello.Home, broker, state)
	gui.Lifecycle().SetOnStarted(func() {
		go func() {
			log.Fatal(broker.Watch(ctx, ui.Update))
		}()
		go func() {
			for {
				var view window.View
				if orders.Decode(&view) != nil {
					os.Exit(0)
				}
				fyne.Do(func() { ui.Open(view) })
			}
		}()
	})
	gui.Run()
	return nil
}

// system is the real desktop.
type system struct{}

func (system) Post(work func()) { fyne.Do(work) }
func (system) Copy(text string) { report(Report{Copy: text}) }
func (system) WindowClosed()    { report(Report{WindowClosed: true}) }

func (system) Choose(ctx context.Context, dialog desktop.Dialog) (string, error) {
	return desktop.Show(ctx, dialog)
}

func (system) ShowWindow(w fyne.Window) {
	w.Show()
	reportDrawn(w)
	restore(handleOf(w))
	w.RequestFocus()
}

func reportDrawn(w fyne.Window) {
	if handleOf(w) == 0 {
		log.Fatal("no window could be made")
	}
	report(Report{Drew: true})
}

// handleOf returns the system's handle of a window, or 0 until there is one.
func handleOf(w fyne.Window) (handle uintptr) {
	w.(driver.NativeWindow).RunNative(func(native any) {
		switch native := native.(type) {
		case driver.WindowsWindowContext:
			handle = native.HWND
		case driver.X11WindowContext:
			handle = native.WindowHandle
		}
	})
	return handle
}

func report(line Report) {
	_ = json.NewEncoder(os.Stdout).Encode(line) // if the tray is gone, the end of the input follows
}
