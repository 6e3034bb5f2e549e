package broker_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"tabwarden/broker"
	"tabwarden/broker/contract"
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(string, ...any)
}

// rig is a broker on real SQLite with fake browsers, on synctest's clock.
type rig struct {
	t    tester
	home home.Home
	db   *store.Store
	*broker.Broker

	mu sync.Mutex
	// managed are the running managed browsers by folder, and personal the others. While
	// launchGate is set, a launch waits for it.
	managed    map[string]*fakeBrowser
	personal   []*fakeBrowser
	launchGate chan struct{}
	launching  int
}

func withRig(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		defer r.remove()
		test(r)
	})
}

func newRig(t tester) *rig {
	dir, err := os.MkdirTemp("", "broker")
	r := &rig{t: t, home: home.Home(dir), managed: map[string]*fakeBrowser{}}
	r.must(err)
	r.open()
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) open() {
	var err error
	r.db, err = store.Open(r.home.Path("tabwarden.db"))
	r.must(err)
	r.Broker, err = broker.New(broker.Options{Home: r.home, Store: r.db, NewLauncher: func(func() home.Config) broker.Launcher { return r }})
	r.must(err)
}

// crash ends the broker so that nothing that it does from now on is stored.
func (r *rig) crash() {
	r.must(r.db.Close())
	for _, f := range r.personal {
		f.drop()
	}
	r.Close()
}

func (r *rig) restart() {
	r.crash()
	r.open()
	r.settle()
}

func (r *rig) remove() {
	r.crash()
	r.settle()
	os.RemoveAll(string(r.home))
}

// settle lets everything happen that can without the test.
func (r *rig) settle() {
	time.Sleep(time.Second)
	synctest.Wait()
}

func (r *rig) Start(ctx context.Context, id, token string) error {
	r.mu.Lock()
	gate := r.launchGate
	r.launching++
	r.mu.Unlock()
	if gate != nil {
		select {
		case <-gate:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.managed[id] == nil {
		r.managed[id] = newFakeBrowser(token)
	}
	go r.Accept(r.managed[id].dial())
	return nil
}

func (r *rig) Stop(_ context.Context, id string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.managed, id)
	return nil
}

func (r *rig) Running(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.managed[id] != nil
}

func (r *rig) Remove(string) error { return nil }

// browser connects a personal browser under that name, and grants it to the clients "a" and "b".
func (r *rig) browser(name string) *fakeBrowser {
	f := newFakeBrowser("")
	r.personal = append(r.personal, f)
	r.Accept(f.dial())
	profiles := r.State().Profiles
	_, err := r.LabelProfile(control.Label{Profile: profiles[len(profiles)-1].Name, Name: &name})
	r.must(err)
	for _, client := range []string{"a", "b"} {
		r.must(r.SetGrant(control.Grant{Client: client, Profile: name, Scripts: true}))
	}
	return f
}

func (r *rig) reconnect(f *fakeBrowser) {
	r.Accept(f.dial())
	r.settle()
}

// answer gives the person's answer to the one question, which must be of that kind.
func (r *rig) answer(kind control.ConfirmationKind, choice control.Choice) {
	r.t.Helper()
	asked := r.State().Confirmations
	if len(asked) != 1 || asked[0].Kind != kind {
		r.t.Fatalf("the person is asked %+v, want one %s", asked, kind)
	}
	r.must(r.Answer(control.Answer{Ref: asked[0].Ref, Choice: choice}))
	r.settle()
}

// agent is one session.
type agent struct {
	r      *rig
	caller model.Caller
}

func (r *rig) agent(client, session string) agent {
	return agent{r, model.Caller{Client: client, Session: session}}
}

// reply is an envelope, or a part of one, as an agent reads it.
type reply struct {
	t tester
	gjson.Result
}

func (a agent) read(envelope contract.Envelope) reply {
	encoded, err := json.Marshal(envelope)
	a.r.must(err)
	return reply{a.r.t, gjson.ParseBytes(encoded)}
}

func (r reply) at(path string) reply   { return reply{r.t, r.Get(path)} }
func (r reply) str(path string) string { return r.Get(path).String() }

// is checks pairs of a path and its value, with null as "".
func (r reply) is(pairs ...any) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.Get(pairs[i].(string)); !got.Exists() || got.String() != fmt.Sprint(pairs[i+1]) {
			r.t.Fatalf("%s is %q, want %q, in %s", pairs[i], got, fmt.Sprint(pairs[i+1]), r.Raw)
		}
	}
	return r
}

func (r reply) rejected(code model.Code) {
	r.t.Helper()
	r.is("disposition", "rejected", "problem.code", code, "facts", "")
}

// submit delivers a call and lets it get as far as it can.
func (a agent) submit(tool string, args any) reply {
	submission := a.r.Submit(a.caller, tool, args)
	envelope := submission.Reply(context.Background(), 0)
	submission.Deliver(true)
	a.r.settle()
	return a.read(envelope)
}

// start returns the ref of a call that must be accepted.
func (a agent) start(tool string, args any) string {
	a.r.t.Helper()
	return a.submit(tool, args).is("disposition", "accepted").str("facts.ticket.request_ref")
}

func (a agent) poll(ref string) reply {
	return a.read(a.r.GetRequest(context.Background(), a.caller, contract.RequestArgs{RequestRef: ref}))
}

func (a agent) ticket(ref string) reply { return a.poll(ref).at("facts.ticket") }

// do returns the facts of a call that must succeed.
func (a agent) do(tool string, args any) reply {
	a.r.t.Helper()
	return a.ticket(a.start(tool, args)).is("state", "succeeded").at("result.facts")
}

func (a agent) view(view contract.View) reply {
	return a.read(a.r.GetContext(context.Background(), a.caller, contract.ContextArgs{View: view}))
}

// spot is a tab in its workspace.
type spot struct{ workspace, tab, cursor string }

func designate(names ...string) contract.AllocateArgs {
	args := contract.AllocateArgs{Count: len(names)}
	for _, name := range names {
		args.Designated = append(args.Designated, contract.Designation{EndpointNickname: name})
	}
	return args
}

func (a agent) workspaceIn(endpoint string) spot {
	a.r.t.Helper()
	tab := a.do(contract.RequestWorkspace, designate(endpoint)).at("resolved.0.tabs.0")
	return spot{tab.str("workspace_ref"), tab.str("tab_ref"), tab.str("initial_event_cursor")}
}

func (a agent) anotherTab(s spot) spot {
	a.r.t.Helper()
	tab := a.do(contract.CreateTab, s.args()).at("tab")
	return spot{s.workspace, tab.str("tab_ref"), tab.str("initial_event_cursor")}
}

func (s spot) args() contract.WorkspaceArgs { return contract.WorkspaceArgs{WorkspaceRef: s.workspace} }

func (s spot) command(method, params string) contract.CommandArgs {
	return contract.CommandArgs{WorkspaceRef: s.workspace, Target: contract.Target{Kind: "tab", TabRef: s.tab}, Method: method, Params: json.RawMessage(params)}
}

func (s spot) evaluate(expression string) contract.CommandArgs {
	return s.command("Runtime.evaluate", fmt.Sprintf(`{"expression":%q}`, expression))
}

func (a agent) send(s spot, expression string) string {
	a.r.t.Helper()
	return a.start(contract.SendCommand, s.evaluate(expression))
}

func (a agent) events(s spot, cursor string, filters ...string) reply {
	return a.read(a.r.ReadEvents(context.Background(), a.caller, contract.EventsArgs{
		WorkspaceRef: s.workspace, Target: contract.Target{Kind: "tab", TabRef: s.tab}, Cursor: cursor, PageSize: 2, MethodFilters: filters,
	}))
}

// takeOver are the arguments with which to take a spot's workspace from this agent.
func (a agent) takeOver(s spot) contract.TakeOverArgs {
	workspace := a.view(contract.View{Kind: "workspace", WorkspaceRef: s.workspace}).at("facts.workspace")
	return contract.TakeOverArgs{WorkspaceRef: s.workspace, EndpointNickname: workspace.str("endpoint_nickname"), PreviousOwner: workspace.str("owner_session_ref")}
}

// pageTool returns the text of a page tool's reply.
func (r *rig) pageTool(ticket *broker.Ticket, err error) string {
	if err != nil {
		return err.Error()
	}
	return ticket.Await(context.Background()).Text()
}

func (r *rig) wantSent(f *fakeBrowser, want ...string) {
	r.t.Helper()
	if got := f.expressions(); fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Fatalf("the browser got %q, want %q", got, want)
	}
}
