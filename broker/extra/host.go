// Package extra runs the four extra tools: arrange, data, record and emulate. Like the page engine,
// it knows nothing of agents or rules: a Host decides what a call may touch.
package extra

import (
	"context"
	"os"

	"tabwarden/broker/browser"
	"tabwarden/broker/page"
)

// Host is the broker's side of one call. An action with the scope OnFiles uses only its file methods.
type Host interface {
	// Call serves the navigations that an action makes, and is asked to Proceed during long waits.
	page.Call

	// Browser is the browser of the action's profile, or of its tabs.
	Browser() browser.Browser
	// Tab returns one of Action.Tabs, which the broker has admitted.
	Tab(ref string) *Tab
	// OwnTabs are the tabs in this profile that the session holds and that the person has neither
	// shared with it nor taken over.
	OwnTabs() []*Tab
	// Adopt makes a tab that the action opened the session's own, and leaves it in its window.
	Adopt(ctx context.Context, tab browser.TabInfo) (*Tab, error)

	// Admit rules on the scheme and site of a URL that the agent named, and returns it in full. It
	// may wait minutes for the person.
	Admit(ctx context.Context, url string) (string, error)
	// MayRead reports, without waiting, whether the rules let the agent see what belongs to this URL.
	MayRead(url string) bool

	// ExchangeFolder is the folder in which relative file names lie.
	ExchangeFolder() string
	// OpenFile opens a file that agents may read.
	OpenFile(name string) (*os.File, error)
	// CreateFile makes a new file where agents may write. It never overwrites: Name tells the path.
	CreateFile(name string) (*os.File, error)
}
