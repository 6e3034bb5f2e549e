package words

import (
	"slices"

	"tabwarden/broker/control"
)

// How many characters of an untrusted text the window shows, and how many a pop-up does.
const (
	fullLimit  = 8000
	briefLimit = 200
)

// Question is a confirmation in the person's words. Every field is safe to show.
type Question struct {
	Headline, Meaning string
	// Facts say where and what exactly.
	Facts []Fact
	// Quote holds the agent's own words, if it gave any.
	Quote Fact
}

// Fact is a value that someone else chose, under a label of ours.
type Fact struct{ Label, Value string }

// Ask words a confirmation.
func Ask(state control.State, c control.Confirmation) Question {
	agent, profile := Agent(c.Client), ProfileNamed(state, c.Profile)
	q := Question{Quote: Fact{T("%s says", agent), Clip(c.Reason, fullLimit)}}
	detail := Fact{T("Details"), Clip(c.Detail, fullLimit)}
	switch c.Kind {
	case control.AskGrant:
		q.Headline, q.Meaning = T("%s wants to use %s", agent, profile), grantMeaning(c)
	case control.AskSite:
		q.Headline, q.Meaning = T("%s wants to open %s", agent, Site(c.Site)), T("Your site rules say to ask first.")
		detail.Label = T("Address")
	case control.AskFile:
		q.Headline, q.Meaning = T("%s wants to upload a file", agent), T("The file is outside the folders that agents may use.")
		detail.Label = T("File")
	case control.AskActiveTab:
		q.Headline, q.Meaning = T("%s wants to use the tab you are on", agent), T("It will be able to read this tab and act in it. “Always” covers any tab that you are on when it asks.")
		detail.Label = T("Tab")
	case control.AskPayment:
		q.Headline, q.Meaning = T("%s may be about to pay", agent), T("This button looks like a payment. Your answer is void if the page changes.")
		detail.Label = T("Button")
	case control.AskStep:
		q.Headline, q.Meaning = T("%s asks before it goes on", agent), T("Your answer is for this one step, and is void if the page changes.")
		detail.Label = T("Step")
	case control.AskUnknown:
		q.Headline, q.Meaning = T("Did this happen?"), T("%s was cut off in the middle of this step. It will not be sent again by itself.", agent)
		detail.Label = T("Step")
	case control.AskHandover:
		q.Headline, q.Meaning = T("%s needs you in the browser", agent), T("Until you are done, it can neither see nor touch this tab.")
	case control.AskQuestion:
		q.Headline, q.Meaning = T("%s has a question", agent), T("It will read your reply. Never give it a password.")
	case control.AskChoose:
		q.Headline, q.Meaning = T("%s asks you for a file", agent), T("It will be able to upload the file that you choose.")
	case control.AskTakeover:
		q.Headline, q.Meaning = T("%s wants to take over a workspace", agent), T("The agent that has it now will lose its tabs.")
		detail = Fact{T("Held by"), Agent(c.Detail)}
	case control.AskChange:
		q.Headline, q.Meaning = T("A program wants to give agents more freedom"), T("Allow this only if you just ran the command yourself.")
		detail.Label = T("Change")
	case control.AskRemoteApp:
		q.Headline, q.Meaning = T("%s wants to connect from the internet", agent), T("Allow this only if its sign-in page shows the same code.")
		detail.Label = T("Code")
	}
	q.Facts = slices.DeleteFunc([]Fact{{T("Profile"), ProfileInFull(state, c.Profile)}, {T("Site"), Site(c.Site)}, detail},
		func(fact Fact) bool { return fact.Value == "" })
	return q
}

func grantMeaning(c control.Confirmation) string {
	switch {
	case c.Scripts && c.Data:
		return T("It will be able to act as you there, run scripts, and read cookies, storage, history and bookmarks.")
	case c.Scripts:
		return T("It will be able to act as you there, and run scripts.")
	case c.Data:
		return T("It will be able to act as you there, and read cookies, storage, history and bookmarks.")
	}
	return T("It will be able to open pages and act in them, signed in as you are there.")
}

// Brief shortens the question to fit a pop-up, and reports whether that left anything out.
func (q Question) Brief() (brief Question, cut bool) {
	shorten := func(fact Fact) Fact {
		short := Clip(fact.Value, briefLimit)
		cut = cut || short != fact.Value
		return Fact{fact.Label, short}
	}
	brief = Question{Headline: q.Headline, Meaning: q.Meaning, Quote: shorten(q.Quote)}
	for _, fact := range q.Facts {
		brief.Facts = append(brief.Facts, shorten(fact))
	}
	return brief, cut
}

// Lines is the brief facts and quote as plain lines, for where nothing can be laid out.
func (q Question) Lines() (lines []string) {
	for _, fact := range append(slices.Clone(q.Facts), q.Quote) {
		if fact.Value != "" {
			lines = append(lines, T("%s: “%s”", fact.Label, Clip(fact.Value, briefLimit)))
		}
	}
	return lines
}

// NeedsInput reports whether a choice goes with a reply or a file, which only the window can take.
func NeedsInput(c control.Confirmation, choice control.Choice) bool {
	return (c.Kind == control.AskQuestion || c.Kind == control.AskChoose) && choice != control.Skip && choice != control.Deny
}

// Answer is the label of a choice.
func Answer(c control.Confirmation, choice control.Choice) string {
	switch {
	case NeedsInput(c, choice) && c.Kind == control.AskChoose:
		return T("Choose a file…")
	case NeedsInput(c, choice):
		return T("Send")
	case choice == control.Once && slices.Contains(c.Choices, control.Always):
		return T("Allow once")
	case choice == control.Once && (c.Kind == control.AskPayment || c.Kind == control.AskStep):
		return T("Allow this once")
	}
	return map[control.Choice]string{
		control.Once: T("Allow"), control.Always: T("Always allow"), control.Deny: T("Deny"),
		control.Happened: T("It happened"), control.DidNot: T("It did not"),
		control.Done: T("Done"), control.Skip: T("Skip"),
	}[choice]
}
