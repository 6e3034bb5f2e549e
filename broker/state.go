package broker

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// State returns everything that the person can see, but for the listener's address.
func (b *Broker) State() control.State {
	exchange := b.home.Exchange()
	return get(b, func() control.State {
		state := control.State{
			Version: model.Version, Home: string(b.home), Exchange: exchange, Tray: b.tray,
			Paused: b.settings[pausedSetting] != "", FirstActionDone: b.settings[firstActionSetting] != "",
			ShowRequests: b.showRequests, LastEvent: b.lastEvent,
			Profiles: []control.Profile{}, Workspaces: []control.Workspace{}, Confirmations: []control.Confirmation{},
			Clients: b.clientStates(), Rules: b.ruleStates(), Folders: append([]string{}, b.folders...),
			Config: b.config, AdsPower: b.adsPower.status, Remote: b.remote,
		}
		for _, p := range b.allProfiles() {
			state.Profiles = append(state.Profiles, profileState(p))
		}
		for _, w := range inRefOrder(b.workspaces) {
			if w.Ending == "" {
				state.Workspaces = append(state.Workspaces, workspaceState(w))
			}
		}
		for _, c := range b.confirmations {
			state.Confirmations = append(state.Confirmations, c.Confirmation)
		}
		return state
	})
}

func profileState(p *profile) control.Profile {
	state := control.Profile{
		Name: p.Name, DisplayName: p.DisplayName, Kind: p.Kind, Group: p.Group, Browser: p.Browser,
		State: p.state(), Paused: p.Paused, Killed: p.Killed || p.KilledByAgent, Agents: []string{},
	}
	if p.problem != nil {
		state.Problem = p.problem.Message
	}
	for _, t := range p.tabs {
		if holder := t.holder(); holder != "" && !slices.Contains(state.Agents, holder) {
			state.Agents = append(state.Agents, holder)
		}
	}
	slices.Sort(state.Agents)
	return state
}

func workspaceState(w *workspace) control.Workspace {
	state := control.Workspace{
		Ref: w.Ref, Task: w.Task, Client: w.owner.Client, Profile: w.profile.Name, Paused: w.Paused, Tabs: []control.Tab{},
	}
	for _, t := range inRefOrder(w.tabs) {
		state.Working = state.Working || t.working
		state.Queued += max(0, len(t.lane)-len(t.calls))
		state.Tabs = append(state.Tabs, control.Tab{
			Ref: t.Ref, URL: clip(t.url, maxShownURL), Title: clip(t.title, maxNameLength),
			Shared: t.SharedSite != "", Holder: t.holder(), HeldSince: time.UnixMilli(t.HeldSince),
		})
	}
	return state
}

func (b *Broker) clientStates() []control.Client {
	grants, allowances := map[string][]control.Grant{}, map[string][]control.Allowance{}
	for _, g := range b.grants {
		grants[g.Client] = append(grants[g.Client],
			control.Grant{Client: g.Client, Profile: b.nameOf(g.Profile), Group: g.Group, Scripts: g.Scripts, Data: g.Data})
	}
	for a := range b.allowances {
		allowances[a.Client] = append(allowances[a.Client],
			control.Allowance{Client: a.Client, Kind: a.Kind, Profile: b.nameOf(a.Profile), Subject: a.Subject})
	}
	states := []control.Client{}
	for _, name := range slices.Sorted(maps.Keys(b.clients)) {
		c := b.clients[name]
		state := control.Client{
			Name: name, Remote: c.Remote, Connected: c.present(), Paused: c.Paused, Revoked: c.Revoked,
			ToolSets: strings.FieldsFunc(c.ToolSets, func(r rune) bool { return r == ',' }),
			Grants:   append([]control.Grant{}, grants[name]...), Allowances: append([]control.Allowance{}, allowances[name]...),
		}
		if c.LastSeen != 0 {
			state.LastSeen = time.UnixMilli(c.LastSeen)
		}
		slices.SortFunc(state.Grants, func(a, b control.Grant) int {
			return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Profile, b.Profile))
		})
		slices.SortFunc(state.Allowances, func(a, b control.Allowance) int {
			return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Profile, b.Profile))
		})
		states = append(states, state)
	}
	return states
}

func (b *Broker) ruleStates() []control.Rule {
	rules := []control.Rule{}
	for key, verdict := range b.rules {
		rules = append(rules, control.Rule{Site: key.site, Profile: b.nameOf(key.profile), Verdict: verdict})
	}
	slices.SortFunc(rules, func(a, b control.Rule) int {
		return cmp.Or(cmp.Compare(a.Site, b.Site), cmp.Compare(a.Profile, b.Profile))
	})
	return rules
}
