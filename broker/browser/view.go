package browser

import "time"

// View is all that the extension's popup, badges and side panel show.
type View struct {
	Profile string `json:"profile"`
	// Paused is set while the person has stopped automation in this profile.
	Paused bool      `json:"paused"`
	Tabs   []TabView `json:"tabs"`
	Chats  []Chat    `json:"chats"`
}

// TabView is a tab that agents can reach.
type TabView struct {
	ID     TabID  `json:"id"`
	Ref    string `json:"ref"`
	Shared bool   `json:"shared"`
	// Holder is the client that has the lease, if any.
	Holder string `json:"holder,omitempty"`
	// Working is set while an agent has used the tab lately.
	Working bool `json:"working"`
}

// Chat is the conversation between the person and one client.
type Chat struct {
	Client string `json:"client"`
	// Listening is set while the agent waits for a message.
	Listening bool        `json:"listening"`
	Entries   []ChatEntry `json:"entries"`
}

// ChatEntry is one row of a chat.
type ChatEntry struct {
	// From is "person", "agent", or "step" for something that the agent did.
	From string    `json:"from"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// GestureKind names what the person did.
type GestureKind string

// The gestures. Cancel is the button on Chrome's debugging bar.
const (
	Share   GestureKind = "share"
	Unshare GestureKind = "unshare"
	Pause   GestureKind = "pause"
	Resume  GestureKind = "resume"
	Cancel  GestureKind = "cancel"
	Say     GestureKind = "say"
)

// Gesture is something that the person did in the extension's UI or in the browser.
type Gesture struct {
	Kind GestureKind `json:"kind"`
	// Tab is the tab to share or unshare, or the page that goes with a message.
	Tab *TabInfo `json:"tab,omitempty"`
	// Client and Text are the addressee and the text of Say.
	Client string `json:"client,omitempty"`
	Text   string `json:"text,omitempty"`
}
