// Package process finds and starts our own programs, so that they outlive us, and notices when our parent is gone.
package process

import (
	"os"
	"path/filepath"
	"runtime"

	"tabwarden/broker/model"
)

// The names of our programs, without a file extension.
const (
	Console = "tabwarden"
	Tray    = "tabwarden-tray"
)

// Sibling returns the absolute path of the named program in this executable's folder.
func Sibling(name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(filepath.Dir(self), name+executableSuffix)
	if _, err := os.Stat(path); err != nil {
		return "", model.Fail(model.NotFound, "%s is missing. Keep %s and %s in one folder, or install Tabwarden again.", path, Console, Tray)
	}
	return path, nil
}

// HasDisplay reports whether the programs that we start can open windows.
func HasDisplay() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
