package desktop

/*
#cgo pkg-config: gtk+-3.0
#include <stdlib.h>
#include "gtk_linux.h"
*/
import "C"

import (
	"errors"
	"os"
	"os/exec"

	"tabwarden/broker/process"
)

// Available reports whether there is a display. Call it on the main thread.
func Available() bool {
	// The tray draws nothing with OpenGL, and GTK's probing for it would load the drivers.
	os.Setenv("GDK_GL", "disable")
	defer os.Unsetenv("GDK_GL")
	return C.start_gtk() != 0
}

// YieldFocus has nothing to do under X11, where any process may ask for the front.
func YieldFocus() {}

// Copy puts text on the clipboard. X11 keeps it only while its owner lives, so the tray's process,
// in which GTK's loop runs, is the one that copies.
func Copy(text string) error {
	C.copy_text(C.CString(text))
	return nil
}

// OpenInFileManager shows a folder.
func OpenInFileManager(folder string) error {
	return process.StartDetached(exec.Command("xdg-open", folder))
}

// run leaves its C strings to the end of the process, which follows at once.
func (d Dialog) run() (string, error) {
	if !Available() {
		return "", errors.New("there is no display")
	}
	title, text := C.CString(d.Title), C.CString(d.Text)
	switch d.Kind {
	case Notice:
		C.show_notice(title, text)
		return "", nil
	case Question:
		response := C.ask(title, text, C.CString(d.YesLabel), C.CString(d.NoLabel), C.CString(d.CancelLabel), C.int(d.SettleTime.Milliseconds()))
		return map[C.int]string{C.GTK_RESPONSE_YES: Yes, C.GTK_RESPONSE_NO: No}[response], nil
	}
	action := map[Kind]C.GtkFileChooserAction{
		OpenFile:   C.GTK_FILE_CHOOSER_ACTION_OPEN,
		SaveFile:   C.GTK_FILE_CHOOSER_ACTION_SAVE,
		OpenFolder: C.GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
	}[d.Kind]
	return C.GoString(C.choose(title, text, action)), nil
}
