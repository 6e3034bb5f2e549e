// Package browser is the small interface between our logic and a running browser. The packages
// link (our extension) and direct (a debugging endpoint) are its two drivers.
package browser

import (
	"context"
	"encoding/json"
)

// Browser is one connection to one browser profile. After Done it is dead for good, and a
// reconnection is a new Browser. All methods are safe for concurrent use.
type Browser interface {
	Info() Info
	// Observe starts the flow of changes. Those since the connection was made are not lost.
	Observe(Observer)
	// Inventory lists windows and tabs without attaching to any.
	Inventory(ctx context.Context) (Inventory, error)

	// OpenTab opens about:blank in the background, leaving the active tab and the focus as they are.
	// Only the extension can choose the window; the result says which one it is.
	OpenTab(ctx context.Context, window WindowID) (TabInfo, error)
	// CloseTabs closes tabs without asking the page. A tab that is already gone is no error.
	CloseTabs(ctx context.Context, tabs ...TabID) error
	// ShowTab makes a tab active and focuses its window.
	ShowTab(ctx context.Context, tab TabID) error
	// GroupTabs puts tabs into the group and gives it its title and colour. It makes a new group if
	// the ID is empty or gone. A driver without tab groups does nothing and returns an empty ID.
	GroupTabs(ctx context.Context, group Group, tabs ...TabID) (GroupID, error)
	// UngroupTabs takes tabs out of their groups.
	UngroupTabs(ctx context.Context, tabs ...TabID) error
	// OpenWindow opens a window that holds one about:blank tab, leaving the focus as it is.
	OpenWindow(ctx context.Context) (TabInfo, error)
	// PlaceWindow sets the bounds of a normal window, or a state, or nothing, and returns where the
	// window is. A state is left by way of "normal", which takes the focus, and may show a moment later.
	PlaceWindow(ctx context.Context, window WindowID, to Placement) (Placement, error)
	// Tab returns the debugging handle of a tab. It costs nothing until a command is sent.
	Tab(id TabID) Tab

	// Outcome looks up a command that was sent with Command.Op, perhaps on an earlier connection.
	// It waits for one that still runs, and returns ErrOutcomeUnknown if there is no record.
	Outcome(ctx context.Context, op string) (json.RawMessage, error)
	// Chrome calls an extension API such as "history.search", or returns ErrUnsupported.
	Chrome(ctx context.Context, function string, args ...any) (json.RawMessage, error)
	// Display gives the extension's own UI what to show. It never blocks.
	Display(View)

	// Done is closed when the connection has ended.
	Done() <-chan struct{}
	// Close ends the connection and leaves the browser running.
	Close() error
}

// Info describes the other end of a connection.
type Info struct {
	// Identity is the digest of the extension's public key, proven in the handshake. It is empty
	// for a direct connection.
	Identity string
	// LaunchToken is the token that a managed browser was started with, else empty.
	LaunchToken string
	// Run changes when the browser restarts, which voids every tab, window and group ID.
	Run string

	Product          string // such as "Chrome" or "Edge"
	Version          string
	Platform         string
	ExtensionVersion string
}

// The browser's own IDs. They hold for one Info.Run and never reach an agent.
type (
	// TabID names a tab.
	TabID string
	// WindowID names a window. Empty means the last focused one, or a new one if there is none.
	WindowID string
	// GroupID names a tab group.
	GroupID string
)

// TabInfo is what the browser knows of a tab without attaching to it.
type TabInfo struct {
	ID     TabID    `json:"id"`
	Window WindowID `json:"window"`
	Group  GroupID  `json:"group,omitempty"`
	// Opener is the tab whose page opened this one, never a guess from tab order.
	Opener    TabID  `json:"opener,omitempty"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Active    bool   `json:"active,omitempty"`
	Discarded bool   `json:"discarded,omitempty"`
}

// WindowInfo describes a window.
type WindowInfo struct {
	ID WindowID `json:"id"`
	// Normal is false for pop-ups, apps and incognito windows, which cannot hold a workspace.
	Normal      bool `json:"normal"`
	LastFocused bool `json:"lastFocused,omitempty"`
}

// Placement is where a window is, in screen pixels. The JSON form is that of chrome.windows.
type Placement struct {
	Left   *int `json:"left,omitempty"`
	Top    *int `json:"top,omitempty"`
	Width  int  `json:"width,omitempty"`
	Height int  `json:"height,omitempty"`
	// State is "normal", "minimized", "maximized" or "fullscreen".
	State string `json:"state,omitempty"`
}

// Group is a tab group. Color is one of Chrome's colour names.
type Group struct {
	ID    GroupID `json:"id,omitempty"`
	Title string  `json:"title"`
	Color string  `json:"color,omitempty"`
}

// Inventory is everything that is open in a profile.
type Inventory struct {
	Windows []WindowInfo `json:"windows"`
	Tabs    []TabInfo    `json:"tabs"`
	Groups  []Group      `json:"groups"`
}

// Observer hears of changes, in order, on the driver's read loop. It must not wait for the browser.
type Observer interface {
	// TabOpened reports a tab that another tab's page opened; Opener is set.
	TabOpened(tab TabInfo)
	// TabChanged reports a new URL, title, window, group, or Active or Discarded flag.
	TabChanged(tab TabInfo)
	// TabReplaced reports that a tab goes on under a new ID, as after a discard.
	TabReplaced(old, replacement TabID)
	TabClosed(tab TabID)
	// Gesture reports something that the person did in the browser.
	Gesture(Gesture)
}
