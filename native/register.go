package native

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tabwarden/broker/home"
	"tabwarden/extension"
)

// HostName is the name by which the extension asks its browser for the host.
const HostName = "app.tabwarden.host"

const (
	manifestFile = HostName + ".json"
	// hostFolder, in the home, holds what a registration points at. That is how a host finds its home.
	hostFolder = "native"
)

// manifest tells a browser which program the host is and which extension may start it.
type manifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

// Register makes the person's browsers start this home's host. A browser has room for one host, so a
// home other than the default leaves alone a registration that works.
func Register(h home.Home) error {
	host, err := placeHost(h)
	if err != nil {
		return fmt.Errorf("cannot set up the native host: %w", err)
	}
	var failures []error
	for _, s := range slots() {
		if owner, works := s.owner(); works && owner != h && !h.IsDefault() {
			continue
		}
		if err := s.pointAt(host); err != nil {
			failures = append(failures, fmt.Errorf("cannot register with %s: %w", s.browser, err))
		}
	}
	return errors.Join(failures...)
}

// Unregister removes this home's registrations, and no other's.
func Unregister(h home.Home) error {
	var failures []error
	for _, s := range slots() {
		if owner, _ := s.owner(); owner == h {
			failures = append(failures, s.release())
		}
	}
	return errors.Join(failures...)
}

// owner returns the home that a browser's registration leads to, and whether its host is there.
func (s slot) owner() (h home.Home, works bool) {
	path, err := s.manifestPath()
	if err != nil {
		return "", false
	}
	m, err := readManifest(path)
	return homeOf(path, m), err == nil && exists(m.Path)
}

func readManifest(path string) (m manifest, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

func writeManifest(path, program string) error {
	data, err := json.MarshalIndent(manifest{
		Name:           HostName,
		Description:    "Tabwarden",
		Path:           program,
		Type:           "stdio",
		AllowedOrigins: []string{extension.Origin},
	}, "", "  ")
	if err != nil {
		return err
	}
	if present, err := os.ReadFile(path); err == nil && string(present) == string(data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.WriteFile(path, data, 0o600)
}

// homeAbove returns the home whose host folder holds the file, or nothing if it is in no such folder.
func homeAbove(file string) home.Home {
	if folder := filepath.Dir(file); filepath.IsAbs(file) && filepath.Base(folder) == hostFolder {
		return home.Home(filepath.Dir(folder))
	}
	return ""
}

// Program returns the executable for the helpers that run beside each browser: this one, or, from the
// tray, the console program next to it, which needs half the memory.
func Program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	console := filepath.Join(filepath.Dir(self), strings.Replace(filepath.Base(self), "tabwarden-tray", "tabwarden", 1))
	if exists(console) {
		return console, nil
	}
	return self, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
