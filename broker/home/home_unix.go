//go:build !windows

package home

import (
	"os"
	"path/filepath"
)

// Default returns the home in the XDG data folder.
func Default() (Home, error) {
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return Home(filepath.Join(data, "tabwarden")), nil
	}
	user, err := os.UserHomeDir()
	return Home(filepath.Join(user, ".local", "share", "tabwarden")), err
}

func documentsDir() (string, error) {
	user, err := os.UserHomeDir()
	return filepath.Join(user, "Documents"), err
}

func restrictToOwner(dir string) error { return os.Chmod(dir, 0o700) }
