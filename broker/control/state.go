// Package control defines the control API, by which the window, the tray and the CLI watch and
// steer the broker: one State value, and the operations that change it.
package control

import (
	"time"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

// State is everything that the person can see. Lists keep a stable order.
type State struct {
	Version  string `json:"version"`
	Home     string `json:"home"`
	Exchange string `json:"exchange"`
	MCPURL   string `json:"mcp_url"`
	// Tray is set when the tray app runs the broker.
	Tray bool `json:"tray"`
	// Paused is set while the person has paused everything.
	Paused bool `json:"paused"`
	// FirstActionDone is set once any agent's call has worked in a page.
	FirstActionDone bool `json:"first_action_done"`
	// ShowRequests grows each time that someone asks for the window.
	ShowRequests int `json:"show_requests"`
	// LastEvent is the ID of the newest audit event, so that a view knows when to read again.
	LastEvent int64 `json:"last_event"`

	Profiles      []Profile      `json:"profiles"`
	Workspaces    []Workspace    `json:"workspaces"`
	Confirmations []Confirmation `json:"confirmations"`
	Clients       []Client       `json:"clients"`
	Rules         []Rule         `json:"rules"`
	Folders       []string       `json:"folders"`
	Config        home.Config    `json:"config"`
	AdsPower      AdsPower       `json:"adspower"`
	Remote        Remote         `json:"remote"`
}

// Profile is one browser profile. Name is its nickname, by which every operation names it.
type Profile struct {
	Name        string             `json:"name"`
	DisplayName string             `json:"display_name"`
	Kind        model.ProfileKind  `json:"kind"`
	Group       string             `json:"group"`
	Browser     string             `json:"browser"`
	State       model.ProfileState `json:"state"`
	Paused      bool               `json:"paused"`
	Killed      bool               `json:"killed"`
	// Agents are the clients that hold a tab in it.
	Agents []string `json:"agents"`
	// Problem says why the last start failed, if it did.
	Problem string `json:"problem,omitempty"`
}

// Workspace is one task's tabs in one profile.
type Workspace struct {
	Ref     string `json:"ref"`
	Task    string `json:"task"`
	Client  string `json:"client"`
	Profile string `json:"profile"`
	Paused  bool   `json:"paused"`
	// Working is set while an agent has used one of its tabs in the last few seconds.
	Working bool  `json:"working"`
	Queued  int   `json:"queued"`
	Tabs    []Tab `json:"tabs"`
}

// Tab is a tab of a workspace, with its lease.
type Tab struct {
	Ref    string `json:"ref"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Shared bool   `json:"shared"`
	// Holder is the client whose session holds the lease. It is empty once the lease has lapsed.
	Holder    string    `json:"holder"`
	HeldSince time.Time `json:"held_since"`
}

// Client is one agent program.
type Client struct {
	Name       string      `json:"name"`
	Remote     bool        `json:"remote"`
	Connected  bool        `json:"connected"`
	Paused     bool        `json:"paused"`
	Revoked    bool        `json:"revoked"`
	LastSeen   time.Time   `json:"last_seen"`
	ToolSets   []string    `json:"tool_sets"`
	Grants     []Grant     `json:"grants"`
	Allowances []Allowance `json:"allowances"`
}

// Allowance is an "Always" that the person gave a client for a site, a file or the active tab.
type Allowance struct {
	Client  string           `json:"client"`
	Kind    ConfirmationKind `json:"kind"`
	Profile string           `json:"profile,omitempty"`
	// Subject is the site or the file.
	Subject string `json:"subject,omitempty"`
}

// Grant lets a client use one profile, or every profile of a group.
type Grant struct {
	Client  string `json:"client"`
	Profile string `json:"profile,omitempty"`
	Group   string `json:"group,omitempty"`
	// Scripts allows scripts and raw CDP.
	Scripts bool `json:"scripts"`
	// Data allows cookies, storage, history and bookmarks.
	Data bool `json:"data"`
}

// Verdict is what a site rule says.
type Verdict string

// The verdicts. AllowPayments allows a site and turns the payment check off there.
const (
	Allow         Verdict = "allow"
	AllowPayments Verdict = "allow-payments"
	Ask           Verdict = "ask"
	Block         Verdict = "block"
)

// Rule rules on a site and its subdomains, or on "*". The most specific site wins, and between
// equals the rule of a profile wins over a global one.
type Rule struct {
	Site string `json:"site"`
	// Profile is empty for a global rule.
	Profile string  `json:"profile,omitempty"`
	Verdict Verdict `json:"verdict"`
}

// AdsPower is the state of the link to the AdsPower app.
type AdsPower struct {
	Connected bool   `json:"connected"`
	Problem   string `json:"problem,omitempty"`
}

// Remote is the state of the link to a relay.
type Remote struct {
	Paired    bool `json:"paired"`
	Connected bool `json:"connected"`
	// URL is the address to give to a cloud agent.
	URL     string `json:"url,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Event is one line of the audit trail. It never holds what was typed or read.
type Event struct {
	ID int64     `json:"id"`
	At time.Time `json:"at"`
	// Kind is open, read, act, script, data, file, approval or control.
	Kind string `json:"kind"`
	// Client is empty where the person acted.
	Client  string `json:"client"`
	Profile string `json:"profile"`
	// Site is the page's origin.
	Site   string `json:"site"`
	Detail string `json:"detail"`
	// Outcome is "ok", an answer, or a problem code.
	Outcome string `json:"outcome"`
}

// Check is one hop of the doctor's report.
type Check struct {
	Hop    string     `json:"hop"`
	OK     bool       `json:"ok"`
	Detail string     `json:"detail"`
	Code   model.Code `json:"code,omitempty"`
	Fix    string     `json:"fix,omitempty"`
}
