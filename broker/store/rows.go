package store

import (
	"tabwarden/broker/browser"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// Row is a record of one table. Its db tags name the columns and mark those of the primary key.
// Rows refer to each other by ref, and to a client by name. Times are Unix milliseconds.
type Row interface{ table() string }

// Setting is one named value.
type Setting struct {
	Name  string `db:"name,key"`
	Value string `db:"value"`
}

// Profile is a browser profile.
type Profile struct {
	Ref         string            `db:"ref,key"`
	Name        string            `db:"name"`
	DisplayName string            `db:"display_name"`
	Kind        model.ProfileKind `db:"kind"`
	Group       string            `db:"group_name"`
	// Creator is the client that made a managed profile, and so needs no grant for it.
	Creator string `db:"creator"`
	// Identity is the digest of its extension's key. It is empty if it was last driven without one.
	Identity string `db:"identity"`
	// Locator is a managed profile's folder, an AdsPower profile's ID or an attached browser's URL.
	Locator     string `db:"locator"`
	LaunchToken string `db:"launch_token"`
	Browser     string `db:"browser"`
	// Run is the run of the browser in which its tabs' IDs hold.
	Run string `db:"run"`
	// Paused and Killed are the person's, and no agent lifts them.
	Paused        bool  `db:"paused"`
	Killed        bool  `db:"killed"`
	KilledByAgent bool  `db:"killed_by_agent"`
	AssignedAt    int64 `db:"assigned_at"`
}

// Client is an agent program.
type Client struct {
	Name     string `db:"name,key"`
	Remote   bool   `db:"remote"`
	Paused   bool   `db:"paused"`
	Revoked  bool   `db:"revoked"`
	LastSeen int64  `db:"last_seen"`
	// ToolSets are those that it last asked for, with commas between.
	ToolSets string `db:"tool_sets"`
}

// Token is the digest of a client's bearer token.
type Token struct {
	Digest string `db:"digest,key"`
	Client string `db:"client"`
}

// Grant opens one profile, or one group, to a client.
type Grant struct {
	Client  string `db:"client,key"`
	Profile string `db:"profile,key"`
	Group   string `db:"group_name,key"`
	Scripts bool   `db:"scripts"`
	Data    bool   `db:"data"`
}

// Allowance is the person's "Always" for one site, one file or a profile's active tab.
type Allowance struct {
	Client  string                   `db:"client,key"`
	Kind    control.ConfirmationKind `db:"kind,key"`
	Profile string                   `db:"profile,key"`
	Subject string                   `db:"subject,key"`
}

// Rule is a site rule. An empty Profile makes it global.
type Rule struct {
	Site    string          `db:"site,key"`
	Profile string          `db:"profile,key"`
	Verdict control.Verdict `db:"verdict"`
}

// Folder is a folder that the person opened to agents.
type Folder struct {
	Path string `db:"path,key"`
}

// Session is one conversation of a client.
type Session struct {
	Ref    string `db:"ref,key"`
	Client string `db:"client"`
	Name   string `db:"name"`
	Parent string `db:"parent"`
	// Lineage is shared by a session and all its sub-agents.
	Lineage string `db:"lineage"`
	// LapsedAt is zero while the session lives.
	LapsedAt int64 `db:"lapsed_at"`
}

// Workspace is one task's tabs in one window.
type Workspace struct {
	Ref     string           `db:"ref,key"`
	Profile string           `db:"profile"`
	Owner   string           `db:"owner"`
	Task    string           `db:"task"`
	Parent  string           `db:"parent"`
	Window  browser.WindowID `db:"window_id"`
	Group   browser.GroupID  `db:"group_id"`
	// Paused is the person's; Stopped is the agent's own.
	Paused  bool `db:"paused"`
	Stopped bool `db:"stopped"`
	// Ending says why the workspace is over, and is empty until then.
	Ending    string `db:"ending"`
	UpdatedAt int64  `db:"updated_at"`
}

// Tab is a tab that agents can reach. Its place in a live session's workspace is its lease.
type Tab struct {
	Ref     string `db:"ref,key"`
	Profile string `db:"profile"`
	// Workspace is empty for a shared tab that nobody holds.
	Workspace string        `db:"workspace"`
	BrowserID browser.TabID `db:"browser_id"`
	Source    string        `db:"source"`
	// SharedSite is the site on which the person shared the tab. It is empty for an agent's own tab.
	SharedSite string `db:"shared_site"`
	ReadOnly   bool   `db:"read_only"`
	HandedOver bool   `db:"handed_over"`
	// Activated is set once the person has looked at the tab, which is then never closed for age.
	Activated bool  `db:"activated"`
	HeldSince int64 `db:"held_since"`
	// NextRef is the lowest element ref that has not been given out.
	NextRef int `db:"next_ref"`
}

// Ticket is the record of one call.
type Ticket struct {
	Ref       string `db:"ref,key"`
	Tool      string `db:"tool"`
	Client    string `db:"client"`
	Session   string `db:"session"`
	Profile   string `db:"profile"`
	Workspace string `db:"workspace"`
	Tab       string `db:"tab"`
	// Key is the idempotency key, and Digest a keyed digest of the arguments that came with it.
	Key       string            `db:"key"`
	Digest    string            `db:"digest"`
	State     model.TicketState `db:"state"`
	Delivered bool              `db:"delivered"`
	// Begun counts the Steps that may have had an effect.
	Steps       int   `db:"steps"`
	Begun       int   `db:"begun"`
	Closed      bool  `db:"closed"`
	SubmittedAt int64 `db:"submitted_at"`
	StartedAt   int64 `db:"started_at"`
	FinishedAt  int64 `db:"finished_at"`
	// Arguments and Outcome are JSON for a broker tool. A page tool stores no arguments and only its
	// problem code, because what it types and reads must never reach the disk.
	Arguments string `db:"arguments"`
	Outcome   string `db:"outcome"`
}

// Event is one line of the audit trail. It names a profile as the profile was called at the time.
type Event struct {
	ID      int64  `db:"id,key"`
	At      int64  `db:"at"`
	Kind    string `db:"kind"`
	Client  string `db:"client"`
	Profile string `db:"profile"`
	Site    string `db:"site"`
	Detail  string `db:"detail"`
	Outcome string `db:"outcome"`
}

func (Setting) table() string   { return "settings" }
func (Profile) table() string   { return "profiles" }
func (Client) table() string    { return "clients" }
func (Token) table() string     { return "tokens" }
func (Grant) table() string     { return "grants" }
func (Allowance) table() string { return "allowances" }
func (Rule) table() string      { return "rules" }
func (Folder) table() string    { return "folders" }
func (Session) table() string   { return "sessions" }
func (Workspace) table() string { return "workspaces" }
func (Tab) table() string       { return "tabs" }
func (Ticket) table() string    { return "tickets" }
func (Event) table() string     { return "events" }
