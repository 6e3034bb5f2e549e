package autostart

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Settings and Task Manager switch an entry off, with an odd first byte.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

// valueName is a variable so that tests leave the user's own entry alone.
var valueName = "Tabwarden"

// Enabled reports whether the tray app starts at login.
func Enabled() bool {
	_, listed := firstByte(runKey)
	approval, _ := firstByte(approvedKey)
	return listed && approval%2 == 0
}

func enable(command []string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return errors.Join(key.SetStringValue(valueName, windows.ComposeCommandLine(command)), deleteValue(approvedKey))
}

func disable() error { return errors.Join(deleteValue(runKey), deleteValue(approvedKey)) }

func firstByte(path string) (first byte, found bool) {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return 0, false
	}
	defer key.Close()
	data := make([]byte, 4096)
	_, _, err = key.GetValue(valueName, data)
	return data[0], err == nil
}

func deleteValue(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err == nil {
		defer key.Close()
		err = key.DeleteValue(valueName)
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}
