package broker

import (
	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

// Why a ticket or a workspace stands still, beside consentRequired.
const (
	disconnected     = "extension_disconnected"
	outcomeUnknown   = "user_confirmation_required"
	workspaceStopped = "manual_workspace_stop"
	endpointKilled   = "endpoint_killed"
)

// All of these describe our things in the contract's terms. Locked.

func (b *Broker) endpointRefs(p *profile) contract.EndpointRefs {
	refs := contract.EndpointRefs{Nickname: p.Name, ExtensionRef: "e" + p.Ref[len(profileRef):]}
	if p.conn != nil {
		refs.BrowserRef = contract.Text("b" + b.shortDigest(p.Ref, p.Run))
	}
	return refs
}

func (b *Broker) endpointObject(p *profile) contract.Endpoint {
	return contract.Endpoint{
		EndpointRefs: b.endpointRefs(p), Condition: condition(p),
		Killed: p.Killed || p.KilledByAgent, Frozen: p.frozen > 0, ObservedAt: contract.Time(now()),
	}
}

func condition(p *profile) string {
	switch {
	case p.conn == nil && p.problem != nil:
		return "failing"
	case p.conn == nil:
		return "offline"
	case p.queued >= maxQueuedPerProfile || p.transition != "":
		return "busy"
	}
	return "usable"
}

func (b *Broker) profileObject(s *session, p *profile) contract.Profile {
	object := contract.Profile{
		Ref: p.Ref, DisplayName: p.DisplayName, Nickname: p.Name, InstanceRef: b.endpointRefs(p).BrowserRef,
		BrowserState: p.state(), ExtensionState: "disconnected", Paused: b.hold(s, p, nil) != nil, ObservedAt: contract.Time(now()),
	}
	if p.conn != nil {
		object.ExtensionState, object.Ready = "connected", defaultWindow(p) != nil
	} else if p.transition == model.Starting {
		object.ExtensionState = "connecting"
	}
	if p.problem != nil {
		object.ProblemCode = contract.Text(p.problem.Code)
	}
	return object
}

func windowObject(w *window) contract.Window {
	object := contract.Window{
		Ref: w.ref, Nickname: w.profile.Name, Eligible: w.info.Normal, LastFocusedAt: contract.Time(w.focusedAt), ObservedAt: contract.Time(now()),
	}
	if !w.info.Normal {
		object.Reason = "not_a_normal_window"
	}
	return object
}

func (b *Broker) workspaceObject(s *session, w *workspace) contract.Workspace {
	object := contract.Workspace{
		Ref: w.Ref, Nickname: w.profile.Name, WindowRef: b.windowRef(w.profile, w.Window), ParentRef: contract.Text(w.Parent),
		Condition: "ready", PauseReasons: b.pauseReasons(w), OwnerRef: w.owner.Ref, LineageRef: w.owner.Lineage,
		Relationship: "none", TabCount: len(w.tabs), UpdatedAt: contract.Time(w.UpdatedAt),
	}
	switch {
	case w.Ending != "":
		object.Condition, object.PauseReasons = "terminated", []string{}
	case len(object.PauseReasons) > 0:
		object.Condition = "paused"
	case w.profile.conn == nil:
		object.Condition = "unavailable"
	}
	if w.owner == s {
		object.Relationship = "owner"
	} else if s.owns(w) {
		object.Relationship = "lineage_member"
	}
	return object
}

// pauseReasons lists what holds a workspace, the stronger first. The person's pauses count as stops.
func (b *Broker) pauseReasons(w *workspace) []string {
	reasons := []string{}
	if w.profile.Killed || w.profile.KilledByAgent {
		reasons = append(reasons, endpointKilled)
	}
	if w.profile.Paused || b.hold(w.owner, nil, w) != nil {
		reasons = append(reasons, workspaceStopped)
	}
	return reasons
}

func (b *Broker) workspaceObjects(s *session, workspaces []*workspace) []contract.Workspace {
	objects := []contract.Workspace{}
	for _, w := range workspaces {
		objects = append(objects, b.workspaceObject(s, w))
	}
	return objects
}

// workspacesIn returns a profile's active workspaces, oldest first.
func (b *Broker) workspacesIn(p *profile) (active []*workspace) {
	for _, w := range inRefOrder(b.workspaces) {
		if w.profile == p && w.Ending == "" {
			active = append(active, w)
		}
	}
	return active
}

func (b *Broker) tabObject(s *session, t *tab) contract.Tab {
	object := contract.Tab{
		WorkspaceRef: t.Workspace, Ref: t.Ref, WindowRef: b.windowRef(t.profile, t.window), Source: t.Source, Active: !t.gone,
		EventCursor: eventCursor{tab: t.Ref, lineage: s.Lineage, at: b.streamOf(t).Oldest()}.String(),
	}
	if b.maySee(s, t) && b.personHold(s, t.profile, t.workspace) == nil {
		object.Title, object.URL = t.title, t.url
	}
	return object
}

// tabPage is one page of a workspace's tabs, as the workspace view gives it.
func (b *Broker) tabPage(s *session, w *workspace, view contract.View) ([]contract.Tab, contract.Page, error) {
	objects := []contract.Tab{}
	tabs, page, err := paginate(inRefOrder(w.tabs), func(t *tab) string { return t.Ref }, b.listing(s, view, w.profile))
	for _, t := range tabs {
		objects = append(objects, b.tabObject(s, t))
	}
	return objects, page, err
}

// withTabs adds the first page of a workspace's tabs to facts.
func (b *Broker) withTabs(s *session, w *workspace, facts contract.Facts) contract.Facts {
	facts["workspace"] = b.workspaceObject(s, w)
	facts["tabs"], facts["tab_page"], _ = b.tabPage(s, w, contract.View{Kind: "workspace", WorkspaceRef: w.Ref})
	return facts
}

// endpointNamed is profileNamed with the contract's code.
func (b *Broker) endpointNamed(name string) (*profile, error) {
	p, err := b.profileNamed(name)
	if err != nil {
		return nil, model.Fail(model.EndpointNotFound, "%s", model.AsProblem(err).Message)
	}
	return p, nil
}
