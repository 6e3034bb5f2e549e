package autostart

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tabwarden/broker/home"
)

const (
	unitFile = "systemd/user/tabwarden.service"
	// unitLink is what systemctl enable makes.
	unitLink = "systemd/user/default.target.wants/tabwarden.service"
)

const unitTemplate = `[Unit]
Description=Tabwarden, the broker between AI agents and browser profiles

[Service]
ExecStart="%s" serve
Environment="%s"
Restart=on-failure
RestartSec=2
# Managed browsers outlive the broker.
KillMode=process

[Install]
WantedBy=default.target
`

// ServiceUnit returns a systemd user unit that runs this executable's serve command on h.
func ServiceUnit(h home.Home) (string, error) {
	executable, err := os.Executable()
	variable := home.EnvHome + "=" + string(h)
	if data := os.Getenv("XDG_DATA_HOME"); h.IsDefault() && data != "" {
		variable = "XDG_DATA_HOME=" + data
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `%`, `%%`, "\n", `\n`).Replace
	return fmt.Sprintf(unitTemplate, escape(executable), escape(variable)), err
}

// InstallService writes the unit where systemd looks for it, and returns its path. It starts nothing.
func InstallService(h home.Home) (string, error) {
	unit, err := ServiceUnit(h)
	if err != nil {
		return "", err
	}
	return writeSetting(unitFile, unit)
}

// RemoveService removes the unit. It stops nothing.
func RemoveService() error { return errors.Join(removeSetting(unitLink), removeSetting(unitFile)) }

func settingsPath(name string) (string, error) {
	settings, err := os.UserConfigDir()
	return filepath.Join(settings, name), err
}

func writeSetting(name, text string) (string, error) {
	path, err := settingsPath(name)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, home.WriteFile(path, []byte(text), 0o644)
}

func removeSetting(name string) error {
	path, err := settingsPath(name)
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
