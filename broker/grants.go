package broker

import (
	"errors"
	"fmt"
	"maps"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/policy"
	"tabwarden/broker/store"
)

type grantKey struct{ client, profile, group string }

func keyOfGrant(g store.Grant) grantKey { return grantKey{g.Client, g.Profile, g.Group} }

// granted reports whether a session has a permission in a profile. Locked.
func (b *Broker) granted(s *session, p *profile, needs model.Permission) bool {
	switch {
	case s.Client == model.ShellClient && b.shellIsPerson():
		return true
	case p.Creator == s.Client && needs != model.MayReadData:
		return true
	}
	keys := []grantKey{{client: s.Client, profile: p.Ref}}
	if p.Group != "" {
		keys = append(keys, grantKey{client: s.Client, group: p.Group})
	}
	for _, key := range keys {
		for _, grants := range []map[grantKey]store.Grant{b.grants, s.grants} {
			if g, ok := grants[key]; ok && includes(g, needs) {
				return true
			}
		}
	}
	return false
}

func includes(g store.Grant, needs model.Permission) bool {
	switch needs {
	case model.MayScript:
		return g.Scripts
	case model.MayReadData:
		return g.Data
	}
	return true
}

// mayUseAnyProfile reports whether a session is more than a stranger here. Locked.
func (b *Broker) mayUseAnyProfile(s *session) bool {
	return len(b.profilesWhere(func(p *profile) bool { return b.granted(s, p, model.MayUse) })) > 0
}

// permitted reports whether the ticket has what it needs. Locked.
func (t *Ticket) permitted() bool {
	return t.profile == nil || t.coveredBySharing() || t.b.granted(t.session, t.profile, t.job.needs)
}

// coveredBySharing reports whether the person's sharing of the ticket's tab is grant enough. Locked.
func (t *Ticket) coveredBySharing() bool {
	if t.tab == nil || t.tab.SharedSite == "" || t.beyondTab || t.job.needs != model.MayUse {
		return false
	}
	// A shared tab is open to local agents only, but a read-only one was shown to this very client.
	return t.tab.ReadOnly || !t.session.client.Remote
}

// authorize asks the person for the grant that the ticket lacks, if it lacks one.
func (t *Ticket) authorize() error {
	if get(t.b, t.permitted) {
		return nil
	}
	return t.authorizeIn(t.profile)
}

// authorizeIn is authorize for one of several profiles that a ticket works in.
func (t *Ticket) authorizeIn(p *profile) error {
	q := get(t.b, func() *question {
		if t.b.granted(t.session, p, t.job.needs) {
			return nil
		}
		return t.b.grantQuestion(t.session, p, t.job.needs)
	})
	if q == nil {
		return nil
	}
	q.Site = policy.Host(t.job.url)
	_, err := t.b.ask(t.ctx, t, *q)
	return err
}

// grantQuestion asks for a permission in a profile. Locked.
func (b *Broker) grantQuestion(s *session, p *profile, needs model.Permission) *question {
	what := map[model.Permission]string{
		model.MayUse: "using ", model.MayScript: "running scripts in ", model.MayReadData: "cookies, storage, history and bookmarks of ",
	}[needs]
	return &question{
		Kind: control.AskGrant, Client: s.Client, Profile: p.Name, Group: p.Group,
		Scripts: needs == model.MayScript, Data: needs == model.MayReadData,
		why:   what + p.Name,
		topic: fmt.Sprintln("grant", s.Ref, p.Ref, needs),
		moot:  func() bool { return b.granted(s, p, needs) },
		apply: func(answer control.Answer) error {
			g := store.Grant{Client: s.Client, Profile: p.Ref}
			if answer.WholeGroup && p.Group != "" {
				g.Profile, g.Group = "", p.Group
			}
			grants := s.grants
			if answer.Choice == control.Always {
				grants = b.grants
			}
			before := grants[keyOfGrant(g)]
			g.Scripts = before.Scripts || answer.Scripts || needs == model.MayScript
			g.Data = before.Data || answer.Data || needs == model.MayReadData
			if answer.Choice == control.Always {
				return b.storeGrant(g)
			}
			grants[keyOfGrant(g)] = g
			return nil
		},
	}
}

func (b *Broker) storeGrant(g store.Grant) error {
	err := b.save(g)
	if err == nil {
		b.grants[keyOfGrant(g)] = g
	}
	return err
}

// grantRow checks a grant as the person gives it. Locked.
func (b *Broker) grantRow(g control.Grant) (store.Grant, error) {
	if (g.Profile == "") == (g.Group == "") {
		return store.Grant{}, model.Fail(model.InvalidArgument, "A grant is for one profile or one group. Name exactly one of them.")
	}
	ref, err := b.refOf(g.Profile)
	return store.Grant{Client: g.Client, Profile: ref, Group: g.Group, Scripts: g.Scripts, Data: g.Data}, err
}

// SetGrant gives a grant, in place of any for the same client and profile or group.
func (b *Broker) SetGrant(g control.Grant) error {
	return b.locked(func() error {
		row, err := b.grantRow(g)
		if err == nil {
			_, err = b.clientNamed(g.Client, false)
		}
		if err != nil {
			return err
		}
		for _, s := range b.sessions {
			delete(s.grants, keyOfGrant(row))
		}
		b.auditPerson(g.Profile, describeGrant(g))
		return b.storeGrant(row)
	})
}

// RemoveGrant takes a grant back, and what was allowed once with it. Running calls stop at their next step.
func (b *Broker) RemoveGrant(g control.Grant) error {
	return b.locked(func() error {
		row, err := b.grantRow(g)
		if err != nil {
			return err
		}
		if _, err := b.knownClient(g.Client); err != nil {
			return err
		}
		if !b.hasGrant(keyOfGrant(row)) {
			return model.Fail(model.NotFound, "%s has no grant for just that, so nothing changed. "+
				"It may have one for a group, or have created the profile; see tabwarden clients.", g.Client)
		}
		b.auditPerson(g.Profile, "took back a grant of "+g.Client)
		return b.dropGrants(func(other store.Grant) bool { return keyOfGrant(other) == keyOfGrant(row) })
	})
}

// hasGrant reports whether there is such a grant, stored or not. Locked.
func (b *Broker) hasGrant(key grantKey) bool {
	for _, s := range b.sessions {
		if _, once := s.grants[key]; once {
			return true
		}
	}
	_, stored := b.grants[key]
	return stored
}

// dropGrants deletes the matching grants, stored or not. Locked.
func (b *Broker) dropGrants(matches func(store.Grant) bool) (err error) {
	for key, g := range b.grants {
		if matches(g) {
			delete(b.grants, key)
			err = errors.Join(err, b.erase(g))
		}
	}
	for _, s := range b.sessions {
		maps.DeleteFunc(s.grants, func(_ grantKey, g store.Grant) bool { return matches(g) })
	}
	return err
}

func describeGrant(g control.Grant) string {
	text := "let " + g.Client + " use " + g.Profile
	if g.Group != "" {
		text = "let " + g.Client + " use every profile in the group " + g.Group
	}
	if g.Scripts {
		text += ", run scripts"
	}
	if g.Data {
		text += ", read cookies and history"
	}
	return text
}
