package home

import (
	"os"
	"time"

	"tabwarden/broker/model"
)

// Hold is a reason why agents may not start the broker.
type Hold string

const (
	// HoldQuit lasts until the person starts Tabwarden again.
	HoldQuit Hold = "quit"
	// HoldUpgrade also expires, so that an installer that dies locks nobody out.
	HoldUpgrade Hold = "upgrade"
)

const (
	holdFile     = "start-hold"
	upgradeLimit = 5 * time.Minute
)

// HoldStart keeps agents from starting the broker.
func (h Home) HoldStart(reason Hold) error {
	return WriteFile(h.Path(holdFile), []byte(reason), 0o600)
}

// ReleaseStart lets agents start the broker again.
func (h Home) ReleaseStart() error { return removeFile(h.Path(holdFile)) }

// Hold returns the hold that is in force, or "".
func (h Home) Hold() Hold {
	reason, _ := readFile(h.Path(holdFile)) // A hold that cannot be read holds nothing.
	if info, err := os.Stat(h.Path(holdFile)); err != nil || Hold(reason) == HoldUpgrade && time.Since(info.ModTime()).Abs() > upgradeLimit {
		return ""
	}
	return Hold(reason)
}

// StartHeld returns nil if an agent may start the broker, and otherwise a Problem that says why not.
func (h Home) StartHeld() error {
	switch h.Hold() {
	case HoldQuit:
		return model.Fail(model.BrokerNotRunning, "Tabwarden was closed with Quit. It stays closed until the person starts the Tabwarden app, or runs tabwarden serve.")
	case HoldUpgrade:
		return model.Fail(model.BrokerNotRunning, "Tabwarden's installer is running. Try again in a minute.")
	}
	return nil
}
