// Package contract holds the arguments and reply objects of the eighteen broker tools.
package contract

import (
	"encoding/json"
	"time"
)

// The tools that return a ticket.
const (
	CreateProfile    = "create_browser_profile"
	OpenProfile      = "open_browser_profile"
	StopProfile      = "stop_browser_profile"
	RequestWorkspace = "request_browser_workspace"
	CreateTab        = "create_browser_tab"
	SendCommand      = "send_cdp_command"
	TakeOver         = "take_over_workspace"
	Terminate        = "terminate_workspace"
	Resolve          = "resolve_browser_request"
	StopWorkspace    = "stop_workspace_automation"
	ResumeWorkspace  = "resume_workspace_automation"
	KillEndpoint     = "kill_browser_endpoint"
	ResumeEndpoint   = "resume_browser_endpoint"
)

// The tools that answer at once.
const (
	ListProfiles = "list_browser_profiles"
	GetContext   = "get_browser_context"
	ReadEvents   = "read_cdp_events"
	GetRequest   = "get_browser_request"
	CloseRequest = "close_browser_request"
)

// The decisions of resolve_browser_request.
const (
	ConfirmedSucceeded = "confirmed_succeeded"
	RestartFailed      = "restart_failed"
)

// Wait is the argument that lets one call do.
type Wait struct {
	WaitMS int `json:"wait_ms,omitempty" min:"0" max:"45000" doc:"Wait up to this long for the result, at most 45000"`
}

// TakeWait returns the wait and clears it, since it is no part of the request itself.
func (w *Wait) TakeWait() time.Duration {
	defer func() { w.WaitMS = 0 }()
	return time.Duration(w.WaitMS) * time.Millisecond
}

// ListProfilesArgs are the arguments of list_browser_profiles.
type ListProfilesArgs struct {
	Limit  int    `json:"limit,omitempty" min:"1" max:"100"`
	Cursor string `json:"cursor,omitempty"`
}

// CreateProfileArgs are the arguments of create_browser_profile.
type CreateProfileArgs struct {
	DisplayName    string `json:"display_name"`
	IdempotencyKey string `json:"idempotency_key" min:"8" max:"128" doc:"8 to 128 of A-Z a-z 0-9 . _ : -"`
	Wait
}

// ProfileArgs name a profile.
type ProfileArgs struct {
	ProfileRef string `json:"profile_ref"`
	Wait
}

// ContextArgs are the arguments of get_browser_context.
type ContextArgs struct {
	View View `json:"view"`
}

// View says what get_browser_context is to show.
type View struct {
	Kind               string   `json:"kind" enum:"broker,endpoints,endpoint,windows,window,capabilities,workspaces,workspace,workspace_requests"`
	Conditions         []string `json:"conditions,omitempty" enum:"usable,busy,offline,unresponsive,failing" doc:"For endpoints; empty means all"`
	EndpointNickname   string   `json:"endpoint_nickname,omitempty" doc:"For endpoint, windows and capabilities"`
	EligibleOnly       bool     `json:"eligible_only,omitempty" doc:"For windows"`
	WindowRef          string   `json:"window_ref,omitempty" doc:"For window"`
	MethodPrefix       string   `json:"method_prefix,omitempty" doc:"For capabilities"`
	ParentWorkspaceRef string   `json:"parent_workspace_ref,omitempty" doc:"For workspaces; omit for the top level"`
	WorkspaceRef       string   `json:"workspace_ref,omitempty" doc:"For workspace and workspace_requests"`
	States             []string `json:"states,omitempty" enum:"queued,running,succeeded,failed,uncertain" min:"1" doc:"For workspace_requests"`
	PageSize           int      `json:"page_size,omitempty" min:"1" max:"100"`
	Cursor             string   `json:"cursor,omitempty"`
}

// AllocateArgs are the arguments of request_browser_workspace.
type AllocateArgs struct {
	Count      int           `json:"required_workspace_count" min:"1" doc:"How many different endpoints"`
	Designated []Designation `json:"designated_endpoints,omitzero" max:"1000"`
	Wait
}

// Designation names an endpoint, and perhaps its window, that an allocation must include.
type Designation struct {
	EndpointNickname string `json:"endpoint_nickname"`
	WindowRef        string `json:"window_ref,omitempty"`
}

// WorkspaceArgs name a workspace.
type WorkspaceArgs struct {
	WorkspaceRef string `json:"workspace_ref"`
	Wait
}

// Target names a tab.
type Target struct {
	Kind   string `json:"kind" enum:"tab"`
	TabRef string `json:"tab_ref"`
}

// CommandArgs are the arguments of send_cdp_command.
type CommandArgs struct {
	WorkspaceRef string          `json:"workspace_ref"`
	Target       Target          `json:"target"`
	Method       string          `json:"method" max:"100"`
	Params       json.RawMessage `json:"params,omitempty"`
	SessionID    string          `json:"sessionId,omitempty" doc:"A cross-site frame's session, from Target.attachedToTarget"`
	Wait
}

// EventsArgs are the arguments of read_cdp_events.
type EventsArgs struct {
	WorkspaceRef  string   `json:"workspace_ref"`
	Target        Target   `json:"target"`
	Cursor        string   `json:"cursor"`
	PageSize      int      `json:"page_size,omitempty" min:"1" max:"100"`
	MethodFilters []string `json:"method_filters,omitempty" max:"100" doc:"Exact event names"`
	Wait
}

// RequestArgs are the arguments of get_browser_request.
type RequestArgs struct {
	RequestRef string `json:"request_ref"`
	Wait
}

// CloseArgs are the arguments of close_browser_request.
type CloseArgs struct {
	RequestRef string `json:"request_ref"`
}

// TakeOverArgs are the arguments of take_over_workspace.
type TakeOverArgs struct {
	WorkspaceRef     string `json:"workspace_ref"`
	EndpointNickname string `json:"endpoint_nickname"`
	PreviousOwner    string `json:"previous_owner_session_ref"`
	Wait
}

// ResolveArgs are the arguments of resolve_browser_request.
type ResolveArgs struct {
	RequestRef string `json:"request_ref"`
	Decision   string `json:"decision" enum:"confirmed_succeeded,restart_failed"`
	Wait
}

// EndpointArgs name an endpoint.
type EndpointArgs struct {
	EndpointNickname string `json:"endpoint_nickname"`
	Wait
}
