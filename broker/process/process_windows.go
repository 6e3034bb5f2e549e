package process

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

const executableSuffix = ".exe"

// StartDetached starts cmd so that it outlives this process and its parent, with no console.
//
// Agent programs put their servers in a job object that kills all its members when it closes, and
// some forbid breaking away. A new process joins the jobs of its parent, so from within a job it is
// started as the child of one of the user's processes outside.
func StartDetached(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	attributes := cmd.SysProcAttr
	attributes.CreationFlags |= windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP
	if inJob(windows.CurrentProcess()) {
		if parent, ok := parentOutsideJobs(); ok {
			defer windows.CloseHandle(parent) //nolint:errcheck // Nothing follows from a failure to close.
			attributes.ParentProcess = syscall.Handle(parent)
		} else if mayBreakAway() {
			attributes.CreationFlags |= windows.CREATE_BREAKAWAY_FROM_JOB
		}
	}
	return cmd.Start()
}

// ParentGone returns a channel that is closed when the process that started this one has ended.
// A parent that had already ended, such as a launcher, does not count.
func ParentGone() <-chan struct{} {
	gone := make(chan struct{})
	// A held handle cannot be confused with a later process that has the same ID.
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(os.Getppid()))
	if err != nil {
		return gone
	}
	go func() {
		defer windows.CloseHandle(parent) //nolint:errcheck // Nothing follows from a failure to close.
		if startedAt(parent) <= startedAt(windows.CurrentProcess()) {
			_, _ = windows.WaitForSingleObject(parent, windows.INFINITE)
			close(gone)
		}
	}()
	return gone
}

func startedAt(process windows.Handle) int64 {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(process, &created, &exited, &kernel, &user) // Unknown counts as long ago.
	return created.Nanoseconds()
}
