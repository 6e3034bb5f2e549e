//go:build !windows

package process

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

const executableSuffix = ""

// StartDetached starts cmd so that it outlives this process and its parent, with no console.
func StartDetached(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// ParentGone returns a channel that is closed when the process that started this one has ended.
func ParentGone() <-chan struct{} {
	gone := make(chan struct{})
	parent := os.Getppid()
	go func() {
		for os.Getppid() == parent {
			time.Sleep(time.Second)
		}
		close(gone)
	}()
	return gone
}
