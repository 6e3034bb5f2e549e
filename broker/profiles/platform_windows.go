package profiles

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

func usualBrowsers() []string {
	var paths []string
	for _, executable := range []string{
		`Google\Chrome\Application\chrome.exe`,
		`Chromium\Application\chrome.exe`,
		`Microsoft\Edge\Application\msedge.exe`,
		`BraveSoftware\Brave-Browser\Application\brave.exe`,
	} {
		for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
			if root := os.Getenv(variable); root != "" {
				paths = append(paths, filepath.Join(root, executable))
			}
		}
	}
	return paths
}

// platformFlags keep the browser from starting itself anew, which would lose the pipe.
func platformFlags() []string {
	return []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"}
}

// passPipe lets the browser inherit its ends of the debugging pipe, and names the handles to it.
func passPipe(browser *exec.Cmd, commands, replies *os.File) error {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	browser.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	browser.Args = append(browser.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	return nil
}
