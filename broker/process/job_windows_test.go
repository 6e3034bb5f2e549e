package process

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

func TestDetachedProgramSurvivesTheClientsJobs(t *testing.T) {
	const kill, breakAway = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	for name, outermostFirst := range map[string][]uint32{
		"breakaway allowed":             {kill | breakAway},
		"breakaway forbidden":           {kill},
		"forbidden by an enclosing job": {kill, kill | breakAway},
	} {
		t.Run(name, func(t *testing.T) {
			adapter := startAdapter(t)
			var jobs []windows.Handle
			for _, limits := range outermostFirst {
				jobs = append(jobs, confine(t, adapter.Process.Pid, limits))
			}
			broker, ordinary := adapter.start("detached", "echo"), adapter.start("attached", "echo")
			for _, job := range jobs {
				must(t, windows.CloseHandle(job))
			}
			requireEnds(t, ordinary)
			requireAlive(t, broker)
		})
	}
}

func confine(t *testing.T, id int, flags uint32) windows.Handle {
	job, err := windows.CreateJobObject(nil, nil)
	must(t, err)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	must(t, err)
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(id))
	must(t, err)
	must(t, windows.AssignProcessToJobObject(job, process))
	must(t, windows.CloseHandle(process))
	return job
}
