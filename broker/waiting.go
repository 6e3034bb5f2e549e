package broker

import (
	"context"
	"slices"
	"time"

	"tabwarden/broker/model"
)

// ReplyLimit is how long a call waits before it replies that it is pending. Clients give up at about 60 s.
const ReplyLimit = 45 * time.Second

// consentRequired is the pause that only the person's answer ends.
const consentRequired = "consent_required"

// park marks the ticket as waiting for the person until resume is called. A nil ticket does nothing.
func (t *Ticket) park(why string) (resume func()) {
	if t == nil {
		return func() {}
	}
	t.b.update(func() {
		t.parked = why
		t.setPause(consentRequired)
		if t.onPark != nil {
			t.onPark()
		}
	})
	return func() {
		t.b.update(func() {
			t.parked = ""
			t.setPause("")
		})
	}
}

func (t *Ticket) parkFor(c *confirmation) (resume func()) {
	return t.park("waiting for the person's answer to " + c.Ref + " in Tabwarden: " + c.why)
}

// setPause changes why the ticket stands still, and wakes its caller for a new reason. Locked.
func (t *Ticket) setPause(reason string) {
	if t.pause != reason {
		t.pause, t.pausedAt = reason, time.Now()
	} else if reason != consentRequired {
		return
	}
	if reason != "" {
		select {
		case t.interrupt <- struct{}{}:
		default:
		}
	}
}

// settle waits until the ticket ends or newly stands still, or the time is up.
func (t *Ticket) settle(ctx context.Context, limit time.Duration) {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		select {
		case <-t.interrupt:
			if get(t.b, func() bool { return t.pause == "" }) {
				continue
			}
		case <-t.done:
		case <-timer.C:
		case <-ctx.Done():
		}
		return
	}
}

// Await returns a page tool's reply, or says that it is pending. If ctx ends first, the call is abandoned.
func (t *Ticket) Await(ctx context.Context) Reply {
	t.settle(ctx, ReplyLimit)
	if ctx.Err() != nil {
		t.Abandon()
		return Reply{Problem: model.Fail(model.OutcomeUnknown, "The call was cancelled and may have acted. Read the page before going on.")}
	}
	return get(t.b, func() Reply {
		reply := t.current()
		if len(t.session.client.chat.inbox) > 0 {
			reply.News = slices.Concat(reply.News, t.b.takeMessages(t.session))
		}
		return reply
	})
}

// current is the ticket's reply as things stand. Locked.
func (t *Ticket) current() Reply {
	select {
	case <-t.done:
		return t.reply
	default:
	}
	t.announced = true
	if !t.recorded {
		logged(t.record())
	}
	// The caller is about to hear why it stands still, so its next wait must not end for that.
	select {
	case <-t.interrupt:
	default:
	}
	why := "still running"
	if t.parked != "" {
		why = t.parked
	} else if t.turn != nil && t.tab.lane[0] != t {
		why = "queued behind " + t.tab.lane[0].row.Ref
	}
	return Reply{Pending: t.row.Ref, Why: why}
}

// Resume finds the call that browser_wait names.
func (b *Broker) Resume(caller model.Caller, args model.WaitArgs) (*Ticket, error) {
	return try(b, func() (*Ticket, error) {
		s, err := b.enter(caller)
		if err != nil {
			return nil, err
		}
		row, err := b.ticketRow(args.Request)
		if err != nil {
			return nil, err
		}
		if row == nil || row.Closed || row.Client != s.Client || b.belongsToLiveRival(s, row.Session) {
			return nil, model.Fail(model.RequestNotFound, "You have no pending call %.40q. Use the ref from a pending reply.", args.Request)
		}
		if row.Arguments != "" {
			return nil, model.Fail(model.InvalidArgument, "%s is the ticket of a broker tool. Poll it with get_browser_request.", row.Ref)
		}
		return b.ticketOf(s, *row), nil
	})
}

// belongsToLiveRival reports whether a session's ref names another conversation that is still connected. Locked.
func (b *Broker) belongsToLiveRival(s *session, ref string) bool {
	other := b.sessions[ref]
	return other != nil && other.Lineage != s.Lineage && other.connections > 0
}
