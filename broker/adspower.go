package broker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles/adspower"
	"tabwarden/broker/store"
)

const (
	adsPowerSecret  = "adspower"
	adsPowerRefresh = time.Minute
	// usualAdsPower, in place of an address, follows the port that AdsPower has chosen.
	usualAdsPower = "auto"
)

var errNotOpen = errors.New("the profile is not open in AdsPower")

// adsPowerLink is our side of the AdsPower app. api is nil while it is not in use.
type adsPowerLink struct {
	api    *adspower.Client
	status control.AdsPower
}

// followAdsPower keeps our list of AdsPower's profiles fresh.
func (b *Broker) followAdsPower() {
	for {
		if b.Config().AdsPowerURL != "" {
			_ = b.syncAdsPower(b.ctx)
		}
		select {
		case <-time.After(adsPowerRefresh):
		case <-b.ctx.Done():
			return
		}
	}
}

func (b *Broker) adsPowerAPI() (*adspower.Client, error) {
	if api := get(b, func() *adspower.Client { return b.adsPower.api }); api != nil {
		return api, nil
	}
	url := b.Config().AdsPowerURL
	if url == "" {
		return nil, model.Fail(model.EndpointUnavailable, "AdsPower is not connected. The person can connect it in Tabwarden's Settings.")
	}
	key, err := b.home.Secret(adsPowerSecret)
	if err != nil {
		return nil, err
	}
	return get(b, func() *adspower.Client {
		b.adsPower.api = cmp.Or(b.adsPower.api, adspower.New(strings.TrimPrefix(url, usualAdsPower), key))
		return b.adsPower.api
	}), nil
}

// SetAdsPower connects AdsPower once the address and key have been seen to work, or disconnects it.
func (b *Broker) SetAdsPower(ctx context.Context, login control.AdsPowerLogin) error {
	config := b.Config()
	config.AdsPowerURL = ""
	var api *adspower.Client
	var listed []adspower.Profile
	if !login.Off {
		config.AdsPowerURL = cmp.Or(login.URL, usualAdsPower)
		api = adspower.New(login.URL, login.Key)
		var err error
		if listed, err = api.List(ctx); err != nil {
			return err
		}
	}
	if err := b.home.SetSecret(adsPowerSecret, login.Key); err != nil {
		return err
	}
	if err := b.SetConfig(config); err != nil {
		return err
	}
	err := b.locked(func() error {
		b.adsPower = adsPowerLink{api, control.AdsPower{Connected: api != nil}}
		if login.Off {
			return b.mirrorAdsPower(nil, b.allProfiles())
		}
		return b.mirrorAdsPower(listed, b.forgettable(b.allProfiles()))
	})
	if err == nil {
		b.absorbIntoAdsPower(ctx)
	}
	return err
}

// syncAdsPower reads AdsPower's list and which of its profiles are open.
func (b *Broker) syncAdsPower(ctx context.Context) error {
	before := get(b, b.allProfiles)
	api, err := b.adsPowerAPI()
	var listed []adspower.Profile
	var open map[string]string
	if err == nil {
		listed, err = api.List(ctx)
	}
	if err == nil {
		open, err = api.Open(ctx)
	}
	return b.locked(func() error {
		if api != b.adsPower.api {
			return err
		}
		b.notify()
		if err != nil {
			b.adsPower.status = control.AdsPower{Problem: model.AsProblem(err).Message}
			return err
		}
		b.adsPower.status = control.AdsPower{Connected: true}
		err := b.mirrorAdsPower(listed, b.forgettable(before))
		for _, p := range b.profiles {
			p.openElsewhere = p.Kind == model.AdsPower && open[p.Locator] != ""
		}
		return err
	})
}

// forgettable leaves out the profiles that are at work, or that the person has held or set a rule
// for. A list can miss one for a while, as when another AdsPower account is signed in, and it would
// come back under its group's grant without them. Locked.
func (b *Broker) forgettable(profiles []*profile) []*profile {
	kept := map[string]bool{}
	for key := range b.rules {
		kept[key.profile] = true
	}
	for _, w := range b.workspaces {
		kept[w.Profile] = kept[w.Profile] || w.Ending == ""
	}
	return slices.DeleteFunc(profiles, func(p *profile) bool { return p.Paused || p.Killed || kept[p.Ref] })
}

// mirrorAdsPower makes our records match AdsPower's list. Only those that we had before the list
// was asked for can be missing from it for good. Locked.
func (b *Broker) mirrorAdsPower(listed []adspower.Profile, before []*profile) error {
	ours := map[string]*profile{}
	for _, p := range b.profiles {
		if p.Kind == model.AdsPower {
			ours[p.Locator] = p
		}
	}
	var failures []error
	stays := map[*profile]bool{}
	for _, theirs := range listed {
		p, err := b.mirrorOne(ours[theirs.ID], theirs)
		ours[theirs.ID], stays[p], failures = p, true, append(failures, err)
	}
	for _, p := range before {
		if p.Kind == model.AdsPower && !stays[p] && b.profiles[p.Ref] != nil {
			failures = append(failures, b.forgetProfile(p))
		}
	}
	return cmp.Or(failures...)
}

func (b *Broker) mirrorOne(p *profile, theirs adspower.Profile) (*profile, error) {
	name := cmp.Or(theirs.Name, theirs.ID)
	if p == nil {
		return b.addProfile(store.Profile{Kind: model.AdsPower, DisplayName: name, Group: theirs.Group, Locator: theirs.ID})
	}
	if p.DisplayName == name && p.Group == theirs.Group {
		return p, nil
	}
	if p.DisplayName != name {
		b.rename(p, name)
	}
	p.Group = theirs.Group
	return p, b.save(p.Profile)
}

func (b *Broker) createInAdsPower(ctx context.Context, name, group string) (*profile, error) {
	api, err := b.adsPowerAPI()
	if err != nil {
		return nil, err
	}
	theirs, err := api.Create(ctx, name, group)
	if err != nil {
		return nil, err
	}
	return try(b, func() (*profile, error) {
		for _, p := range b.profiles {
			if p.Kind == model.AdsPower && p.Locator == theirs.ID {
				return p, nil
			}
		}
		return b.mirrorOne(nil, theirs)
	})
}

func (b *Broker) startAdsPower(ctx context.Context, p *profile) (launched bool, err error) {
	if err := b.rejoinAdsPower(ctx, p); !errors.Is(err, errNotOpen) {
		return false, err
	}
	api, err := b.adsPowerAPI()
	if err != nil {
		return false, err
	}
	url, err := api.Start(ctx, b.rowOf(p).Locator)
	if err != nil {
		return false, err
	}
	return true, b.dial(ctx, p, url)
}

// rejoinAdsPower connects to a profile that AdsPower has open, or returns errNotOpen.
func (b *Broker) rejoinAdsPower(ctx context.Context, p *profile) error {
	api, err := b.adsPowerAPI()
	if err != nil {
		return err
	}
	open, err := api.Open(ctx)
	if err != nil {
		return err
	}
	if url := open[b.rowOf(p).Locator]; url != "" {
		return b.dial(ctx, p, url)
	}
	return errNotOpen
}

func (b *Broker) stopAdsPower(ctx context.Context, id string) error {
	api, err := b.adsPowerAPI()
	if err != nil {
		return err
	}
	return api.Stop(ctx, id)
}
