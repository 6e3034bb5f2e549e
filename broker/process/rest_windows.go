package process

import "golang.org/x/sys/windows"

// releasePages empties the working set. Pages that are needed again come back from the standby list.
func releasePages() {
	const empty = ^uintptr(0)
	_ = windows.SetProcessWorkingSetSizeEx(windows.CurrentProcess(), empty, empty, 0)
}
