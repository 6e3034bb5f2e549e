package store

import "time"

// How much history is kept. Whichever bound is reached first applies.
const (
	keepFor         = 30 * 24 * time.Hour
	maxTickets      = 100_000
	maxTicketBytes  = 256 << 20
	maxPageEvents   = 100_000
	maxPersonEvents = 20_000
)

// Prune deletes the finished tickets and the events that are past their bounds.
func (s *Store) Prune(now time.Time) error {
	oldest := now.Add(-keepFor).UnixMilli()
	// Each kind of row has its own bound, so that a busy agent cannot push out the person's approvals,
	// nor large results the idempotency keys.
	for _, bound := range []struct {
		table, rows, time, weight string
		limit                     int
	}{
		{"tickets", "finished_at > 0 AND key != ''", "finished_at", "1", maxTickets},
		{"tickets", "finished_at > 0 AND key = ''", "finished_at", "2500 + octet_length(arguments) + octet_length(outcome)", maxTicketBytes},
		{"events", "kind NOT IN ('approval', 'control')", "at", "1", maxPageEvents},
		{"events", "kind IN ('approval', 'control')", "at", "1", maxPersonEvents},
	} {
		// The scan is the slow part, so it runs on the reader and holds up no call.
		var last int64
		err := s.reader.QueryRow(`SELECT coalesce(max(id), 0) FROM (
			SELECT rowid AS id, `+bound.time+` AS time, sum(`+bound.weight+`) OVER (ORDER BY rowid DESC) AS total
			FROM `+bound.table+` WHERE `+bound.rows+`) WHERE total > ? OR time < ?`, bound.limit, oldest).Scan(&last)
		if err == nil && last > 0 {
			_, err = s.writer.Exec("DELETE FROM "+bound.table+" WHERE rowid <= ? AND "+bound.rows, last)
		}
		if err != nil {
			return s.problem(err)
		}
	}
	return nil
}
