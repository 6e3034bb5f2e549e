//go:build !windows

package profiles

import (
	"os"
	"os/exec"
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

// passPipe gives the browser its ends of the debugging pipe, as descriptors 3 and 4.
func passPipe(browser *exec.Cmd, commands, replies *os.File) error {
	browser.ExtraFiles = []*os.File{commands, replies}
	return nil
}
