package control

import "time"

// ConfirmationKind says what the person is asked.
type ConfirmationKind string

// The kinds of confirmation, each with what Confirmation.Detail holds.
const (
	AskGrant     ConfirmationKind = "grant"      // nothing; see Scripts and Data
	AskSite      ConfirmationKind = "site"       // the address
	AskFile      ConfirmationKind = "file"       // the file to upload
	AskActiveTab ConfirmationKind = "active-tab" // the tab's title
	AskPayment   ConfirmationKind = "payment"    // the button's name
	AskStep      ConfirmationKind = "step"       // the step, with the agent's reason in Reason
	AskUnknown   ConfirmationKind = "unknown"    // the command whose outcome is unknown
	AskHandover  ConfirmationKind = "handover"   // nothing; the agent's words are in Reason
	AskQuestion  ConfirmationKind = "question"   // nothing; the question is in Reason
	AskChoose    ConfirmationKind = "choose"     // nothing; the person chooses a file
	AskTakeover  ConfirmationKind = "takeover"   // the client that would lose its workspace
	AskChange    ConfirmationKind = "change"     // the loosening that a command line asked for
	AskRemoteApp ConfirmationKind = "remote-app" // the code that the app's sign-in page shows
)

// Choice is one answer to a confirmation.
type Choice string

// The answers.
const (
	Once     Choice = "once"
	Always   Choice = "always"
	Deny     Choice = "deny"
	Happened Choice = "happened"
	DidNot   Choice = "did-not"
	Done     Choice = "done"
	Skip     Choice = "skip"
)

// Confirmation is a question that waits for the person. All its text is untrusted.
type Confirmation struct {
	Ref     string           `json:"ref"`
	Kind    ConfirmationKind `json:"kind"`
	Client  string           `json:"client"`
	Profile string           `json:"profile,omitempty"`
	// Group is the profile's group, for which a grant can be given instead.
	Group string `json:"group,omitempty"`
	// Tab, if set, can be shown and has a thumbnail.
	Tab    string `json:"tab,omitempty"`
	Site   string `json:"site,omitempty"`
	Detail string `json:"detail,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Scripts and Data say what a grant must include for the waiting call to go on.
	Scripts bool `json:"scripts,omitempty"`
	Data    bool `json:"data,omitempty"`
	// Choices are the possible answers: the agreeing ones first, the refusing one last.
	Choices []Choice  `json:"choices"`
	AskedAt time.Time `json:"asked_at"`
}

// Answer answers a confirmation.
type Answer struct {
	Ref    string `json:"ref"`
	Choice Choice `json:"choice"`
	// Text is the reply to a question, or the path of the chosen file.
	Text string `json:"text,omitempty"`
	// Scripts and Data widen a grant beyond what was asked. WholeGroup gives it for the group.
	Scripts    bool `json:"scripts,omitempty"`
	Data       bool `json:"data,omitempty"`
	WholeGroup bool `json:"whole_group,omitempty"`
}
