package broker

import (
	"context"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/direct"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// One browser can reach us twice: over a debugging endpoint, and through our extension. It must be
// one profile all the same, or a pause or a rule of one twin would miss the other.

// targetsOf asks an extension for all that can be debugged in its profile. It maps the IDs that a
// debugging endpoint uses to the extension's tab IDs, which are empty for what is no tab.
func targetsOf(ctx context.Context, extension browser.Browser) (map[browser.TabID]browser.TabID, error) {
	listed, err := extension.Chrome(ctx, "debugger.getTargets")
	targets := map[browser.TabID]browser.TabID{}
	for _, target := range gjson.ParseBytes(listed).Array() {
		targets[browser.TabID(target.Get("id").Str)] = browser.TabID(target.Get("tabId").String())
	}
	return targets, err
}

// sameBrowser reports whether an extension knows all the tabs of a debugging endpoint. Knowing some
// would not do: an endpoint lists those of all a browser's profiles, each with logins of its own.
func sameBrowser(ctx context.Context, extension, debugged browser.Browser) bool {
	ctx, cancel := context.WithTimeout(ctx, choreTimeout)
	defer cancel()
	before, _ := debugged.Inventory(ctx)
	targets, _ := targetsOf(ctx, extension)
	after, _ := debugged.Inventory(ctx)
	lasting := slices.DeleteFunc(before.Tabs, func(info browser.TabInfo) bool {
		return !slices.ContainsFunc(after.Tabs, func(still browser.TabInfo) bool { return still.ID == info.ID })
	})
	for _, info := range lasting {
		if _, known := targets[info.ID]; !known {
			return false
		}
	}
	return len(lasting) > 0
}

// personalTwin returns the connected personal profile that is the same browser as an endpoint, or nil.
func (b *Broker) personalTwin(ctx context.Context, debugged browser.Browser) *profile {
	for p, conn := range b.connections(isPersonal) {
		if sameBrowser(ctx, conn, debugged) {
			return p
		}
	}
	return nil
}

func isPersonal(p *profile) bool { return p.Kind == model.Personal }

// debuggedTwin returns the AdsPower or attached profile that an extension runs in, or nil.
func (b *Broker) debuggedTwin(ctx context.Context, extension browser.Browser) *profile {
	// The extension of a browser that we are starting may be here before its endpoint is.
	starting, cancel := context.WithTimeout(ctx, returnWait)
	defer cancel()
	_ = b.waitUntil(starting, func() bool {
		return len(b.profilesWhere(func(p *profile) bool { return p.Kind != model.Managed && p.transition == model.Starting })) == 0
	})
	for p, conn := range b.connections((*profile).direct) {
		if sameBrowser(ctx, extension, conn) {
			return p
		}
	}
	return b.adsPowerTwin(ctx, extension)
}

// adsPowerTwin looks among the profiles that AdsPower has open and that we have not dialled.
func (b *Broker) adsPowerTwin(ctx context.Context, extension browser.Browser) *profile {
	api, err := b.adsPowerAPI()
	if err != nil {
		return nil
	}
	open, _ := api.Open(ctx)
	undialled := get(b, func() []*profile {
		return b.profilesWhere(func(p *profile) bool { return p.Kind == model.AdsPower && p.conn == nil && open[p.Locator] != "" })
	})
	for _, p := range undialled {
		conn, err := direct.Dial(ctx, open[b.rowOf(p).Locator])
		if err != nil {
			continue
		}
		same := sameBrowser(ctx, extension, conn)
		_ = conn.Close()
		if same {
			return p
		}
	}
	return nil
}

// absorbIntoAdsPower ends the idle personal profiles that turn out to be AdsPower's.
func (b *Broker) absorbIntoAdsPower(ctx context.Context) {
	for personal, conn := range b.connections(isPersonal) {
		if p := b.adsPowerTwin(ctx, conn); p != nil {
			b.update(func() {
				if !b.inUse(personal) {
					logged(b.absorb(p, personal))
				}
			})
		}
	}
}

// connections returns the connections of the matching profiles that have one.
func (b *Broker) connections(matches func(*profile) bool) map[*profile]browser.Browser {
	found := map[*profile]browser.Browser{}
	b.quietly(func() {
		for _, p := range b.profiles {
			if p.conn != nil && matches(p) {
				found[p] = p.conn
			}
		}
	})
	return found
}

// inUse reports whether forgetting a profile would end an agent's work or the person's pause of it. Locked.
func (b *Broker) inUse(p *profile) bool {
	return p.queued > 0 || slices.ContainsFunc(b.workspacesIn(p), func(w *workspace) bool { return w.owner.live() || w.Paused })
}

// absorb passes all that the person said of a personal profile, which may be nil, on to its twin,
// and forgets it. Its extension then dials in again, and is found to be the twin's. Locked.
func (b *Broker) absorb(p, personal *profile) (err error) {
	if personal == nil || b.profiles[personal.Ref] == nil {
		return nil
	}
	for _, g := range b.grants {
		if g.Profile == personal.Ref {
			g.Profile = p.Ref
			own := b.grants[keyOfGrant(g)]
			g.Scripts, g.Data = g.Scripts || own.Scripts, g.Data || own.Data
			err = errors.Join(err, b.storeGrant(g))
		}
	}
	for key, verdict := range b.rules {
		moved := ruleKey{key.site, p.Ref}
		if key.profile == personal.Ref && strictness(verdict) > strictness(b.rules[moved]) {
			b.rules[moved] = verdict
			err = errors.Join(err, b.save(store.Rule{Site: key.site, Profile: p.Ref, Verdict: verdict}))
		}
	}
	for _, t := range p.tabs {
		b.rulesChanged(t)
	}
	p.Paused, p.Killed = p.Paused || personal.Paused, p.Killed || personal.Killed
	if err = errors.Join(err, b.save(p.Profile)); err != nil {
		return err
	}
	b.auditPerson(p.Name, "took the place of "+personal.Name+", the same browser")
	return b.forgetProfile(personal)
}

// strictness orders the verdicts. Having no rule comes lowest.
func strictness(verdict control.Verdict) int { return slices.Index(verdicts, verdict) }
