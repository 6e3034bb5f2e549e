//go:build !windows

package home

import (
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"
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

func makePrivateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}

func isBusy(error) bool { return false }

// hasCredentialStore reports whether a Secret Service is running. Unlike the keyring library, it
// starts neither a session bus nor the service to find out.
func hasCredentialStore() bool {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return false
	}
	defer bus.Close()
	var running bool
	return bus.Auth(nil) == nil && bus.Hello() == nil &&
		bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, "org.freedesktop.secrets").Store(&running) == nil && running
}
