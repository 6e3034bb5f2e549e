package desktop

import (
	"errors"
	"time"

	"github.com/atotto/clipboard"
	chooser "github.com/sqweek/dialog"
	"golang.org/x/sys/windows"
)

var allowSetForegroundWindow = windows.NewLazySystemDLL("user32.dll").NewProc("AllowSetForegroundWindow")

// YieldFocus lets another process bring its window to the front, up to the person's next input.
// Windows allows that only to the process that they have just used, and flashes any other's button.
func YieldFocus() {
	const anyProcess = 0xFFFFFFFF
	_, _, _ = allowSetForegroundWindow.Call(anyProcess) // it fails if we do not have the focus to give
}

// Available reports whether there is a display.
func Available() bool { return true }

// Copy puts text on the clipboard.
func Copy(text string) error { return clipboard.WriteAll(text) }

// OpenInFileManager shows a folder in Explorer.
func OpenInFileManager(folder string) error {
	return windows.ShellExecute(0, windows.StringToUTF16Ptr("explore"), windows.StringToUTF16Ptr(folder), nil, nil, windows.SW_SHOWNORMAL)
}

func (d Dialog) run() (answer string, err error) {
	switch d.Kind {
	case Notice:
		return messageBox(d.Title, d.Text, windows.MB_ICONWARNING)
	case Question:
		return d.ask()
	case OpenFile:
		answer, err = chooser.File().Title(d.Title).Load()
	case SaveFile:
		answer, err = chooser.File().Title(d.Title).SetStartFile(d.Text).Save()
	case OpenFolder:
		answer, err = chooser.Directory().Title(d.Title).Browse()
	}
	if errors.Is(err, chooser.ErrCancelled) {
		return "", nil
	}
	return answer, err
}

// ask makes do with a message box, whose buttons can be neither labelled nor disabled: the text says
// what they mean, and an answer that comes too soon brings the box back.
func (d Dialog) ask() (string, error) {
	for {
		shown := time.Now()
		answer, err := messageBox(d.Title, d.Text+"\n\n"+d.Legend, windows.MB_ICONQUESTION|windows.MB_YESNOCANCEL|windows.MB_DEFBUTTON3)
		if answer == "" || time.Since(shown) >= d.SettleTime {
			return answer, err
		}
	}
}

func messageBox(title, text string, style uint32) (string, error) {
	const idYes, idNo = 6, 7
	button, err := windows.MessageBox(0, windows.StringToUTF16Ptr(text), windows.StringToUTF16Ptr(title), style|windows.MB_TOPMOST)
	return map[int32]string{idYes: Yes, idNo: No}[button], err
}
