package broker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/rawcdp"
)

// eventCursor is a place in a tab's events, for one lineage and, once used, for one set of filters.
type eventCursor struct {
	tab, lineage, filters string
	at                    rawcdp.Position
}

func (c eventCursor) String() string {
	return fmt.Sprintf("%s.%s.%s.%d.%s", c.tab, c.lineage, c.at.Run, c.at.Next, c.filters)
}

func parseEventCursor(text string) (eventCursor, bool) {
	parts := strings.Split(text, ".")
	if len(parts) != 5 {
		return eventCursor{}, false
	}
	next, err := strconv.Atoi(parts[3])
	return eventCursor{parts[0], parts[1], parts[4], rawcdp.Position{Run: parts[2], Next: next}}, err == nil
}

// streamOf returns a tab's events. While its browser is away, that is a stream that no cursor fits. Locked.
func (b *Broker) streamOf(t *tab) *rawcdp.Stream {
	if h := b.handleOf(t); h != nil {
		return h.stream
	}
	return rawcdp.NewStream()
}

// ReadEvents is read_cdp_events.
func (b *Broker) ReadEvents(ctx context.Context, caller model.Caller, args contract.EventsArgs) contract.Envelope {
	ctx, cancel := context.WithTimeout(ctx, args.TakeWait())
	defer cancel()
	for {
		var batch rawcdp.Batch
		envelope := b.answer(caller, args, func(s *session) (envelope contract.Envelope, err error) {
			envelope, batch, err = b.readEvents(s, args)
			return envelope, err
		})
		if envelope.Disposition != contract.Complete || len(batch.Events) > 0 {
			return envelope
		}
		// Going on from here keeps a flood of filtered-out events from expiring the cursor.
		args.Cursor = envelope.Facts["next_cursor"].(string)
		select {
		case <-batch.Grew:
		case <-ctx.Done():
			return envelope
		}
	}
}

// readEvents reads once. Locked.
func (b *Broker) readEvents(s *session, args contract.EventsArgs) (envelope contract.Envelope, batch rawcdp.Batch, err error) {
	t, err := b.readableTab(s, args)
	if err != nil {
		return envelope, batch, err
	}
	filters := ""
	if len(args.MethodFilters) > 0 {
		filters = b.shortDigest(slices.Sorted(slices.Values(args.MethodFilters))...)
	}
	cursor, ok := parseEventCursor(args.Cursor)
	if !ok || cursor.tab != t.Ref || cursor.lineage != s.Lineage || cursor.filters != "" && cursor.filters != filters {
		return envelope, batch, model.Fail(model.CursorInvalid, "The cursor belongs to another tab, owner or set of filters. Take the tab's initial_event_cursor.")
	}
	stream := b.streamOf(t)
	batch = stream.Read(cursor.at, cmp.Or(args.PageSize, defaultPageSize), args.MethodFilters)
	if batch.Gap != rawcdp.NoGap {
		cursor.at, cursor.filters = stream.Oldest(), ""
		return b.recoveryEnvelope(s, t, args, batch.Gap, cursor.String()), batch, nil
	}
	cursor.at, cursor.filters = batch.Next, filters
	envelope.Facts = contract.Facts{
		"workspace_ref": args.WorkspaceRef, "target": args.Target, "events": batch.Events,
		"returned_count": len(batch.Events), "next_cursor": cursor.String(), "caught_up": batch.CaughtUp,
	}
	return envelope, batch, nil
}

// readableTab finds the tab whose events are asked for, if the person lets the agent see it now. Locked.
func (b *Broker) readableTab(s *session, args contract.EventsArgs) (*tab, error) {
	w, err := b.ownedWorkspace(s, args.WorkspaceRef)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(w.ended(), b.personHold(s, w.profile, w)); err != nil {
		return nil, err
	}
	t, err := b.workspaceTab(s, w, args.Target.TabRef)
	switch {
	case err != nil:
		return nil, err
	case t.handle != nil && t.handle.pinned && !b.granted(s, w.profile, model.MayScript):
		return nil, errGrantTaken(w.profile)
	}
	return t, b.whyHidden(s, t)
}

func (b *Broker) recoveryEnvelope(s *session, t *tab, args contract.EventsArgs, gap rawcdp.Gap, fresh string) contract.Envelope {
	reason, problem := "cursor_invalidated_by_outage", model.Fail(model.CursorOutage,
		"Events were missed while the tab was not attached. Enable the domains again and go on from fresh_cursor.")
	if gap == rawcdp.Expired {
		reason, problem = "cursor_expired", model.Fail(model.CursorExpired, "Newer events have pushed those out. Go on from fresh_cursor.")
	}
	return contract.Envelope{
		Disposition: contract.RecoveryRequired, Problem: contract.ProblemOf(problem, affected(args)),
		Facts: contract.Facts{
			"reason": reason, "workspace": b.workspaceObject(s, t.workspace), "tab": b.tabObject(s, t), "fresh_cursor": fresh,
			"current_page_baseline": contract.Facts{"title": t.title, "url": t.url, "observed_at": contract.Time(now())},
			"reloaded":              false, "replayed_invalidated_events": false,
		},
		Actions: []contract.Action{contract.Offer(contract.ReadEvents, contract.Facts{
			"workspace_ref": args.WorkspaceRef, "target": args.Target, "cursor": fresh, "page_size": cmp.Or(args.PageSize, defaultPageSize),
		})},
	}
}
