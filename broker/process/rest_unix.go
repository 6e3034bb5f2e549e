//go:build !windows

package process

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// releasePages unmaps code, which is never written, and so is mapped again from its file when next run.
func releasePages() {
	maps, _ := os.ReadFile("/proc/self/maps") // Without it, nothing is released.
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x r-xp", &start, &end); err == nil && strings.Contains(line, " /") {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
	}
}
