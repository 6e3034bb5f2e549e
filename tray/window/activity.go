package window

import (
	"context"
	"time"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

const (
	eventsPerPage = 200
	// maxEvents is the most that the broker returns at once. An export has no such limit.
	maxEvents = 10_000
	// rereadPause keeps busy agents from making the view read without rest.
	rereadPause = 150 * time.Millisecond
)

// activityView reads the audit trail again whenever the filter or the newest event changes.
type activityView struct {
	ui            *UI
	ctx           context.Context
	list          *kit.List[timelineRow]
	body, filters *kit.Slot
	filter        control.Filter
	period        int
	read          reading
	busy          bool
}

// reading says what a list of events was read for.
type reading struct {
	filter    control.Filter
	lastEvent int64
}

func (ui *UI) activityPage(ctx context.Context) page {
	v := &activityView{ui: ui, ctx: ctx, body: kit.NewSlot(), filters: kit.NewSlot(), filter: control.Filter{Limit: eventsPerPage}}
	v.list = kit.NewList(40, v.row)
	export := kit.NewButton(words.T("Export"), func() { ui.exportActivity(v.filter) }).With(kit.Download)
	return page{draw: v.draw, content: titled(words.T("Activity"), words.T("What agents did, and what you allowed. Never what was typed or read."),
		framed(kit.Above(kit.Inset(0, 0, 12, 0, v.filters), v.body)), export)}
}

func (v *activityView) draw() {
	var agents []option
	for _, c := range v.ui.state.Clients {
		agents = append(agents, option{c.Name, words.Agent(c.Name)})
	}
	profiles := profileOptions(v.ui.state)
	v.filters.Draw([]any{agents, profiles, v.period}, func() kit.Object {
		periods := []string{words.T("Any time"), words.T("Today"), words.T("Yesterday"), words.T("Last 7 days")}
		return kit.Row(8,
			kit.Width(170, chooser(words.T("All agents"), agents, &v.filter.Client, v.refilter)),
			kit.Width(170, chooser(words.T("All profiles"), profiles, &v.filter.Profile, v.refilter)),
			kit.Space(), kit.Choices(periods, v.period, v.setPeriod))
	})
	if wanted := (reading{v.filter, v.ui.state.LastEvent}); wanted != v.read && !v.busy {
		v.load(wanted)
	}
}

func (v *activityView) setPeriod(period int) {
	today := dayOf(time.Now())
	bounds := [][2]time.Time{{}, {today}, {today.AddDate(0, 0, -1), today}, {today.AddDate(0, 0, -6)}}[period]
	v.period, v.filter.Since, v.filter.Until = period, bounds[0], bounds[1]
	v.refilter()
}

func (v *activityView) refilter() {
	v.filter.Limit = eventsPerPage
	v.list.Widget.ScrollToOffset(0)
	v.draw()
}

func (v *activityView) showOlder() {
	v.filter.Limit = min(2*v.filter.Limit, maxEvents)
	v.draw()
}

func (v *activityView) load(wanted reading) {
	var events []control.Event
	v.read, v.busy = wanted, true
	v.ui.start(opInto(v.ui, control.Audit, wanted.filter, &events), func(err error) {
		v.ui.after(v.ctx, rereadPause, func() { v.busy = false; v.draw() })
		if v.ui.complain(err); err != nil {
			return
		}
		v.list.Set(timeline(v.ui.state, events, len(events) == wanted.filter.Limit && len(events) < maxEvents))
		filtered := wanted.filter != control.Filter{Limit: wanted.filter.Limit}
		v.body.Draw([]bool{len(events) == 0, len(events) == 0 && filtered}, func() kit.Object {
			switch {
			case len(events) > 0:
				return kit.Panel(kit.Pad(2, 1, v.list.Widget))
			case filtered:
				return kit.Empty(kit.Search, words.T("Nothing matches"), words.T("Try another agent, profile or day."))
			}
			return kit.Empty(kit.Pulse, words.T("No activity yet"), words.T("Every page that an agent opens and every action that it takes is listed here."))
		})
	})
}
