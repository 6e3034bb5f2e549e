package contract

import (
	"encoding/json"
	"slices"
	"time"

	"tabwarden/broker/model"
)

// Text is a string that is null when empty.
type Text string

// MarshalJSON writes null for the empty string.
func (t Text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

// Time is Unix milliseconds, written as RFC 3339, or as null when zero.
type Time int64

// MarshalJSON writes the time in UTC.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(time.UnixMilli(int64(t)).UTC().Format("2006-01-02T15:04:05.000Z"))
}

// Facts are what a tool found or did.
type Facts = map[string]any

// The dispositions.
const (
	Complete         = "complete"
	Accepted         = "accepted"
	Rejected         = "rejected"
	RecoveryRequired = "recovery_required"
)

// Envelope is the reply of every broker tool.
type Envelope struct {
	ContractVersion string   `json:"contract_version"`
	Disposition     string   `json:"disposition"`
	ObservedAt      Time     `json:"observed_at"`
	Caller          Caller   `json:"caller"`
	Problem         *Problem `json:"problem"`
	Facts           Facts    `json:"facts"`
	Actions         []Action `json:"available_actions"`
	// Image goes beside the envelope, as a block of its own.
	Image *model.Image `json:"-"`
}

// Caller names the session that made the call.
type Caller struct {
	SessionRef Text `json:"session_ref"`
	LineageRef Text `json:"lineage_ref"`
	ParentRef  Text `json:"parent_session_ref"`
}

// Problem is a model.Problem as the contract words it.
type Problem struct {
	Code      model.Code        `json:"code"`
	Message   string            `json:"message"`
	Retryable bool              `json:"retryable"`
	Target    map[string]string `json:"affected_target"`
}

var retryable = []model.Code{
	model.BrokerBusy, model.BrokerNotReady, model.Interrupted, model.EndpointUnavailable, model.InsufficientEndpoints,
	model.OwnershipFrozen, model.RequestNotTerminal, model.TabCreationFailed, model.WindowUnavailable, model.TerminationFailed,
	model.ProfileQueueFull, model.ProfileQueueTimeout, model.ProfileActiveWork, model.ExtensionTimeout, model.NoAnswer,
}

// ProblemOf words an error about a target, which may be nil.
func ProblemOf(err error, target map[string]string) *Problem {
	problem := model.AsProblem(err)
	return &Problem{problem.Code, problem.Message, slices.Contains(retryable, problem.Code), target}
}

// Action is a call that makes sense next, with the names of the arguments left to supply.
type Action struct {
	Tool      string   `json:"tool"`
	Arguments Facts    `json:"arguments"`
	Required  []string `json:"required_arguments"`
}

// Offer makes an Action.
func Offer(tool string, arguments Facts, required ...string) Action {
	return Action{tool, arguments, append([]string{}, required...)}
}

// Ticket is the record of an asynchronous call.
type Ticket struct {
	RequestRef  string            `json:"request_ref"`
	State       model.TicketState `json:"state"`
	Phase       string            `json:"phase"`
	Checkpoint  Checkpoint        `json:"checkpoint"`
	Pause       *Pause            `json:"pause_condition"`
	Request     Request           `json:"request"`
	SubmittedAt Time              `json:"submitted_at"`
	StartedAt   Time              `json:"started_at"`
	FinishedAt  Time              `json:"finished_at"`
	UpdatedAt   Time              `json:"updated_at"`
	Ending
}

// Ending is how a ticket ended. At most one of the three is not null.
type Ending struct {
	Result      json.RawMessage `json:"result"`
	Failure     json.RawMessage `json:"failure"`
	Uncertainty json.RawMessage `json:"uncertainty"`
}

// Checkpoint is the last point that a ticket passed.
type Checkpoint struct {
	Name       string `json:"name"`
	RecordedAt Time   `json:"recorded_at"`
	Details    Facts  `json:"details"`
}

// Pause says why a ticket stands still.
type Pause struct {
	Reason   string `json:"reason"`
	PausedAt Time   `json:"paused_at"`
}

// Request is the call that a ticket records.
type Request struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

// Page says where a list goes on.
type Page struct {
	ReturnedCount int  `json:"returned_count"`
	NextCursor    Text `json:"next_cursor"`
}

// Endpoint is a profile as something to allocate.
type Endpoint struct {
	EndpointRefs
	Condition  string `json:"condition"`
	Killed     bool   `json:"killed"`
	Frozen     bool   `json:"workspace_ownership_frozen"`
	ObservedAt Time   `json:"observed_at"`
}

// EndpointRefs name an endpoint.
type EndpointRefs struct {
	Nickname     string `json:"endpoint_nickname"`
	ExtensionRef string `json:"extension_ref"`
	BrowserRef   Text   `json:"browser_ref"`
}

// Window is a browser window.
type Window struct {
	Ref           string `json:"window_ref"`
	Nickname      string `json:"endpoint_nickname"`
	Eligible      bool   `json:"eligible_for_workspace"`
	Reason        Text   `json:"eligibility_reason"`
	LastFocusedAt Time   `json:"last_focused_at"`
	ObservedAt    Time   `json:"observed_at"`
}

// Workspace is a tab group with one owner.
type Workspace struct {
	Ref          string   `json:"workspace_ref"`
	Nickname     string   `json:"endpoint_nickname"`
	WindowRef    string   `json:"window_ref"`
	ParentRef    Text     `json:"parent_workspace_ref"`
	Condition    string   `json:"condition"`
	PauseReasons []string `json:"automation_pause_reasons"`
	OwnerRef     string   `json:"owner_session_ref"`
	LineageRef   string   `json:"lineage_ref"`
	Relationship string   `json:"caller_relationship"`
	TabCount     int      `json:"tab_count"`
	UpdatedAt    Time     `json:"updated_at"`
}

// Tab is a tab of a workspace.
type Tab struct {
	WorkspaceRef string `json:"workspace_ref"`
	Ref          string `json:"tab_ref"`
	WindowRef    string `json:"window_ref"`
	Source       string `json:"adoption_source"`
	Title        string `json:"title"`
	URL          string `json:"url"`
	Active       bool   `json:"active"`
	EventCursor  string `json:"initial_event_cursor"`
}

// Profile is a profile as something to start and stop.
type Profile struct {
	Ref            string             `json:"profile_ref"`
	DisplayName    string             `json:"display_name"`
	InstanceRef    Text               `json:"instance_ref"`
	BrowserState   model.ProfileState `json:"browser_state"`
	ExtensionState string             `json:"extension_state"`
	Ready          bool               `json:"ready"`
	Paused         bool               `json:"automation_paused"`
	Nickname       string             `json:"endpoint_nickname"`
	ObservedAt     Time               `json:"observed_at"`
	ProblemCode    Text               `json:"problem_code"`
}
