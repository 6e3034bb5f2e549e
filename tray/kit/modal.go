package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Modal shows content over the dimmed window until Escape is pressed or dismiss is called. Its first
// text field gets the focus, and Enter in any of them calls submit.
func Modal(window fyne.Canvas, content Object, submit func()) (dismiss func()) {
	overlay := container.NewStack(plate(color.NRGBA{A: 0x80}, 0), Middle(480, Panel(Pad(22, 24, content))))
	dismiss = func() {
		window.Overlays().Remove(overlay)
		window.SetOnTypedKey(nil)
	}
	window.Overlays().Add(overlay)
	overlay.Resize(window.Size())
	window.SetOnTypedKey(func(event *fyne.KeyEvent) {
		if event.Name == fyne.KeyEscape {
			dismiss()
		}
	})
	for i, entry := range find[*Entry](content) {
		entry.OnSubmitted = func(string) { submit() }
		if i == 0 {
			window.Focus(entry)
		}
	}
	return dismiss
}
