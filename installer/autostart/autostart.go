// Package autostart starts Tabwarden when its user logs in.
package autostart

import (
	"tabwarden/broker/home"
	"tabwarden/broker/process"
)

// Set turns starting the tray app at login on or off.
func Set(h home.Home, on bool) error {
	if !on {
		return disable()
	}
	tray, err := process.Sibling(process.Tray)
	if err != nil {
		return err
	}
	command := []string{tray, "--background"}
	if !h.IsDefault() {
		command = append(command, "--home", string(h))
	}
	return enable(command)
}
