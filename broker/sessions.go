package broker

import (
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

const maxSessionName = 200

// session is one conversation of a client.
type session struct {
	store.Session
	client      *client
	connections int
	// lastCall is on the broker's awake clock.
	lastCall time.Duration
	// grants and allowances are what the person allowed "once": they end with the session.
	grants     map[grantKey]store.Grant
	allowances map[store.Allowance]bool
	// briefed holds the sites whose notes it has been offered.
	briefed map[string]bool
}

func (s *session) live() bool { return s.LapsedAt == 0 }

// longLapsed reports whether the time for which a lapsed session's things are kept is over.
func (s *session) longLapsed() bool { return !s.live() && now()-s.LapsedAt > lapsedLife.Milliseconds() }

// owns reports whether the session may act as a workspace's owner.
func (s *session) owns(w *workspace) bool { return w != nil && w.owner.Lineage == s.Lineage }

func (b *Broker) holdSession(c *client, row store.Session) *session {
	s := &session{
		Session: row, client: c, lastCall: b.awake,
		grants: map[grantKey]store.Grant{}, allowances: map[store.Allowance]bool{}, briefed: map[string]bool{},
	}
	b.sessions[row.Ref], c.sessions[row.Name] = s, s
	return s
}

// enter returns the caller's session, beginning or reviving it. Locked.
func (b *Broker) enter(caller model.Caller) (*session, error) {
	c, err := b.clientNamed(caller.Client, caller.Remote)
	switch {
	case err != nil:
		return nil, err
	case c.Revoked:
		return nil, errRevoked(c)
	case c.Remote != caller.Remote:
		return nil, model.Fail(model.Unauthorized, "Another agent is called %s already. Connect under a different name.", c.Name)
	case len(caller.Session) > maxSessionName:
		return nil, model.Fail(model.InvalidArgument, "A session's name is at most %d bytes. Use a shorter one.", maxSessionName)
	}
	if now()-c.LastSeen > time.Minute.Milliseconds() {
		c.LastSeen = now()
		b.note(c.Client)
	}
	s := c.sessions[caller.Session]
	if s == nil {
		if s, err = b.beginSession(c, caller); err != nil {
			return nil, err
		}
	}
	// A sub-agent's call keeps its ancestors' leases alive too.
	for member := s; member != nil; member = b.sessions[member.Parent] {
		member.lastCall = b.awake
		if !member.live() {
			member.LapsedAt = 0
			b.note(member.Session)
		}
	}
	return s, nil
}

// beginSession makes a session, in its parent's lineage if it has one. Locked.
func (b *Broker) beginSession(c *client, caller model.Caller) (*session, error) {
	if len(c.sessions) >= maxSessionsByClient {
		return nil, model.Fail(model.BrokerBusy, "%s has %d sessions already. Use one of their names again.", c.Name, len(c.sessions))
	}
	ref := b.newRef(sessionRef)
	row := store.Session{Ref: ref, Client: c.Name, Name: caller.Session, Lineage: "l" + ref[len(sessionRef):]}
	if parent := c.sessions[caller.Parent]; parent != nil && caller.Parent != "" {
		row.Parent, row.Lineage = parent.Ref, parent.Lineage
	}
	b.note(row)
	return b.holdSession(c, row), nil
}

// Connect keeps the caller's session alive until disconnect is called. That is nil for a caller that
// is refused, each of whose calls then fails with the reason.
func (b *Broker) Connect(caller model.Caller) (disconnect func()) {
	s, err := try(b, func() (*session, error) { return b.enter(caller) })
	if err != nil {
		return nil
	}
	b.update(func() { s.connections++ })
	return func() { b.update(func() { s.connections-- }) }
}

// Introduce registers a client and the tool sets that it uses.
func (b *Broker) Introduce(caller model.Caller, toolSets string) {
	b.quietly(func() {
		c, err := b.clientNamed(caller.Client, caller.Remote)
		if err == nil && c.ToolSets != toolSets {
			c.ToolSets, c.LastSeen = toolSets, now()
			b.note(c.Client)
		}
	})
}

// lapse ends a session's leases. Its own tabs stay for its client to reclaim. Locked.
func (b *Broker) lapse(s *session) {
	if !s.live() {
		return
	}
	s.LapsedAt = now()
	clear(s.grants)
	clear(s.allowances)
	b.note(s.Session)
	for _, t := range b.tabs {
		if t.workspace != nil && t.workspace.owner == s && t.SharedSite != "" && !t.workspace.Paused {
			b.release(t)
		}
	}
}
