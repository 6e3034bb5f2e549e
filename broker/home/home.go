// Package home is the one folder that holds everything Tabwarden stores.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// EnvHome names the variable that moves the home.
const EnvHome = "TABWARDEN_HOME"

// Home is the absolute path of a home folder.
type Home string

// Find returns $TABWARDEN_HOME, else the user's default home. It creates nothing.
func Find() (Home, error) {
	dir := os.Getenv(EnvHome)
	if dir == "" {
		return Default()
	}
	dir, err := filepath.Abs(dir)
	return Home(dir), err
}

// Path joins names onto the home.
func (h Home) Path(names ...string) string {
	return filepath.Join(append([]string{string(h)}, names...)...)
}

// Database returns the path of the broker's database.
func (h Home) Database() string { return h.Path("tabwarden.db") }

// BrokerLock returns the path of the file that a running broker has locked.
func (h Home) BrokerLock() string { return h.Path("broker.lock") }

// StartLog returns the path of what the last broker that was started in the background printed.
func (h Home) StartLog() string { return h.Path("logs", "start.log") }

// Create makes the home if it is missing, and closes it to other users.
func (h Home) Create() error {
	if err := makePrivateDir(string(h)); err != nil {
		return fmt.Errorf("cannot make %s a private folder: %w", h, err)
	}
	return nil
}

// IsDefault reports whether this is the home that is used without $TABWARDEN_HOME.
func (h Home) IsDefault() bool {
	standard, err := Default()
	return err == nil && standard == h
}

// Exchange returns the folder through which agents and the person exchange files.
func (h Home) Exchange() string {
	if documents, err := documentsDir(); err == nil && h.IsDefault() {
		return filepath.Join(documents, "Tabwarden")
	}
	return h.Path("files")
}
