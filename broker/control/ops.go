package control

import (
	"time"

	"tabwarden/broker/home"
)

// Op is an operation: its name, and the types of its JSON request and reply. A failure is a
// model.Problem with a status other than 200.
//
// In a home that the tray has used, an operation that loosens a rule takes effect at once only with
// the tray's own token. With any other it waits for the person's answer to a pop-up.
type Op[In, Out any] string

// None is an empty request or reply.
type None struct{}

// Name names a profile, client, folder, workspace or tab.
type Name struct {
	Name string `json:"name"`
}

// The broker as a whole.
const (
	Status     Op[None, State]       = "status"
	Quit       Op[QuitRequest, None] = "quit"
	ShowWindow Op[None, None]        = "show-window"
	Doctor     Op[None, []Check]     = "doctor"
	Audit      Op[Filter, []Event]   = "audit"
	// Probe makes a round trip to the database, each running profile and AdsPower.
	Probe Op[None, []Check] = "probe"
)

// Profiles. Removing a managed profile deletes its logins.
const (
	CreateProfile Op[NewProfile, Profile] = "profile-create"
	AttachProfile Op[Attachment, Profile] = "profile-attach"
	LabelProfile  Op[Label, Profile]      = "profile-label"
	OpenProfile   Op[Name, Profile]       = "profile-open"
	ShowProfile   Op[Name, None]          = "profile-show"
	StopProfile   Op[Name, Profile]       = "profile-stop"
	RemoveProfile Op[Name, None]          = "profile-remove"
)

// The person's hold on running work. Resume lifts both a pause and a kill.
const (
	Pause   Op[Scope, None]  = "pause"
	Resume  Op[Scope, None]  = "resume"
	Kill    Op[Name, None]   = "kill"
	Confirm Op[Answer, None] = "confirm"
	// ShowTab brings a tab to the front. Thumbnail is a small JPEG of it.
	ShowTab   Op[Name, None]   = "tab-show"
	Thumbnail Op[Name, []byte] = "tab-thumbnail"
	// TakeBack hands a workspace's tabs to the person. EndWorkspace closes those that its agent opened.
	TakeBack     Op[Name, None] = "workspace-take-back"
	EndWorkspace Op[Name, None] = "workspace-end"
)

// Clients and grants.
const (
	// AddClient registers a client, or admits a revoked one again.
	AddClient Op[Name, None] = "client-add"
	// IssueToken returns a new bearer token for a client, for use over HTTP.
	IssueToken Op[Name, string] = "client-token"
	// RevokeClient voids a client's tokens and grants, and refuses it until it is added again.
	RevokeClient    Op[Name, None]      = "client-revoke"
	SetGrant        Op[Grant, None]     = "grant-set"
	RemoveGrant     Op[Grant, None]     = "grant-remove"
	RemoveAllowance Op[Allowance, None] = "allowance-remove"
)

// Settings.
const (
	SetRule      Op[Rule, None]          = "rule-set"
	RemoveRule   Op[Rule, None]          = "rule-remove"
	AddFolder    Op[Name, None]          = "folder-add"
	RemoveFolder Op[Name, None]          = "folder-remove"
	SetConfig    Op[home.Config, None]   = "config-set"
	SetAdsPower  Op[AdsPowerLogin, None] = "adspower-set"
	Pair         Op[Pairing, Paired]     = "remote-pair"
	Unpair       Op[None, None]          = "remote-unpair"
)

// QuitRequest stops the broker.
type QuitRequest struct {
	// Browsers also closes the managed browsers.
	Browsers bool `json:"browsers"`
}

// Filter selects audit events, which come newest first. Zero fields select everything.
type Filter struct {
	Client  string    `json:"client,omitempty"`
	Profile string    `json:"profile,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	Until   time.Time `json:"until,omitzero"`
	// Before continues a list below this event ID.
	Before int64 `json:"before,omitempty"`
	// Limit defaults to 200 and is at most 10,000.
	Limit int `json:"limit,omitempty"`
}

// NewProfile makes a managed profile, or one in AdsPower.
type NewProfile struct {
	Name     string `json:"name"`
	Group    string `json:"group,omitempty"`
	AdsPower bool   `json:"adspower,omitempty"`
}

// Attachment adds a browser by its debugging URL. Without one, a running Chrome is looked for.
type Attachment struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

// Label renames a profile or moves it to a group. A nil field stays as it is.
type Label struct {
	Profile string  `json:"profile"`
	Name    *string `json:"name,omitempty"`
	Group   *string `json:"group,omitempty"`
}

// Scope names at most one thing to pause or resume. Empty means everything.
type Scope struct {
	Workspace string `json:"workspace,omitempty"`
	Client    string `json:"client,omitempty"`
	Profile   string `json:"profile,omitempty"`
}

// AdsPowerLogin connects AdsPower. An empty URL means its usual address; Off disconnects it.
type AdsPowerLogin struct {
	URL string `json:"url,omitempty"`
	Key string `json:"key,omitempty"`
	Off bool   `json:"off,omitempty"`
}

// Pairing pairs this machine with a relay.
type Pairing struct {
	URL  string `json:"url"`
	Code string `json:"code"`
}

// Paired tells how cloud agents reach this machine. The token is shown this once.
type Paired struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}
