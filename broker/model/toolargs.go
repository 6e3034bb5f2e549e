package model

// The arguments of the page tools that the broker runs itself. The tags are as in pageargs.go.

// OpenArgs are the arguments of browser_open.
type OpenArgs struct {
	URL     string `json:"url" doc:"With tab, also back, forward or reload"`
	Profile string `json:"profile,omitempty" doc:"Needed when there are several"`
	Tab     string `json:"tab,omitempty" doc:"Navigate this tab instead of opening one"`
	Task    string `json:"task,omitempty" max:"80" doc:"Names a separate tab group"`
}

// EachArgs are the arguments of browser_each.
type EachArgs struct {
	Profiles       []string `json:"profiles" min:"1" max:"200" doc:"Profile or group names"`
	URL            string   `json:"url"`
	Steps          []Step   `json:"steps,omitempty" max:"50" brief:"true" doc:"As in browser_act, by name or selector; save_as fills in {profile} and {name}"`
	Find           string   `json:"find,omitempty" doc:"Report the lines with this text"`
	IdempotencyKey string   `json:"idempotency_key,omitempty" max:"128"`
}

// TabsArgs are the arguments of browser_tabs.
type TabsArgs struct {
	Action string   `json:"action" enum:"list,close,claim,release,show"`
	Tabs   []string `json:"tabs,omitempty" max:"200"`
}

// ProfilesArgs are the arguments of browser_profiles.
type ProfilesArgs struct {
	Action string `json:"action" enum:"list,create,stop"`
	Name   string `json:"name,omitempty" max:"80"`
}

// UserArgs are the arguments of browser_user.
type UserArgs struct {
	Action string `json:"action" enum:"say,listen,ask,handover,pick,file"`
	Text   string `json:"text,omitempty" max:"8000"`
	Tab    string `json:"tab,omitempty"`
}

// NotesArgs are the arguments of browser_notes.
type NotesArgs struct {
	Site    string `json:"site"`
	Action  string `json:"action" enum:"read,record"`
	Text    string `json:"text,omitempty"`
	Outcome string `json:"outcome,omitempty" enum:"success,partial,fail"`
}

// WaitArgs are the arguments of browser_wait.
type WaitArgs struct {
	Request string `json:"request"`
}
