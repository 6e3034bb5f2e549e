package broker_test

import (
	"context"
	"fmt"
	"testing"

	"tabwarden/broker/browser"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func TestFreeEndpointsGoByLoadThenAgeThenName(t *testing.T) {
	withRig(t, func(r *rig) {
		for _, name := range []string{"c", "b", "a"} {
			r.browser(name)
		}
		r.agent("b", "").workspaceIn("a")
		for session, want := range []string{"b", "c", "a", "b"} {
			r.agent("a", fmt.Sprint(session)).do(contract.RequestWorkspace, contract.AllocateArgs{Count: 1}).
				is("resolved.0.endpoint_nickname", want, "resolved.0.allocation_source", "assigned", "resolved.0.workspace_result", "created")
		}
	})
}

func TestAnAllocationThatCannotBeMetIsRejectedWhole(t *testing.T) {
	withRig(t, func(r *rig) {
		online, a := r.browser("online"), r.agent("a", "")
		r.browser("offline").drop()
		r.settle()
		clash := contract.AllocateArgs{Count: 1, Designated: []contract.Designation{{EndpointNickname: "online", WindowRef: "n1"}, {EndpointNickname: "online", WindowRef: "n2"}}}
		tooMany := designate("online", "offline")
		tooMany.Count = 1
		a.submit(contract.RequestWorkspace, clash).rejected(model.InvalidArgument)
		a.submit(contract.RequestWorkspace, tooMany).rejected(model.InvalidArgument)
		a.submit(contract.RequestWorkspace, designate("online", "offline")).rejected(model.EndpointUnavailable)
		a.submit(contract.RequestWorkspace, designate("nowhere")).rejected(model.EndpointNotFound)
		a.submit(contract.RequestWorkspace, designate("online", "online")).rejected(model.InsufficientEndpoints)
		if tabs := online.openTabs(); len(tabs) > 0 {
			t.Errorf("a rejected call opened %v", tabs)
		}
	})
}

func TestAMidwayFailureKeepsWhatItMade(t *testing.T) {
	withRig(t, func(r *rig) {
		r.browser("good")
		r.browser("vague").windows = []browser.WindowInfo{{ID: "one", Normal: true}, {ID: "two", Normal: true}}
		a := r.agent("a", "")
		a.ticket(a.start(contract.RequestWorkspace, designate("good", "vague"))).at("failure").
			is("problem.code", model.WindowUnavailable, "known_facts.created_workspaces.#", 1)

		window := a.view(contract.View{Kind: "windows", EndpointNickname: "vague", EligibleOnly: true}).is("facts.page.returned_count", 2).str("facts.windows.1.window_ref")
		args := designate("good", "vague")
		args.Designated[1].WindowRef = window
		a.do(contract.RequestWorkspace, args).is("resolved.0.workspace_result", "resumed", "resolved.1.window_selection", "designated", "resolved.1.workspace.window_ref", window)
		args.Designated[0].WindowRef = window
		a.submit(contract.RequestWorkspace, args).rejected(model.WindowMismatch)
	})
}

func TestAWorkspaceWhoseTabsAreGoneIsReplaced(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		f.closeTab(f.openTabs()[0].ID)
		a.do(contract.RequestWorkspace, designate("work")).
			is("resolved.0.workspace_result", "replaced_ended_workspace", "resolved.0.ended_workspace.workspace_ref", s.workspace)
	})
}

func TestATabsChildrenJoinItsWorkspaceOrFormAChildOne(t *testing.T) {
	withRig(t, func(r *rig) {
		f, a := r.browser("work"), r.agent("a", "")
		s := a.workspaceIn("work")
		opener := f.openTabs()[0].ID
		child := f.addTab(browser.TabInfo{Window: "main", Opener: opener})
		f.report(func(o browser.Observer) { o.TabOpened(child) })
		// These two open while we are away, and only one is ours.
		r.restart()
		f.addTab(browser.TabInfo{Window: "pop-up", Opener: opener})
		f.addTab(browser.TabInfo{Window: "main"})
		r.reconnect(f)

		a.view(contract.View{Kind: "workspace", WorkspaceRef: s.workspace}).at("facts").
			is("tabs.#.adoption_source", `["workspace_initial","same_window_child"]`, "related_child_workspaces.0.parent_workspace_ref", s.workspace)
		a.view(contract.View{Kind: "workspaces"}).is("facts.workspaces.#", 1)
		a.view(contract.View{Kind: "workspaces", ParentWorkspaceRef: s.workspace}).is("facts.workspaces.0.tab_count", 1)
	})
}

func TestARepeatedCreationMakesOneProfile(t *testing.T) {
	withRig(t, func(r *rig) {
		a, args := r.agent("a", ""), contract.CreateProfileArgs{DisplayName: "Shop 7", IdempotencyKey: "key-0001"}
		r.launchGate = make(chan struct{})
		ref := a.start(contract.CreateProfile, args)
		a.submit(contract.CreateProfile, args).is("facts.ticket.request_ref", ref)
		close(r.launchGate)
		r.settle()
		profile := a.ticket(ref).at("result.facts.profile").is("endpoint_nickname", "shop-7", "ready", true, "browser_state", "running").str("profile_ref")

		r.restart()
		a.submit(contract.CreateProfile, args).is("disposition", "complete", "facts.profile.profile_ref", profile, "facts.request_ref", ref)
		args.DisplayName = "Other"
		a.submit(contract.CreateProfile, args).rejected(model.IdempotencyConflict)
		a.read(r.ListProfiles(context.Background(), a.caller, contract.ListProfilesArgs{})).is("facts.returned_count", 1, "facts.next_cursor", "")
	})
}

func TestAProfileStopsOnlyWhenIdleAndOpensForOthersOnlyWithAGrant(t *testing.T) {
	withRig(t, func(r *rig) {
		a, b := r.agent("a", ""), r.agent("b", "")
		made := a.do(contract.CreateProfile, contract.CreateProfileArgs{DisplayName: "Mine", IdempotencyKey: "key-0001"})
		profile := contract.ProfileArgs{ProfileRef: made.str("profile.profile_ref")}
		s := a.workspaceIn("mine")
		a.ticket(a.start(contract.StopProfile, profile)).is("failure.problem.code", model.ProfileActiveWork)
		a.do(contract.Terminate, s.args())
		a.do(contract.StopProfile, profile).is("profile.browser_state", "stopped", "profile.ready", false)

		asking := b.start(contract.OpenProfile, profile)
		r.answer(control.AskGrant, control.Once)
		b.ticket(asking).is("result.facts.profile.ready", true)
		b.submit(contract.OpenProfile, contract.ProfileArgs{ProfileRef: "p999"}).rejected(model.ProfileNotFound)
	})
}

func TestThreeProfilesStartAtOnceAndThirtyTwoWait(t *testing.T) {
	withRig(t, func(r *rig) {
		a := r.agent("a", "")
		r.launchGate = make(chan struct{})
		create := func(n int) reply {
			return a.submit(contract.CreateProfile, contract.CreateProfileArgs{DisplayName: fmt.Sprint(n), IdempotencyKey: fmt.Sprint("key-000", n)})
		}
		for n := range 35 {
			create(n).is("disposition", "accepted")
		}
		create(35).rejected(model.ProfileQueueFull)
		if r.launching != 3 {
			t.Errorf("%d launches at once", r.launching)
		}
		close(r.launchGate)
		r.settle()
		a.view(contract.View{Kind: "endpoints", Conditions: []string{"usable"}}).is("facts.page.returned_count", 35)
	})
}

func TestOneAnswerForAGroupStartsOnlyAFewOfItsBrowsersAtOnce(t *testing.T) {
	withRig(t, func(r *rig) {
		for n := range 50 {
			_, err := r.CreateProfile(t.Context(), control.NewProfile{Name: fmt.Sprint("shop ", n), Group: "Shops"}, "")
			r.must(err)
		}
		r.launchGate = make(chan struct{})
		wantIn(t, r.pageTool(r.Each(r.agent("a", "").caller, model.EachArgs{Profiles: []string{"Shops"}, URL: "about:blank"})), "50 pending")
		r.must(r.Answer(control.Answer{Ref: r.State().Confirmations[0].Ref, Choice: control.Always, WholeGroup: true}))
		r.settle()
		events, err := r.Audit(control.Filter{Client: "a"})
		if err != nil || len(events) != 1 || len(r.State().Confirmations) > 0 {
			t.Errorf("beside the answer, calls have ended: %v, %v", events, err)
		}
	})
}
