package broker

import (
	"context"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// ListProfiles is list_browser_profiles. Personal browsers are endpoints only, since we cannot start them.
func (b *Broker) ListProfiles(_ context.Context, caller model.Caller, args contract.ListProfilesArgs) contract.Envelope {
	return b.answer(caller, args, func(s *session) (contract.Envelope, error) {
		facts := contract.Facts{}
		err := pageOf(facts, "profiles", b.profilesWhere(func(p *profile) bool { return p.Kind != model.Personal }),
			func(p *profile) string { return p.Ref }, func(p *profile) contract.Profile { return b.profileObject(s, p) },
			b.listing(s, contract.View{Kind: "profiles", PageSize: args.Limit, Cursor: args.Cursor}, nil))
		page := facts["page"].(contract.Page)
		delete(facts, "page")
		facts["next_cursor"], facts["returned_count"] = page.NextCursor, page.ReturnedCount
		return contract.Envelope{Facts: facts}, err
	})
}

func (t *Ticket) admitCreateProfile(args contract.CreateProfileArgs) error {
	if err := checkName("profile", args.DisplayName); err != nil {
		return err
	}
	if err := t.b.roomToLaunch(); err != nil {
		return err
	}
	return t.b.mayCreate(t.session)
}

func (t *Ticket) createProfile(args contract.CreateProfileArgs) (contract.Facts, error) {
	err := t.b.locked(func() error {
		if t.profile != nil {
			return nil
		}
		p, err := t.b.createFor(t.session, args.DisplayName)
		if err != nil {
			return err
		}
		t.bindProfile(p)
		return t.record()
	})
	if err != nil {
		return nil, err
	}
	return t.openProfile(contract.ProfileArgs{})
}

// repeatedCreation answers a key whose ticket has finished. Locked.
func (b *Broker) repeatedCreation(s *session, row store.Ticket) (contract.Envelope, error) {
	p := b.profiles[row.Profile]
	if p == nil {
		return contract.Envelope{}, model.Fail(model.ProfileNotFound, "That key's profile was removed, or never made. Use a new key.")
	}
	facts := contract.Facts{"profile": b.profileObject(s, p), "request_ref": row.Ref}
	if row.Closed {
		facts["request_ref"] = nil
	}
	return contract.Envelope{Facts: facts}, nil
}

func (t *Ticket) admitProfile(args contract.ProfileArgs) error {
	p := t.b.profiles[args.ProfileRef]
	if p == nil {
		return model.Fail(model.ProfileNotFound, "There is no profile %.40q. Take a profile_ref from list_browser_profiles.", args.ProfileRef)
	}
	t.bindProfile(p)
	if err := t.b.roomToLaunch(); err != nil {
		return err
	}
	return t.b.personHold(t.session, p, nil)
}

func (t *Ticket) openProfile(contract.ProfileArgs) (contract.Facts, error) {
	err := t.authorize()
	if err == nil {
		_, err = t.b.start(t.ctx, t.profile)
	}
	if err == nil {
		err = t.b.awaitWindow(t.ctx, t.profile)
	}
	return t.profileFacts(), err
}

func (t *Ticket) stopProfile(contract.ProfileArgs) (contract.Facts, error) {
	err := t.authorize()
	if err == nil {
		err = t.b.stop(t.ctx, t.profile, func() error {
			for _, w := range t.b.workspacesIn(t.profile) {
				if w.owner.live() {
					return model.Fail(model.ProfileActiveWork, "Workspace %s is still active in %s. Terminate it first.", w.Ref, t.profile.Name)
				}
			}
			return t.mayStopProfile()
		})
	}
	return t.profileFacts(), err
}

func (t *Ticket) profileFacts() contract.Facts {
	return get(t.b, func() contract.Facts { return contract.Facts{"profile": t.b.profileObject(t.session, t.profile)} })
}
