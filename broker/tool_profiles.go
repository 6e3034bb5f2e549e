package broker

import (
	"cmp"
	"fmt"
	"strings"

	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

// maxListChars keeps a list within a reply's default budget.
const maxListChars = 19_000

// Profiles is browser_profiles.
func (b *Broker) Profiles(caller model.Caller, args model.ProfilesArgs) (*Ticket, error) {
	j := job{tool: "browser_profiles"}
	if args.Action == "list" {
		j.run = func(t *Ticket) (Reply, error) {
			return Reply{Body: get(b, func() string { return b.listProfiles(t.session, args.Name) })}, nil
		}
		return b.submit(caller, j)
	}
	if strings.TrimSpace(args.Name) == "" {
		return nil, model.Fail(model.InvalidArgument, "%s needs a name. Pass the profile's name.", args.Action)
	}
	j.event, j.detail, j.mutates = eventAct, args.Action+" the profile", true
	j.admit = func(t *Ticket) error {
		p, err := b.profileToActOn(t.session, args)
		if err != nil {
			return err
		}
		t.bindProfile(p)
		return b.hold(t.session, p, nil)
	}
	j.run = func(t *Ticket) (reply Reply, err error) {
		if args.Action == "stop" {
			if err = t.authorize(); err == nil {
				err = b.stop(t.ctx, t.profile, t.mayStopProfile)
			}
		}
		return Reply{Body: get(b, func() string { return b.profileLine(t.session, t.profile) })}, err
	}
	return b.submit(caller, j)
}

// profileToActOn finds the profile to stop, or makes the one to create. Locked.
func (b *Broker) profileToActOn(s *session, args model.ProfilesArgs) (*profile, error) {
	if args.Action == "stop" {
		return b.profileNamed(args.Name)
	}
	if err := b.refuseTaken(args.Name, nil); err != nil {
		return nil, err
	}
	return b.createFor(s, args.Name)
}

// mayStopProfile refuses to close a browser in which anyone else works. Locked.
func (t *Ticket) mayStopProfile() error {
	if err := t.obstacle(); err != nil {
		return err
	}
	for _, tb := range t.profile.tabs {
		if err := t.b.personHold(t.session, t.profile, tb.workspace); err != nil {
			return err
		}
		rivals := tb.holder() != "" && !t.session.owns(tb.workspace)
		if rivals || tb.HandedOver || tb.SharedSite != "" {
			return model.Fail(model.ProfileActiveWork, "%s is working in %s. Close your own tabs with browser_tabs instead.", cmp.Or(tb.holder(), "The person"), t.profile.Name)
		}
	}
	return nil
}

// listProfiles has a line for each profile whose name or group contains filter. Locked.
func (b *Broker) listProfiles(s *session, filter string) string {
	filter = strings.ToLower(filter)
	matches := b.profilesWhere(func(p *profile) bool {
		return strings.Contains(strings.ToLower(p.Name+"\n"+p.DisplayName+"\n"+p.Group), filter)
	})
	var lines []string
	size := 0
	for i, p := range matches {
		line := b.profileLine(s, p)
		if size += len(line) + 1; size > maxListChars {
			lines = append(lines, fmt.Sprintf("%d more. Pass name to list only those whose name or group contains it.", len(matches)-i))
			break
		}
		lines = append(lines, line)
	}
	return cmp.Or(strings.Join(lines, "\n"), "No profiles. Create one, or just call browser_open.")
}

// profileLine says what a profile is and whether the session may use it. Locked.
func (b *Broker) profileLine(s *session, p *profile) string {
	facts := []string{string(p.Kind)}
	if p.Group != "" {
		facts = append(facts, "group "+page.Quote(p.Group))
	}
	facts = append(facts, string(p.state()))
	switch {
	case b.hold(s, p, nil) != nil:
		facts = append(facts, "paused")
	case b.granted(s, p, model.MayUse):
		facts = append(facts, "allowed")
	default:
		facts = append(facts, "needs a grant")
	}
	return p.Name + ": " + strings.Join(facts, ", ")
}
