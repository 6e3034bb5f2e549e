// Package page reads, drives and photographs one tab over CDP, and never reports what it has not
// verified. It knows nothing of agents or rules: a Host and a Call decide what is allowed.
package page

import (
	"context"
	"os"

	"tabwarden/broker/model"
)

// Host is the broker's side of a Page, for the Page's whole life.
type Host interface {
	// ReserveRefs records that ref numbers below next are spent. It is called before they are shown.
	ReserveRefs(next int)
	// NewObservation returns a name such as "o7" that no other observation has had.
	NewObservation() string

	// GuardsDocuments reports whether any site is restricted. While it is true, every document
	// request, redirects and frames included, is held until AdmitDocument has passed it.
	GuardsDocuments() bool
	// AdmitDocument rules on a document request. It may wait minutes for the person.
	AdmitDocument(ctx context.Context, url string) error
	// MayRead reports, without waiting, whether a frame at this URL may be read and acted in.
	MayRead(url string) bool

	// CreateFile makes a new file where agents may write. It never overwrites: Name tells the path.
	CreateFile(name string) (*os.File, error)
	// KeepDownload moves a finished download to where agents may read, and returns the new path.
	// saveAs may be empty, and may hold {profile} and {name}.
	KeepDownload(path, saveAs string) (string, error)

	// StopPressed reports that the person pressed the Stop button in the page. It must not block.
	StopPressed()
}

// Call is the broker's side of one call that acts on the page.
type Call interface {
	// Proceed is asked before each step and during long waits. Its error ends the call.
	Proceed() error
	// Approve is asked once a step's target is known. It may wait minutes for the person, and then
	// says so, upon which the page checks that the document and the target are still the same.
	Approve(ctx context.Context, step model.Step, target Target) (asked bool, err error)
	// Begin records that the step of this index is about to take effect. If it fails, the step must not.
	Begin(index int) error
	// UploadPath resolves a file that a step wants to upload. It may wait for the person.
	UploadPath(ctx context.Context, name string) (string, error)
}

// Target describes what a step would activate: the element that it clicks, or, for Enter and Space,
// the focused control or its form's submit button. It is empty for a step that activates nothing.
type Target struct {
	Role, Name string
	// URL is the address of the document that holds the element.
	URL string
	// CardFields is set if the element's form asks for a card number.
	CardFields bool
}

// Result is what a call has to say. It is valid beside an error too, as far as it is filled in.
type Result struct {
	// URL and Title are the tab's, as the call ended, and not yet escaped.
	URL, Title string
	// Body is the reply's text below the header: escaped, and within the call's budget.
	Body  string
	Image *model.Image
	// OpenedTabs counts the tabs and windows that the page opened during the call.
	OpenedTabs int
}
