//go:build !windows

package autostart

import (
	"os"
	"regexp"
	"strings"
)

const desktopEntry = "autostart/tabwarden.desktop"

// Enabled reports whether the tray app starts at login.
func Enabled() bool {
	path, err := settingsPath(desktopEntry)
	if err != nil {
		return false
	}
	entry, err := os.ReadFile(path)
	// A desktop's own settings switch an entry off in one of these ways.
	return err == nil && !regexp.MustCompile(`(?m)^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)`).Match(entry)
}

func enable(command []string) error {
	// A desktop entry is unescaped twice: as a string, then as a command line.
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`, "\n", `\n`).Replace
	var words []string
	for _, word := range command {
		words = append(words, `"`+escape(word)+`"`)
	}
	_, err := writeSetting(desktopEntry, `[Desktop Entry]
Type=Application
Name=Tabwarden
Comment=Lets AI agents work in your browser profiles
Exec=`+strings.Join(words, " ")+`
Terminal=false
`)
	return err
}

func disable() error { return removeSetting(desktopEntry) }
