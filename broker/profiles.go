package broker

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// profile is a browser profile and, while it runs, our connection to it.
type profile struct {
	store.Profile
	conn browser.Browser
	// lostAt is when the last connection ended, and activatedAt when the person last chose a tab.
	lostAt, activatedAt time.Time
	// transition is Starting or Stopping while that lasts. busy is held for as long.
	transition model.ProfileState
	busy       chan struct{}
	// openElsewhere is set for an AdsPower profile that runs but that we have not dialled.
	openElsewhere bool
	problem       *model.Problem
	tabs          map[browser.TabID]*tab
	windows       map[browser.WindowID]*window
	// queued counts its unfinished tickets, and frozen those among them that kill or resume it.
	queued, frozen int
}

func (p *profile) state() model.ProfileState {
	switch {
	case p.transition != "":
		return p.transition
	case p.conn != nil || p.openElsewhere:
		return model.Running
	}
	return model.Stopped
}

func (b *Broker) holdProfile(row store.Profile) *profile {
	p := &profile{
		Profile: row, busy: make(chan struct{}, 1),
		tabs: map[browser.TabID]*tab{}, windows: map[browser.WindowID]*window{},
	}
	b.profiles[row.Ref], b.profileNames[row.Name] = p, p
	return p
}

// addProfile stores a new profile under a free nickname made from its display name. Locked.
func (b *Broker) addProfile(row store.Profile) (*profile, error) {
	row.Ref, row.Name = b.newRef(profileRef), b.freeNickname(row.DisplayName)
	row.DisplayName = cmp.Or(row.DisplayName, row.Name)
	if err := b.save(row); err != nil {
		return nil, err
	}
	return b.holdProfile(row), nil
}

// addManaged stores a new managed profile. Locked.
func (b *Broker) addManaged(displayName, group, creator string) (*profile, error) {
	displayName = strings.TrimSpace(displayName)
	if err := checkName("profile", displayName); err != nil {
		return nil, err
	}
	// The folder's name is random so that a new database can never hand out an old folder's logins.
	folder := strings.ToLower(rand.Text()[:10])
	return b.addProfile(store.Profile{Kind: model.Managed, DisplayName: displayName, Group: group, Creator: creator, Locator: folder})
}

// createFor makes a managed profile for an agent. Locked.
func (b *Broker) createFor(s *session, displayName string) (*profile, error) {
	if err := b.mayCreate(s); err != nil {
		return nil, err
	}
	return b.addManaged(displayName, "", s.Client)
}

func (b *Broker) mayCreate(s *session) error {
	if s.client.Remote {
		return model.Fail(model.ProfileForbidden, "A remote agent cannot create profiles. Ask the person to make one in Tabwarden.")
	}
	if err := b.holdOnNewWork(s, nil); err != nil {
		return err
	}
	made := 0
	for _, p := range b.profiles {
		if p.Creator == s.Client {
			made++
		}
	}
	if made >= maxProfilesByClient {
		return model.Fail(model.ProfileForbidden, "This agent has made %d profiles already. Use one of them.", made)
	}
	return nil
}

// profileNamed finds a profile by its nickname, or else by its display name. It never guesses. Locked.
func (b *Broker) profileNamed(name string) (*profile, error) {
	name = strings.TrimSpace(name)
	if p := b.profileNames[strings.ToLower(name)]; p != nil {
		return p, nil
	}
	matches := b.profilesWhere(func(p *profile) bool { return strings.EqualFold(p.DisplayName, name) })
	switch len(matches) {
	case 0:
		return nil, model.Fail(model.ProfileNotFound, "No profile is called %.100q. The profiles are: %s.", name, nicknames(b.allProfiles()))
	case 1:
		return matches[0], nil
	}
	return nil, model.Fail(model.ProfileAmbiguous, "Several profiles are called %q. Name one of: %s.", name, nicknames(matches))
}

// refuseTaken fails if a new name would clash with that of a profile other than self. Locked.
func (b *Broker) refuseTaken(name string, self *profile) error {
	if p := b.profileNames[nickname(name)]; p != nil && p != self {
		return model.Fail(model.InvalidArgument, "There is a profile called %s already. Use it, or choose another name.", p.Name)
	}
	return nil
}

// rename gives a profile a display name and the nickname that goes with it. Locked.
func (b *Broker) rename(p *profile, displayName string) {
	delete(b.profileNames, p.Name)
	p.Name = b.freeNickname(displayName)
	p.DisplayName = cmp.Or(displayName, p.Name)
	b.profileNames[p.Name] = p
}

// forgetProfile deletes a profile's record and all that refers to it. Locked.
func (b *Broker) forgetProfile(p *profile) error {
	if err := b.erase(p.Profile); err != nil {
		return err
	}
	b.disconnect(p)
	b.dropTabs(p)
	for _, w := range b.workspacesIn(p) {
		w.Paused = false
		b.endIfEmpty(w)
	}
	delete(b.profiles, p.Ref)
	delete(b.profileNames, p.Name)
	logged(b.dropGrants(func(g store.Grant) bool { return g.Profile == p.Ref }))
	logged(b.dropAllowances(func(a store.Allowance) bool { return a.Profile == p.Ref }))
	for key := range b.rules {
		if key.profile == p.Ref {
			delete(b.rules, key)
			logged(b.erase(store.Rule{Site: key.site, Profile: key.profile}))
		}
	}
	return nil
}

// profilesWhere returns the matching profiles, oldest first. Locked.
func (b *Broker) profilesWhere(matches func(*profile) bool) []*profile {
	var found []*profile
	for _, p := range b.profiles {
		if matches(p) {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b *profile) int { return compareRefs(a.Ref, b.Ref) })
	return found
}

func (b *Broker) allProfiles() []*profile { return inRefOrder(b.profiles) }

// nameOf returns the nickname of the profile with this ref, or "". Locked.
func (b *Broker) nameOf(ref string) string {
	if p := b.profiles[ref]; p != nil {
		return p.Name
	}
	return ""
}

// refOf returns the ref of a named profile, or "" for no name. Locked.
func (b *Broker) refOf(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	p, err := b.profileNamed(name)
	if err != nil {
		return "", err
	}
	return p.Ref, nil
}
