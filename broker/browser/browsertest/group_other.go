//go:build !linux

package browsertest

import (
	"os"
	"syscall"
)

func groupAttributes() *syscall.SysProcAttr { return nil }

func killGroup(leader *os.Process) { _ = leader.Kill() }
