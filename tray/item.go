package tray

import (
	"runtime"
	"strings"

	"github.com/getlantern/systray"
)

// item is a line of the system's menu.
type item interface {
	show(e entry)
	hide()
	addChild() item
	clicks() <-chan struct{}
}

type systrayItem struct{ *systray.MenuItem }

func (i systrayItem) show(e entry) {
	i.SetTitle(literalLabel(runtime.GOOS, e.label)) // which also shows a hidden line
	if e.enabled() {
		i.Enable()
	} else {
		i.Disable()
	}
	if e.checked {
		i.Check()
	} else {
		i.Uncheck()
	}
}

func (i systrayItem) hide()                   { i.Hide() }
func (i systrayItem) addChild() item          { return systrayItem{i.AddSubMenuItem("", "")} }
func (i systrayItem) clicks() <-chan struct{} { return i.ClickedCh }

// literalLabel keeps Windows from taking an ampersand for the mark of a shortcut key. On Linux the
// mark is the underscore, which the library's labels already show as it is.
func literalLabel(system, label string) string {
	if system == "windows" {
		return strings.ReplaceAll(label, "&", "&&")
	}
	return label
}
