package broker

import (
	"encoding/json"
	"fmt"
	"slices"

	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// claimKey gives the ticket its job's idempotency key, or returns the ticket that has it. Locked.
func (t *Ticket) claimKey() (earlier *Ticket, err error) {
	b := t.b
	if t.job.key == "" {
		return nil, nil
	}
	args, err := json.Marshal([]any{t.job.tool, t.job.args})
	if err != nil {
		return nil, err
	}
	digest := b.digest(string(args))
	row, err := b.store.TicketByKey(t.row.Client, t.job.key)
	switch {
	case err != nil:
		return nil, err
	case row == nil:
		t.row.Key, t.row.Digest = t.job.key, digest
		return nil, nil
	case row.Digest != digest:
		return nil, model.Fail(model.IdempotencyConflict, "The key %q was used with other arguments. Repeat those exactly, or use a new key.", t.job.key)
	case t.job.reruns && b.tickets[row.Ref] == nil:
		return nil, nil
	case t.job.tool == eachTool && row.Begun == 0 && row.Outcome == string(model.Interrupted):
		// A new key would repeat the profiles that are done, so those that a restart left out go on under this one.
		t.row.Key, t.row.Digest = t.job.key, digest
		return nil, b.erase(*row)
	}
	return b.ticketOf(t.session, *row), nil
}

// inMemory returns a ticket that is unfinished or has lately finished, or nil. Locked.
func (b *Broker) inMemory(ref string) *Ticket {
	if i := slices.IndexFunc(b.finished, func(t *Ticket) bool { return t.row.Ref == ref }); i >= 0 {
		return b.finished[i]
	}
	return b.tickets[ref]
}

// ticketRow returns the row of a ticket as it is now, or nil. Locked.
func (b *Broker) ticketRow(ref string) (*store.Ticket, error) {
	if t := b.inMemory(ref); t != nil {
		return &t.row, nil
	}
	return b.store.Ticket(ref)
}

// ticketOf returns the ticket of a stored row: itself while we have it, else what the row remembers. Locked.
func (b *Broker) ticketOf(s *session, row store.Ticket) *Ticket {
	if t := b.inMemory(row.Ref); t != nil {
		return t
	}
	t := b.newTicket(s, job{tool: row.Tool}, row)
	t.cancel(nil)
	close(t.done)
	if t.durable() {
		return t
	}
	t.reply = recollect(row)
	if tb := b.tabs[row.Tab]; tb != nil && s.owns(tb.workspace) && b.hold(s, tb.profile, tb.workspace) == nil {
		t.reply.Header = b.header(s, tb)
	}
	return t
}

// recollect tells how a page tool's call ended from its row, which holds nothing of the page.
func recollect(row store.Ticket) Reply {
	if row.State == model.TicketSucceeded {
		return Reply{Body: fmt.Sprintf("%s finished earlier and was not run again. Its reply is not kept; read the page for the result.", row.Ref)}
	}
	code := model.Code(row.Outcome)
	if row.FinishedAt == 0 {
		code = interruptedCode(row)
	}
	if row.Begun == 0 {
		return Reply{Problem: model.Fail(code, "%s ended before it did anything. Call again, with a new idempotency key if it had one.", row.Ref)}
	}
	account := "it may have had its effect"
	if row.Steps > 0 {
		account = fmt.Sprintf("step %d may have had its effect", row.Begun)
		if row.Begun > 1 {
			account = stepRange(1, row.Begun-1) + " ran, " + account
		}
		if row.Begun < row.Steps {
			account += ", " + stepRange(row.Begun+1, row.Steps) + " did not run"
		}
	}
	return Reply{Problem: model.Fail(code, "%s was cut short: %s. Read the page before repeating anything.", row.Ref, account)}
}

func interruptedCode(row store.Ticket) model.Code {
	if row.Begun == 0 {
		return model.Interrupted
	}
	return model.OutcomeUnknown
}

func stepRange(first, last int) string {
	if first == last {
		return fmt.Sprintf("step %d", first)
	}
	return fmt.Sprintf("steps %d-%d", first, last)
}
