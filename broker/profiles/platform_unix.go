//go:build !windows

package profiles

import (
	"os"
	"os/exec"
	"runtime"
)

func usualBrowsers() []string {
	return []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "brave-browser"}
}

func platformFlags() []string {
	if os.Geteuid() == 0 {
		return []string{"--no-sandbox"} // The browser refuses to run as root with its sandbox.
	}
	return nil
}

// HasDisplay reports whether this process can open windows.
func HasDisplay() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// passPipe gives the browser its ends of the debugging pipe, as descriptors 3 and 4.
func passPipe(browser *exec.Cmd, commands, replies *os.File) error {
	browser.ExtraFiles = []*os.File{commands, replies}
	return nil
}
