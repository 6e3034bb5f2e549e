package broker

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/rawcdp"
	"tabwarden/broker/store"
)

// GetContext is get_browser_context.
func (b *Broker) GetContext(ctx context.Context, caller model.Caller, args contract.ContextArgs) contract.Envelope {
	view := args.View
	if view.Kind == "windows" {
		if p, err := try(b, func() (*profile, error) { return b.endpointNamed(view.EndpointNickname) }); err == nil {
			_ = b.recheck(ctx, p)
		}
	}
	return b.answer(caller, args, func(s *session) (contract.Envelope, error) {
		v := viewer{b, s, view, contract.Facts{"view_kind": view.Kind}}
		show := map[string]func() error{
			"broker": v.broker, "endpoints": v.endpoints, "endpoint": v.endpoint, "windows": v.windows, "window": v.window,
			"capabilities": v.capabilities, "workspaces": v.workspaces, "workspace": v.workspace, "workspace_requests": v.requests,
		}[view.Kind]
		return contract.Envelope{Facts: v.facts}, show()
	})
}

// viewer fills in the facts of one view. Locked.
type viewer struct {
	b     *Broker
	s     *session
	view  contract.View
	facts contract.Facts
}

func (v viewer) broker() error {
	condition := "ready"
	if v.b.closing {
		condition = "stopping"
	}
	v.facts["broker"] = contract.Facts{"condition": condition, "observed_at": contract.Time(now())}
	return nil
}

func (v viewer) endpoints() error {
	profiles := v.b.profilesWhere(func(p *profile) bool {
		return len(v.view.Conditions) == 0 || slices.Contains(v.view.Conditions, condition(p))
	})
	return pageOf(v.facts, "endpoints", profiles, func(p *profile) string { return p.Ref }, v.b.endpointObject, v.b.listing(v.s, v.view, nil))
}

func (v viewer) endpoint() error {
	p, err := v.b.endpointNamed(v.view.EndpointNickname)
	if err != nil {
		return err
	}
	refs, observed := v.b.endpointRefs(p), contract.Time(now())
	part := func(facts contract.Facts) contract.Facts {
		facts["endpoint_nickname"], facts["extension_ref"], facts["browser_ref"] = refs.Nickname, refs.ExtensionRef, refs.BrowserRef
		return facts
	}
	extension := part(contract.Facts{"connection_condition": "disconnected", "extension_version": nil, "protocol_version": nil, "last_seen_at": nil})
	v.facts["endpoint"], v.facts["extension"], v.facts["browser"] = v.b.endpointObject(p), extension, nil
	if p.conn != nil {
		info := p.conn.Info()
		maps.Copy(extension, contract.Facts{
			"connection_condition": "connected", "extension_version": contract.Text(info.ExtensionVersion),
			"protocol_version": "1.3", "last_seen_at": observed,
		})
		v.facts["browser"] = part(contract.Facts{
			"process_condition": "running", "reported_product": contract.Text(info.Product),
			"reported_version": contract.Text(info.Version), "reported_platform": contract.Text(info.Platform), "observed_at": observed,
		})
	}
	return nil
}

func (v viewer) windows() error {
	p, err := v.b.endpointNamed(v.view.EndpointNickname)
	if err != nil {
		return err
	}
	windows := slices.DeleteFunc(slices.Collect(maps.Values(p.windows)), func(w *window) bool {
		return p.conn == nil || v.view.EligibleOnly && !w.info.Normal
	})
	slices.SortFunc(windows, func(a, b *window) int { return compareRefs(a.ref, b.ref) })
	v.facts["endpoint_nickname"] = p.Name
	return pageOf(v.facts, "windows", windows, func(w *window) string { return w.ref }, windowObject, v.b.listing(v.s, v.view, p))
}

// window shows other clients' workspaces only to one that may use the profile.
func (v viewer) window() error {
	win, err := v.b.windowNamed(v.view.WindowRef)
	if err != nil {
		return err
	}
	v.facts["window"] = windowObject(win)
	granted := v.b.granted(v.s, win.profile, model.MayUse)
	return v.workspacePage(win.profile, slices.DeleteFunc(v.b.workspacesIn(win.profile), func(w *workspace) bool {
		return w.Window != win.info.ID || !granted && w.owner.client != v.s.client
	}))
}

func (v viewer) workspacePage(p *profile, workspaces []*workspace) error {
	return pageOf(v.facts, "workspaces", workspaces, func(w *workspace) string { return w.Ref },
		func(w *workspace) contract.Workspace { return v.b.workspaceObject(v.s, w) }, v.b.listing(v.s, v.view, p))
}

func (v viewer) capabilities() error {
	p, err := v.b.endpointNamed(v.view.EndpointNickname)
	if err == nil && v.view.WindowRef != "" {
		_, err = v.b.windowIn(p, v.view.WindowRef)
	}
	if err != nil {
		return err
	}
	methods := slices.DeleteFunc(rawcdp.Methods(), func(method string) bool { return !strings.HasPrefix(method, v.view.MethodPrefix) })
	position := map[string]string{}
	for i, method := range methods {
		position[method] = strconv.Itoa(i)
	}
	v.facts["endpoint_nickname"], v.facts["window_ref"] = p.Name, contract.Text(v.view.WindowRef)
	return pageOf(v.facts, "capabilities", methods, func(method string) string { return position[method] }, func(method string) contract.Facts {
		var reason contract.Text
		if p.conn == nil {
			reason = "endpoint_offline"
		} else if v.b.refuseInterception(p, method) != nil {
			reason = "site_rules_in_force"
		}
		return contract.Facts{"method": method, "available": reason == "", "reason": reason, "observed_at": contract.Time(now())}
	}, v.b.listing(v.s, v.view, p))
}

func (v viewer) workspaces() error {
	if parent := v.view.ParentWorkspaceRef; parent != "" {
		if _, err := v.b.ownedWorkspace(v.s, parent); err != nil {
			return err
		}
	}
	return v.workspacePage(nil, slices.DeleteFunc(inRefOrder(v.b.workspaces), func(w *workspace) bool {
		return !v.s.owns(w) || w.Ending != "" || w.Parent != v.view.ParentWorkspaceRef
	}))
}

func (v viewer) workspace() error {
	w, err := v.b.ownedWorkspace(v.s, v.view.WorkspaceRef)
	if err != nil {
		return err
	}
	v.facts["workspace"] = v.b.workspaceObject(v.s, w)
	v.facts["related_child_workspaces"] = v.b.workspaceObjects(v.s, v.b.childrenOf(w))
	v.facts["tabs"], v.facts["page"], err = v.b.tabPage(v.s, w, v.view)
	return err
}

func (v viewer) requests() error {
	w, err := v.b.ownedWorkspace(v.s, v.view.WorkspaceRef)
	if err != nil {
		return err
	}
	rows, err := v.b.store.WorkspaceTickets(w.Ref)
	if err != nil {
		return err
	}
	for i, row := range rows {
		if t := v.b.tickets[row.Ref]; t != nil {
			rows[i] = t.row
		}
	}
	rows = slices.DeleteFunc(rows, func(row store.Ticket) bool {
		return row.Tool == contract.TakeOver || len(v.view.States) > 0 && !slices.Contains(v.view.States, string(row.State))
	})
	v.facts["workspace_ref"] = w.Ref
	return pageOf(v.facts, "requests", rows, func(row store.Ticket) string { return row.Ref }, func(row store.Ticket) contract.Facts {
		var pause *contract.Pause
		if t := v.b.tickets[row.Ref]; t != nil {
			pause = t.pauseCondition()
		}
		return contract.Facts{
			"workspace_ref": w.Ref, "request_ref": row.Ref, "tool": row.Tool, "state": row.State, "pause_condition": pause,
			"submitted_at": contract.Time(row.SubmittedAt), "updated_at": contract.Time(max(row.SubmittedAt, row.StartedAt, row.FinishedAt)),
		}
	}, v.b.listing(v.s, v.view, nil))
}
