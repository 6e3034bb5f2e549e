package window

import (
	"flag"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
)

var gallery = flag.String("gallery", "", "save a picture of every view and pop-up in this `folder`")

// TestEverythingFits draws every view and pop-up in each language and theme, and finds nothing
// that needs more room than its window has.
func TestEverythingFits(t *testing.T) {
	for _, look := range [][2]string{{"en", "light"}, {"en", "dark"}, {"zh", "light"}, {"zh", "dark"}} {
		t.Run(look[0]+"-"+look[1], func(t *testing.T) {
			d := newDesk(t)
			must(t, os.MkdirAll(filepath.Join(d.user, ".codex"), 0o700))
			must(t, os.MkdirAll(filepath.Join(d.user, ".config", "Claude"), 0o700))
			check := func(name string, w fyne.Window) { checkFit(d, fmt.Sprint(look[0], "-", look[1], "-", name), w) }
			empty := d.state()
			empty.Config.Language, empty.Config.Theme = look[0], look[1]
			busy := busyState(empty)
			busy.Confirmations = everyRequest()[:3]
			for name, state := range map[string]control.State{"empty": empty, "busy": busy} {
				d.show(state)
				for view := GetStarted; view <= Settings; view++ {
					d.open(view)
					if view == Activity {
						d.until("the activity", func() bool { return len(visible[*kit.Text](d.ui.frame.body)) > 7 })
					}
					check(fmt.Sprint(name, view), d.ui.window)
				}
			}
			d.show(busy)
			for tab := 1; tab < 4; tab++ {
				d.ui.frame.settingsTab = tab
				d.open(Settings)
				check(fmt.Sprint("settings", tab), d.ui.window)
			}
			for name, ask := range map[string]func(){
				"connect": func() { found := d.ui.findPrograms(); found.askConnect(found.found[0]) },
				"config":  d.ui.askCopyConfig, "rule": d.ui.askRule, "profile": d.ui.askNewProfile,
			} {
				ask()
				check("dialog-"+name, d.ui.window)
				d.ui.window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: fyne.KeyEscape})
			}
			d.ui.popup.putOff = nil // the Needs you view has put them off
			for _, request := range everyRequest() {
				busy.Confirmations = []control.Confirmation{request}
				d.show(busy)
				check("popup-"+string(request.Kind), d.ui.popup.window)
			}
		})
	}
}

func checkFit(d *desk, name string, w fyne.Window) {
	roots := append([]kit.Object{w.Content()}, w.Canvas().Overlays().List()...)
	for _, root := range roots {
		root.Refresh() // the real driver lays out again whatever has changed its size
		for _, button := range visible[*kit.Button](root) {
			if need, has := button.MinSize(), button.Size(); need.Width > has.Width+1 && button.Label != "" && len(visible[*kit.Text](button)) == 1 {
				d.t.Errorf("%s: the button %q needs %v and has %v", name, button.Label, need, has)
			}
		}
	}
	if need, has := w.Content().MinSize(), w.Canvas().Size(); need.Width > has.Width || need.Height > has.Height {
		d.t.Errorf("%s needs %v and has %v", name, need, has)
	}
	if *gallery != "" {
		file, err := os.Create(filepath.Join(*gallery, name+".png"))
		must(d.t, err)
		defer file.Close()
		must(d.t, png.Encode(file, w.Canvas().Capture()))
	}
}
