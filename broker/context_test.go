package broker_test

import (
	"fmt"
	"strings"
	"testing"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/rawcdp"
)

func TestEachViewShowsItsFacts(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("work")
		a := r.agent("a", "")
		s := a.workspaceIn("work")
		done, failed := a.send(s, "fine"), a.send(s, "refuse")
		view := func(v contract.View) reply { return a.view(v).is("facts.view_kind", v.Kind).at("facts") }

		view(contract.View{Kind: "broker"}).is("broker.condition", "ready")
		view(contract.View{Kind: "endpoints", Conditions: []string{"offline"}}).is("endpoints", "[]")
		view(contract.View{Kind: "endpoint", EndpointNickname: "work"}).
			is("endpoint.condition", "usable", "extension.connection_condition", "connected", "browser.reported_product", "Fake", "browser.endpoint_nickname", "work")
		window := view(contract.View{Kind: "windows", EndpointNickname: "work"}).is("windows.0.eligible_for_workspace", true).str("windows.0.window_ref")
		view(contract.View{Kind: "window", WindowRef: window}).is("workspaces.0.workspace_ref", s.workspace)
		view(contract.View{Kind: "capabilities", EndpointNickname: "work", MethodPrefix: "Page.nav"}).is("capabilities.0.method", "Page.navigate", "capabilities.0.available", true)
		view(contract.View{Kind: "workspaces"}).is("workspaces.0.window_ref", window)
		view(contract.View{Kind: "workspace", WorkspaceRef: s.workspace}).is("tabs.0.url", "about:blank", "tabs.0.active", true)
		view(contract.View{Kind: "workspace_requests", WorkspaceRef: s.workspace, States: []string{"succeeded"}}).is("requests.#.request_ref", `["`+done+`"]`)
		view(contract.View{Kind: "workspace_requests", WorkspaceRef: s.workspace, States: []string{"failed"}}).is("requests.0.request_ref", failed)

		r.agent("b", "").view(contract.View{Kind: "window", WindowRef: window}).is("facts.workspaces.0.caller_relationship", "none")
		r.agent("stranger", "").view(contract.View{Kind: "window", WindowRef: window}).is("facts.workspaces", "[]")
		r.restart()
		r.reconnect(r.personal[0])
		view(contract.View{Kind: "window", WindowRef: window})
	})
}

func TestAListCursorBelongsToItsQueryAndOwner(t *testing.T) {
	withRig(t, func(r *rig) {
		for n := range 12 {
			r.browser(fmt.Sprint("e", n))
		}
		a, view := r.agent("a", ""), contract.View{Kind: "endpoints", PageSize: 5}
		var names []string
		for more := true; more; more = view.Cursor != "" {
			page := a.view(view)
			for _, name := range page.Get("facts.endpoints.#.endpoint_nickname").Array() {
				names = append(names, name.String())
			}
			if view.Cursor = page.str("facts.page.next_cursor"); view.Cursor != "" {
				r.agent("b", "").view(view).rejected(model.CursorInvalid)
				a.view(contract.View{Kind: "endpoints", Conditions: []string{"usable"}, Cursor: view.Cursor}).rejected(model.CursorInvalid)
			}
		}
		if got := strings.Join(names, " "); got != "e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 e10 e11" {
			t.Errorf("paged through %s", got)
		}
	})
}

func TestEventsComeInPagesWithoutCookies(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		a.do(contract.SendCommand, s.command("Network.enable", "{}"))
		id := f.openTabs()[0].ID
		f.emit(id, "Log.entryAdded", `{}`)
		f.emit(id, "Network.requestWillBeSentExtraInfo", `{"associatedCookies":[{"value":"secret"}],"headers":{"Cookie":"secret","Accept":"*/*"}}`)
		f.emit(id, "Network.responseReceivedExtraInfo", `{"headers":{"set-cookie":"secret"},"headersText":"Set-Cookie: secret"}`)
		f.emit(id, "Network.loadingFinished", `{}`)

		first := a.events(s, s.cursor).at("facts").is("returned_count", 2, "caught_up", false, "events.0.params.headers.Accept", "*/*")
		if strings.Contains(first.Raw, "secret") {
			t.Errorf("a cookie got out: %s", first.Raw)
		}
		a.events(s, first.str("next_cursor")).is("facts.events.#.method", `["Network.loadingFinished"]`, "facts.caught_up", true)
		filtered := a.events(s, s.cursor, "Network.loadingFinished").is("facts.returned_count", 1)
		a.events(s, filtered.str("facts.next_cursor")).rejected(model.CursorInvalid)
	})
}

func TestAnOutageOrAFloodVoidsEventCursors(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		a.do(contract.SendCommand, s.command("Log.enable", "{}"))
		for n := range 3 * rawcdp.MaxEvents {
			f.emit(f.openTabs()[0].ID, "Log.entryAdded", fmt.Sprintf(`{"n":%d}`, n))
		}
		fresh := a.events(s, s.cursor).is("disposition", "recovery_required", "facts.reason", "cursor_expired").str("facts.fresh_cursor")
		a.events(s, fresh).is("facts.events.0.params.n", 2*rawcdp.MaxEvents)

		r.reconnect(f)
		recovery := a.events(s, fresh).is("disposition", "recovery_required").at("facts").
			is("reason", "cursor_invalidated_by_outage", "reloaded", false, "replayed_invalidated_events", false, "current_page_baseline.url", "about:blank")
		a.events(s, recovery.str("fresh_cursor")).is("facts.events", "[]", "facts.caught_up", true)
	})
}

func TestCommandsOutsideTheAllowlistOrTheTabAreRejected(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		r.browser("other")
		s, elsewhere := a.workspaceIn("work"), a.workspaceIn("other")
		inFrame := s.evaluate("x")
		inFrame.SessionID = "made-up"
		for code, commands := range map[model.Code][]contract.CommandArgs{
			model.CDPMethodUnsupported: {s.command("Page.crash", "{}"), s.command("", "{}")},
			model.CDPMethodOutOfScope: {
				s.command("Network.getAllCookies", "{}"), s.command("Target.createTarget", "{}"), s.command("Storage.getCookies", "{}"),
				s.command("Page.createIsolatedWorld", `{"grantUniveralAccess":true}`),
			},
			model.URLNotAllowed: {
				s.command("Page.navigate", `{"url":"file:///tmp/x"}`),
				s.command("Input.dispatchDragEvent", `{"data":{"items":[{"mimeType":"text/uri-list","data":"file:///tmp/x"}]}}`),
			},
			model.CDPSessionNotFound:   {inFrame},
			model.TabWorkspaceMismatch: {spot{workspace: s.workspace, tab: elsewhere.tab}.evaluate("x")},
			model.TabNotFound:          {spot{workspace: s.workspace, tab: "t999"}.evaluate("x")},
			model.WorkspaceNotFound:    {spot{workspace: "w999", tab: s.tab}.evaluate("x")},
		} {
			for _, command := range commands {
				a.submit(contract.SendCommand, command).rejected(code)
			}
		}
		r.wantSent(f)
	})
}
