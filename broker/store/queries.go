package store

import (
	"cmp"

	"tabwarden/broker/control"
)

// Ticket returns the ticket with this ref, or nil.
func (s *Store) Ticket(ref string) (*Ticket, error) {
	return first(query[Ticket](s, s.writer, "WHERE ref = ?", ref))
}

// TicketByKey returns the client's ticket with this idempotency key, or nil.
func (s *Store) TicketByKey(client, key string) (*Ticket, error) {
	return first(query[Ticket](s, s.writer, "WHERE client = ? AND key = ? AND key != ''", client, key))
}

func first(tickets []Ticket, err error) (*Ticket, error) {
	if len(tickets) == 0 {
		return nil, err
	}
	return &tickets[0], err
}

// UnfinishedTickets returns what a stopped broker left open, in the order of arrival.
func (s *Store) UnfinishedTickets() ([]Ticket, error) {
	return query[Ticket](s, s.writer, "WHERE finished_at = 0 ORDER BY rowid")
}

// WorkspaceTickets returns a workspace's unclosed broker-tool tickets in the order of arrival,
// without their arguments and outcomes.
func (s *Store) WorkspaceTickets(workspace string) ([]Ticket, error) {
	rows, err := s.writer.Query(`SELECT ref, tool, state, submitted_at, started_at, finished_at FROM tickets
		WHERE workspace = ? AND arguments != '' ORDER BY rowid`, workspace)
	if err != nil {
		return nil, s.problem(err)
	}
	defer rows.Close()
	var tickets []Ticket
	for rows.Next() {
		t := Ticket{Workspace: workspace}
		if err := rows.Scan(&t.Ref, &t.Tool, &t.State, &t.SubmittedAt, &t.StartedAt, &t.FinishedAt); err != nil {
			return nil, s.problem(err)
		}
		tickets = append(tickets, t)
	}
	return tickets, s.problem(rows.Err())
}

// Events returns part of the audit trail, newest first.
func (s *Store) Events(filter control.Filter) ([]Event, error) {
	clause, args := "WHERE 1", []any{}
	and := func(wanted bool, condition string, value any) {
		if wanted {
			clause += " AND " + condition
			args = append(args, value)
		}
	}
	and(filter.Client != "", "client = ?", filter.Client)
	and(filter.Profile != "", "profile = ?", filter.Profile)
	and(!filter.Since.IsZero(), "at >= ?", filter.Since.UnixMilli())
	and(!filter.Until.IsZero(), "at < ?", filter.Until.UnixMilli())
	and(filter.Before > 0, "id < ?", filter.Before)
	limit := min(cmp.Or(max(filter.Limit, 0), 200), 10_000)
	return query[Event](s, s.reader, clause+" ORDER BY id DESC LIMIT ?", append(args, limit)...)
}
