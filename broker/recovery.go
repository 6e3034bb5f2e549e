package broker

import (
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// recoverTickets ends the page tools' calls that the last run left, since an act is never resumed,
// and sets the broker tools' tickets going again in their order. Locked.
func (b *Broker) recoverTickets() error {
	rows, err := b.store.UnfinishedTickets()
	if err != nil {
		return err
	}
	for _, row := range rows {
		if row.Arguments != "" {
			b.resumeTicket(row)
			continue
		}
		code := interruptedCode(row)
		row.State, row.Outcome, row.FinishedAt = model.TicketFailed, string(code), now()
		if code == model.OutcomeUnknown {
			row.State = model.TicketUncertain
		}
		b.audit(store.Event{Kind: eventAct, Client: row.Client, Profile: b.nameOf(row.Profile), Detail: row.Tool, Outcome: row.Outcome})
		if err := b.save(row); err != nil {
			return err
		}
	}
	return nil
}
