package screen

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32        = windows.NewLazySystemDLL("user32.dll")
	getWindowRect = user32.NewProc("GetWindowRect")
	setWindowPos  = user32.NewProc("SetWindowPos")
	isIconic      = user32.NewProc("IsIconic")
	showWindow    = user32.NewProc("ShowWindow")
)

// restore brings back a minimised window, which GLFW would give the focus and leave in the taskbar.
func restore(window uintptr) {
	if minimised, _, _ := isIconic.Call(window); minimised != 0 {
		_, _, _ = showWindow.Call(window, windows.SW_RESTORE)
	}
}

// declineFocus has nothing to add on Windows, where GLFW shows a window without activating it.
func declineFocus(uintptr) {}

// moveCornerTo ignores failure, after which the pop-up is where Windows put it.
func moveCornerTo(window uintptr, right, bottom int) {
	const noSize, noZOrder, noActivate = 0x1, 0x4, 0x10
	var frame windows.Rect
	_, _, _ = getWindowRect.Call(window, uintptr(unsafe.Pointer(&frame)))
	x, y := right-int(frame.Right-frame.Left), bottom-int(frame.Bottom-frame.Top)
	_, _, _ = setWindowPos.Call(window, 0, uintptr(x), uintptr(y), 0, 0, noSize|noZOrder|noActivate)
}
