package window

import (
	"slices"
	"strings"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// plainDetails say no more than the kind of their event does.
var plainDetails = []string{"opened", "read", "ran a script"}

// timelineRow is an event, the heading of a day, or the way to older events.
type timelineRow struct {
	event   control.Event
	profile string
	day     string
	older   bool
}

func timeline(state control.State, events []control.Event, more bool) (rows []timelineRow) {
	names := map[string]string{}
	var day time.Time
	for _, event := range events {
		if at := dayOf(event.At); !at.Equal(day) {
			day, rows = at, append(rows, timelineRow{day: dayName(at)})
		}
		if _, known := names[event.Profile]; !known {
			names[event.Profile] = words.ProfileNamed(state, event.Profile)
		}
		rows = append(rows, timelineRow{event: event, profile: names[event.Profile]})
	}
	if more {
		rows = append(rows, timelineRow{older: true})
	}
	return rows
}

func dayOf(moment time.Time) time.Time {
	year, month, day := moment.Local().Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.Local)
}

func dayName(day time.Time) string {
	switch today := dayOf(time.Now()); {
	case day.Equal(today):
		return words.T("Today")
	case day.Equal(today.AddDate(0, 0, -1)):
		return words.T("Yesterday")
	}
	return day.Format(words.T("Monday, 2 January 2006"))
}

func (v *activityView) row(row timelineRow) kit.Object {
	switch {
	case row.older:
		return kit.NewButton(words.T("Show older"), v.showOlder).Quiet()
	case row.day != "":
		return kit.Pad(0, 14, kit.Row(0, kit.Strong(row.day)))
	}
	event, who := row.event, words.T("You")
	if event.Client != "" {
		who = words.Agent(event.Client)
	}
	glyph, what := eventLook(event.Kind)
	if !slices.Contains(plainDetails, event.Detail) {
		what = words.Join(what, words.Clip(event.Detail, 160))
	}
	return kit.Pad(0, 14, kit.Row(10,
		kit.Width(54, kit.Small(event.At.Local().Format(time.TimeOnly))),
		kit.Tile(glyph, kit.Faint, 28),
		kit.Grow(kit.Column(0, kit.Body(what), kit.If(event.Site != "", kit.Small(words.Site(event.Site))))),
		kit.Width(110, kit.Body(who)), kit.Width(100, kit.Muted(row.profile)), kit.Width(124, kit.Row(0, kit.Space(), outcome(event.Outcome)))))
}

func eventLook(kind string) (kit.Glyph, string) {
	switch kind {
	case "open":
		return kit.Globe, words.T("Opened a page")
	case "read":
		return kit.Eye, words.T("Read a page")
	case "act":
		return kit.Pointer, words.T("Acted in a page")
	case "script":
		return kit.Code, words.T("Ran a script")
	case "data":
		return kit.Shield, words.T("Used browser data")
	case "file":
		return kit.File, words.T("File")
	case "approval":
		return kit.Bell, words.T("Asked you")
	}
	return kit.Sliders, words.T("Change")
}

// outcome marks only what did not simply work, so that it stands out.
func outcome(result string) kit.Object {
	switch result {
	case "ok":
		return nil
	case string(control.Once), string(control.Always):
		return kit.Pill(kit.Good, words.T("Allowed"))
	case string(control.Done), string(control.Happened), string(control.DidNot):
		return kit.Pill(kit.Good, words.T("Answered"))
	case string(control.Deny), string(control.Skip), string(model.Denied):
		return kit.Pill(kit.Bad, words.T("Denied"))
	case string(model.NoAnswer):
		return kit.Pill(kit.Caution, words.T("Missed"))
	case string(model.Paused), string(model.EndpointKilled):
		return kit.Pill(kit.Caution, words.T("Stopped by you"))
	case string(model.OutcomeUnknown):
		return kit.Pill(kit.Caution, words.T("Unknown"))
	}
	if strings.HasSuffix(result, "_BLOCKED") || strings.HasSuffix(result, "_NOT_ALLOWED") || strings.HasSuffix(result, "_FORBIDDEN") {
		return kit.Pill(kit.Bad, words.T("Blocked"))
	}
	return kit.Pill(kit.Faint, words.T("Failed"))
}
