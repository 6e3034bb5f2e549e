package broker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// job says what a call does and what it needs on the way.
type job struct {
	tool string
	// event, detail and url make its line in the audit trail. Without an event there is none.
	event, detail, url string
	needs              model.Permission
	// mutates has it recorded before it runs, and queued in its tab's lane unless it skipsLane.
	mutates, skipsLane bool
	steps              int
	// key is an idempotency key, which belongs to args.
	key  string
	args any
	// reruns says that the parts of the call keep the key's promise, so that a repeat may run it again.
	reruns bool

	// admit binds the ticket to what it names, or refuses the call with no effect. Locked.
	admit func(*Ticket) error
	run   func(*Ticket) (Reply, error)
}

// Ticket is one call on its way.
type Ticket struct {
	b       *Broker
	job     job
	row     store.Ticket
	session *session
	profile *profile
	tab     *tab
	// workspace is set for a broker tool that acts on one.
	workspace *workspace

	ctx    context.Context
	cancel context.CancelCauseFunc
	// recorded is set once it is in the store, and announced once its caller has been told its ref.
	recorded, announced bool
	// turn is closed when it is first in its lane, and delivered when it may begin.
	turn, delivered chan struct{}
	// parked says what it waits on the person for. pause is the reason that broker tools give.
	parked   string
	pause    string
	pausedAt time.Time
	// interrupt wakes the one who waits for it when it parks or pauses.
	interrupt chan struct{}
	// beyondTab is set if it needs the profile's grant even where its tab is shared.
	beyondTab bool
	// navigating is set while it leaves its tab's page, which needs no permission for that page.
	navigating bool
	// tally says which steps of a failed act ran. It holds nothing of the page.
	tally string
	// onPark, if set, is called each time that it begins to wait for the person. Locked.
	onPark func()
	// verdict settles a command whose outcome is unknown.
	verdict *verdict
	// cleanups run when it ends. Locked.
	cleanups []func()

	done  chan struct{}
	reply Reply
}

// submit is the start of the one road: it admits and records a call, and sets it going.
func (b *Broker) submit(caller model.Caller, j job) (*Ticket, error) {
	return try(b, func() (*Ticket, error) {
		s, err := b.enter(caller)
		if err != nil {
			return nil, err
		}
		t, repeated, err := b.admit(s, j)
		switch {
		case err != nil:
			return nil, err
		case repeated:
			// If it waits for the person, this caller hears so at once too.
			t.setPause(t.pause)
		default:
			t.begin()
		}
		return t, nil
	})
}

// admit makes and records the ticket of a job, or returns the earlier one with its key. Locked.
func (b *Broker) admit(s *session, j job) (t *Ticket, repeated bool, err error) {
	if b.closing {
		return nil, false, errStopping()
	}
	t = b.newTicket(s, j, store.Ticket{
		Tool: j.tool, Client: s.Client, Session: s.Ref, State: model.TicketQueued, Steps: j.steps, SubmittedAt: now(),
	})
	earlier, err := t.claimKey()
	if err == nil && earlier == nil {
		if err = t.enter(); err == nil {
			return t, false, nil
		}
		t.auditEnd(model.AsProblem(err))
	}
	t.leave()
	return earlier, earlier != nil, err
}

func (b *Broker) newTicket(s *session, j job, row store.Ticket) *Ticket {
	t := &Ticket{
		b: b, job: j, row: row, session: s,
		delivered: make(chan struct{}), interrupt: make(chan struct{}, 1), done: make(chan struct{}),
	}
	t.ctx, t.cancel = context.WithCancelCause(b.ctx)
	return t
}

// enter binds, counts and records the ticket. Locked.
func (t *Ticket) enter() error {
	b := t.b
	if t.job.admit != nil {
		if err := t.job.admit(t); err != nil {
			return err
		}
	}
	// What needs no lane has room to spare, since it may be the call that would drain a full queue.
	room := 1
	if t.turn == nil {
		room = 2
	}
	if len(b.tickets) >= room*maxQueued {
		return errBusy(maxQueued)
	}
	if t.profile != nil && t.profile.queued > room*maxQueuedPerProfile {
		return errBusy(maxQueuedPerProfile)
	}
	t.row.Ref = b.newRef(requestRef)
	if t.job.mutates {
		if err := t.record(); err != nil {
			return err
		}
	}
	b.tickets[t.row.Ref] = t
	return nil
}

func errBusy(limit int) error {
	return model.Fail(model.BrokerBusy, "%d calls are waiting already. Let some finish, then call again.", limit)
}

// bindProfile counts the ticket against a profile. Locked.
func (t *Ticket) bindProfile(p *profile) {
	if t.profile == nil {
		t.profile, t.row.Profile = p, p.Ref
		p.queued++
		t.cleanups = append(t.cleanups, func() { p.queued-- })
	}
}

// record stores the ticket as it is now. Locked.
func (t *Ticket) record() error {
	err := t.b.save(t.row)
	t.recorded = t.recorded || err == nil
	return err
}

// begin lets an admitted ticket run. Locked.
func (t *Ticket) begin() {
	t.b.background.Go(func() {
		reply, err := t.runSafely()
		t.b.update(func() { t.finish(reply, err) })
	})
}

// runSafely keeps a fault in one call from taking the broker, and all other agents, down.
func (t *Ticket) runSafely() (reply Reply, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a call panicked", "tool", t.job.tool, "fault", fault, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s failed inside Tabwarden", t.job.tool)
		}
	}()
	return t.job.run(t)
}

// finish gives the ticket its one ending. Locked.
func (t *Ticket) finish(reply Reply, err error) {
	b := t.b
	defer close(t.done)
	defer t.leave()
	if errors.Is(err, context.Canceled) {
		if err = context.Cause(t.ctx); err == nil || errors.Is(err, context.Canceled) {
			err = errStopping()
		}
	}
	if t.durable() && b.closing && err != nil {
		// The next run takes it up.
		t.reply = Reply{Problem: model.AsProblem(errStopping())}
		return
	}
	t.row.State, t.row.FinishedAt = model.TicketSucceeded, now()
	if err != nil {
		reply.Problem = model.AsProblem(err)
	}
	if reply.Problem != nil {
		t.row.State = model.TicketFailed
	}
	t.reply, t.parked, t.pause, t.session.lastCall = reply, "", "", b.awake
	t.auditEnd(reply.Problem)
	if t.durable() {
		t.storeOutcome(reply, err)
		return
	}
	t.storeEnding()
}

// storeEnding keeps what a later call may ask about a page tool's ticket, and no more. Locked.
func (t *Ticket) storeEnding() {
	if problem := t.reply.Problem; problem != nil {
		t.row.Outcome = string(problem.Code)
		if problem.Code == model.OutcomeUnknown {
			t.row.State = model.TicketUncertain
		}
	}
	switch {
	case t.row.Key != "" || t.announced:
		logged(t.record())
		t.keepInMemory()
	case t.recorded:
		logged(t.b.erase(t.row))
	}
}

// keepInMemory holds on to a finished ticket's reply until newer ones push it out. Locked.
func (t *Ticket) keepInMemory() {
	t.b.finished = appendWithin(t.b.finished, t, maxFinishedInMemory)
}

// leave frees all that the ticket holds. Locked.
func (t *Ticket) leave() {
	delete(t.b.tickets, t.row.Ref)
	for _, cleanup := range t.cleanups {
		cleanup()
	}
	t.cleanups, t.job.args, t.job.admit, t.job.run = nil, nil, nil, nil
	t.cancel(nil)
}

// durable reports whether the ticket is a broker tool's, which outlives a restart.
func (t *Ticket) durable() bool { return t.row.Arguments != "" }

// Abandon stops a page tool's call at its next step, since nobody waits for it any more. A call
// with an idempotency key goes on, so that a repeat finds its whole outcome.
func (t *Ticket) Abandon() {
	if get(t.b, func() bool { return t.row.Key == "" && !t.announced && !t.durable() }) {
		t.cancel(model.Fail(model.Interrupted, "The caller cancelled the call. Read the page before going on."))
	}
}
