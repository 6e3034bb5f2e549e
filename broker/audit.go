package broker

import (
	"net/url"
	"strings"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// The kinds of audit event.
const (
	eventOpen     = "open"
	eventRead     = "read"
	eventAct      = "act"
	eventScript   = "script"
	eventData     = "data"
	eventFile     = "file"
	eventApproval = "approval"
	eventControl  = "control"
	outcomeOK     = "ok"
)

// audit appends to the trail. Locked.
func (b *Broker) audit(event store.Event) {
	b.lastEvent++
	event.ID, event.At = b.lastEvent, now()
	b.note(event)
}

// auditPerson records something that the person did. Locked.
func (b *Broker) auditPerson(profile, detail string) {
	b.audit(store.Event{Kind: eventControl, Profile: profile, Detail: detail, Outcome: outcomeOK})
}

// auditTab records something that happened in a tab. Locked.
func (b *Broker) auditTab(t *tab, kind, detail string) {
	b.audit(store.Event{Kind: kind, Client: t.holder(), Profile: t.profile.Name, Site: origin(t.url), Detail: detail, Outcome: outcomeOK})
}

// auditAnswer records how a question ended. Details that come from a page are left out. Locked.
func (b *Broker) auditAnswer(c *confirmation, outcome string) {
	b.audit(store.Event{Kind: eventApproval, Client: c.Client, Profile: c.Profile, Site: c.Site, Detail: c.why, Outcome: outcome})
}

// auditEnd records how a call ended. Locked.
func (t *Ticket) auditEnd(problem *model.Problem) {
	if t.job.event == "" {
		return
	}
	event := store.Event{Kind: t.job.event, Client: t.session.Client, Detail: t.job.detail, Outcome: outcomeOK}
	if problem != nil {
		event.Outcome = string(problem.Code)
	}
	if t.profile != nil {
		event.Profile = t.profile.Name
	}
	if event.Site = origin(t.job.url); event.Site == "" && t.tab != nil {
		event.Site = origin(t.tab.url)
	}
	t.b.audit(event)
	t.session.client.chat.step(strings.TrimSpace(event.Detail + " " + event.Site))
}

// origin drops the path and query of a URL, which may hold what was typed.
func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// Audit returns part of the audit trail, newest first.
func (b *Broker) Audit(filter control.Filter) ([]control.Event, error) {
	rows, err := b.store.Events(filter)
	events := make([]control.Event, len(rows))
	for i, row := range rows {
		events[i] = control.Event{
			ID: row.ID, At: time.UnixMilli(row.At), Kind: row.Kind, Client: row.Client,
			Profile: row.Profile, Site: row.Site, Detail: row.Detail, Outcome: row.Outcome,
		}
	}
	return events, err
}
