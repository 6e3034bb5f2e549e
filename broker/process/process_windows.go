package process

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

const executableSuffix = ".exe"

// StartDetached starts cmd so that it outlives this process and its parent, with no console.
func StartDetached(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
	return cmd.Start()
}

// ParentGone returns a channel that is closed when the process that started this one has ended.
func ParentGone() <-chan struct{} {
	gone := make(chan struct{})
	// A held handle cannot be confused with a later process that has the same ID.
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(os.Getppid()))
	if err != nil {
		return gone
	}
	go func() {
		_, _ = windows.WaitForSingleObject(parent, windows.INFINITE)
		close(gone)
	}()
	return gone
}
