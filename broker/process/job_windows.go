package process

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

var isProcessInJob = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")

func inJob(process windows.Handle) bool {
	var inside int32
	ok, _, _ := isProcessInJob.Call(uintptr(process), 0, uintptr(unsafe.Pointer(&inside)))
	return ok != 0 && inside != 0
}

func mayBreakAway() bool {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	return err == nil && limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}

// parentOutsideJobs opens the desktop's shell or else our nearest ancestor, if it is in no job. A
// child takes its parent's account and rights, so those must be the same as ours.
func parentOutsideJobs() (windows.Handle, bool) {
	var shell uint32
	_, _ = windows.GetWindowThreadProcessId(windows.GetShellWindow(), &shell) // Without a desktop it stays 0.
	for _, id := range append([]uint32{shell}, ancestors()...) {
		const rights = windows.PROCESS_CREATE_PROCESS | windows.PROCESS_DUP_HANDLE | windows.PROCESS_QUERY_LIMITED_INFORMATION
		process, err := windows.OpenProcess(rights, false, id)
		if err != nil {
			continue
		}
		if !inJob(process) && hasOurRights(process) {
			return process, true
		}
		_ = windows.CloseHandle(process)
	}
	return 0, false
}

// ancestors returns the IDs of our parent, its parent and so on.
func ancestors() []uint32 {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(snapshot) //nolint:errcheck // Nothing follows from a failure to close.
	parents := map[uint32]uint32{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		parents[entry.ProcessID] = entry.ParentProcessID
	}
	var line []uint32
	// IDs are reused, so the line can loop.
	for id := parents[uint32(os.Getpid())]; id != 0 && !slices.Contains(line, id); id = parents[id] {
		line = append(line, id)
	}
	return line
}

func hasOurRights(process windows.Handle) bool {
	var theirs windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &theirs) != nil {
		return false
	}
	defer theirs.Close()
	ours := windows.GetCurrentProcessToken()
	theirUser, theirErr := theirs.GetTokenUser()
	ourUser, ourErr := ours.GetTokenUser()
	return theirErr == nil && ourErr == nil && theirUser.User.Sid.Equals(ourUser.User.Sid) && theirs.IsElevated() == ours.IsElevated()
}
