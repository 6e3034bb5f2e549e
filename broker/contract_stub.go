package broker

import "tabwarden/broker/store"

type facts = map[string]any

func (t *Ticket) storeOutcome(Reply, error) {}
func (b *Broker) resumeTicket(store.Ticket) {}
