// Package assets holds Tabwarden's icons. They are drawn in source/; `go generate ./assets`
// renders every other file here from those drawings.
package assets

import (
	"embed"
	"runtime"
)

//go:generate go run ./render

// Icon is the application's icon, as a PNG of 256 pixels.
//
//go:embed icon-256.png
var Icon []byte

//go:embed tray
var trayIcons embed.FS

// Mood is what the tray icon shows.
type Mood string

// The moods.
const (
	Idle     Mood = "idle"
	Working  Mood = "working"
	Paused   Mood = "paused"
	NeedsYou Mood = "needs-you"
)

// TrayIcon returns the mood's icon in the format that this system's tray takes.
func (m Mood) TrayIcon() []byte {
	format := ".png"
	if runtime.GOOS == "windows" {
		format = ".ico"
	}
	icon, _ := trayIcons.ReadFile("tray/" + string(m) + format) // every mood is embedded
	return icon
}
