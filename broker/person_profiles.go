package broker

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// onProfile does the person's work on a named profile, and returns the profile as it then is.
func (b *Broker) onProfile(name string, work func(*profile) error) (control.Profile, error) {
	p, err := try(b, func() (*profile, error) { return b.profileNamed(name) })
	if err != nil {
		return control.Profile{}, err
	}
	err = work(p)
	return b.stateOf(p), err
}

func (b *Broker) stateOf(p *profile) control.Profile {
	return get(b, func() control.Profile { return profileState(p) })
}

// CreateProfile makes a profile for the person. A creator, if given, needs no grant for it.
func (b *Broker) CreateProfile(ctx context.Context, request control.NewProfile, creator string) (control.Profile, error) {
	p, err := try(b, func() (*profile, error) {
		err := cmp.Or(checkName("profile", request.Name), checkGroup(request.Group), b.refuseTaken(request.Name, nil))
		if err != nil || request.AdsPower {
			return nil, err
		}
		return b.addManaged(request.Name, request.Group, creator)
	})
	if err == nil && request.AdsPower {
		p, err = b.createInAdsPower(ctx, request.Name, request.Group)
	}
	if err != nil {
		return control.Profile{}, err
	}
	b.update(func() { b.auditPerson(p.Name, "created the profile") })
	return b.stateOf(p), nil
}

func checkGroup(group string) error {
	if group == "" {
		return nil
	}
	return checkName("group", group)
}

// AttachProfile adds a browser with a debugging endpoint, if it can be reached.
func (b *Broker) AttachProfile(ctx context.Context, request control.Attachment) (control.Profile, error) {
	p, err := try(b, func() (*profile, error) {
		if err := cmp.Or(checkName("profile", request.Name), b.refuseTaken(request.Name, nil)); err != nil {
			return nil, err
		}
		return b.addProfile(store.Profile{Kind: model.Attached, DisplayName: strings.TrimSpace(request.Name), Locator: request.URL})
	})
	if err != nil {
		return control.Profile{}, err
	}
	if _, err := b.start(ctx, p); err != nil {
		logged(b.locked(func() error { return b.forgetProfile(p) }))
		return control.Profile{}, err
	}
	b.update(func() { b.auditPerson(p.Name, "attached the browser") })
	return b.stateOf(p), nil
}

// LabelProfile renames a profile or moves it to a group. Its grants and rules go with it.
func (b *Broker) LabelProfile(label control.Label) (control.Profile, error) {
	return b.onProfile(label.Profile, func(p *profile) error {
		return b.locked(func() (err error) {
			if p.Kind == model.AdsPower {
				return model.Fail(model.InvalidArgument, "AdsPower names and groups its own profiles. Change %s there.", p.DisplayName)
			}
			if label.Name != nil {
				err = cmp.Or(checkName("profile", *label.Name), b.refuseTaken(*label.Name, p))
			}
			if err == nil && label.Group != nil {
				err = checkGroup(*label.Group)
			}
			if err != nil {
				return err
			}
			before := p.Name
			if label.Name != nil {
				b.rename(p, strings.TrimSpace(*label.Name))
			}
			if label.Group != nil {
				p.Group = strings.TrimSpace(*label.Group)
			}
			b.auditPerson(p.Name, "labelled "+before)
			return b.save(p.Profile)
		})
	})
}

// OpenProfile starts a profile's browser.
func (b *Broker) OpenProfile(ctx context.Context, name string) (control.Profile, error) {
	return b.onProfile(name, func(p *profile) error {
		_, err := b.start(ctx, p)
		return err
	})
}

// ShowProfile brings a profile's browser to the front, starting it if need be.
func (b *Broker) ShowProfile(ctx context.Context, name string) error {
	_, err := b.onProfile(name, func(p *profile) error {
		if _, err := b.start(ctx, p); err != nil {
			return err
		}
		conn, err := b.reach(ctx, p)
		if err != nil {
			return err
		}
		inventory, err := b.refresh(ctx, conn, p)
		front, ok := frontTab(inventory)
		if err == nil && !ok {
			front, err = conn.OpenTab(ctx, "")
		}
		if err == nil {
			err = conn.ShowTab(ctx, front.ID)
		}
		return browserProblem(err)
	})
	return err
}

// StopProfile closes a profile's browser, whoever works in it.
func (b *Broker) StopProfile(ctx context.Context, name string) (control.Profile, error) {
	return b.onProfile(name, func(p *profile) error {
		return b.stop(ctx, p, func() error {
			b.auditPerson(p.Name, "stopped the browser")
			return nil
		})
	})
}

// StopManaged closes every managed browser.
func (b *Broker) StopManaged(ctx context.Context) (err error) {
	for _, p := range get(b, b.allProfiles) {
		if row := b.rowOf(p); row.Kind == model.Managed && b.launcher.Running(row.Locator) {
			err = errors.Join(err, b.stop(ctx, p, func() error { return nil }))
		}
	}
	return err
}

// RemoveProfile forgets a profile. A managed one is stopped and its folder, logins and all, is deleted.
func (b *Broker) RemoveProfile(ctx context.Context, name string) error {
	_, err := b.onProfile(name, func(p *profile) error {
		return b.transit(ctx, p, model.Stopping, func(ctx context.Context, row store.Profile) (err error) {
			switch {
			case row.Kind == model.AdsPower:
				err = model.Fail(model.InvalidArgument, "%s belongs to AdsPower. Delete it there, or disconnect AdsPower in Settings.", row.Name)
			case row.Kind == model.Personal && b.connOf(p) != nil:
				err = model.Fail(model.InvalidArgument, "%s is connected and would come straight back. Remove the extension from that browser first.", row.Name)
			case row.Kind == model.Managed:
				if err = b.launcher.Stop(ctx, row.Locator); err == nil {
					err = b.launcher.Remove(row.Locator)
				}
			}
			if err != nil {
				return err
			}
			return b.locked(func() error {
				b.auditPerson(p.Name, "removed the profile")
				return b.forgetProfile(p)
			})
		})
	})
	return err
}
