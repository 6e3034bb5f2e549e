package gateway

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

const maxControlBytes = 1 << 20

// operation runs one request of the control API. person says that the tray sent it.
type operation func(ctx context.Context, body []byte, person bool) (any, error)

type none = control.None

// operations is the control API. An entry's last argument, if any, describes what it would loosen.
func (g *Gateway) operations(app App) map[string]operation {
	b, ops := g.broker, map[string]operation{}
	t := table{g, ops}

	answers(t, control.Status, func(context.Context, none) (control.State, error) { return g.state(), nil }, nil)
	answers(t, control.Doctor, func(ctx context.Context, _ none) ([]control.Check, error) { return app.Doctor(ctx), nil }, nil)
	answers(t, control.Probe, func(ctx context.Context, _ none) ([]control.Check, error) { return b.Probe(ctx), nil }, nil)
	answers(t, control.Audit, plain(b.Audit), nil)
	does(t, control.Quit, app.Quit, nil)
	does(t, control.ShowWindow, func(context.Context, none) error { b.RequestWindow(); return nil }, nil)

	ops[string(control.CreateProfile)] = func(ctx context.Context, body []byte, person bool) (any, error) {
		request, err := decode[control.NewProfile](body)
		if err != nil {
			return nil, err
		}
		if person {
			return b.CreateProfile(ctx, request, "")
		}
		// The shell could make a profile with a tool as well, and would then need no grant for it.
		return b.CreateProfile(ctx, request, model.ShellClient)
	}
	answers(t, control.AttachProfile, b.AttachProfile, nil)
	answers(t, control.LabelProfile, plain(b.LabelProfile), b.LabelLoosens)
	answers(t, control.OpenProfile, named(b.OpenProfile), nil)
	answers(t, control.StopProfile, named(b.StopProfile), nil)
	does(t, control.ShowProfile, func(ctx context.Context, n control.Name) error { return b.ShowProfile(ctx, n.Name) }, nil)
	does(t, control.RemoveProfile, func(ctx context.Context, n control.Name) error { return b.RemoveProfile(ctx, n.Name) },
		func(n control.Name) string { return "remove the profile " + n.Name + " and any logins kept for it" })

	does(t, control.Pause, func(_ context.Context, s control.Scope) error { return b.SetPaused(s, true) }, nil)
	does(t, control.Resume, func(_ context.Context, s control.Scope) error { return b.SetPaused(s, false) }, b.ResumeLoosens)
	does(t, control.Kill, byName(b.Kill), nil)
	does(t, control.Confirm, quick(b.Answer), b.AnswerLoosens)
	does(t, control.ShowTab, func(ctx context.Context, n control.Name) error { return b.ShowTab(ctx, n.Name) }, nil)
	answers(t, control.Thumbnail, named(b.Thumbnail), func(n control.Name) string { return "see a picture of tab " + n.Name })
	does(t, control.TakeBack, byName(b.TakeBack), b.EndingLoosens)
	does(t, control.EndWorkspace, byName(b.EndWorkspace), b.EndingLoosens)

	does(t, control.AddClient, byName(b.AddClient), b.AdmittingLoosens)
	answers(t, control.IssueToken, func(_ context.Context, n control.Name) (string, error) { return b.IssueToken(n.Name) }, b.AdmittingLoosens)
	does(t, control.RevokeClient, byName(b.RevokeClient), nil)
	does(t, control.SetGrant, quick(b.SetGrant), b.GrantLoosens)
	does(t, control.RemoveGrant, quick(b.RemoveGrant), nil)
	does(t, control.RemoveAllowance, quick(b.RemoveAllowance), nil)

	does(t, control.SetRule, quick(b.SetRule), b.RuleLoosens)
	does(t, control.RemoveRule, quick(b.RemoveRule), b.RuleRemovalLoosens)
	does(t, control.AddFolder, byName(b.AddFolder), func(n control.Name) string { return "let agents read and write in " + n.Name })
	does(t, control.RemoveFolder, byName(b.RemoveFolder), nil)
	does(t, control.SetConfig, quick[home.Config](b.SetConfig), b.ConfigLoosens)
	does(t, control.SetAdsPower, b.SetAdsPower, func(control.AdsPowerLogin) string { return "change the connection to AdsPower" })
	answers(t, control.Pair, app.Pair, func(p control.Pairing) string { return "let cloud agents reach this computer through " + p.URL })
	does(t, control.Unpair, func(ctx context.Context, _ none) error { return app.Unpair(ctx) }, nil)
	return ops
}

type table struct {
	g   *Gateway
	ops map[string]operation
}

// answers adds an operation that has a reply.
func answers[In, Out any](t table, op control.Op[In, Out], run func(context.Context, In) (Out, error), loosens func(In) string) {
	t.ops[string(op)] = func(ctx context.Context, body []byte, person bool) (any, error) {
		in, err := decode[In](body)
		if err == nil && loosens != nil && !person {
			err = t.g.broker.ApproveChange(ctx, loosens(in))
		}
		if err != nil {
			return nil, err
		}
		return run(ctx, in)
	}
}

// does adds an operation that has none.
func does[In any](t table, op control.Op[In, none], run func(context.Context, In) error, loosens func(In) string) {
	answers(t, op, func(ctx context.Context, in In) (none, error) { return none{}, run(ctx, in) }, loosens)
}

func plain[In, Out any](run func(In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(_ context.Context, in In) (Out, error) { return run(in) }
}

func quick[In any](run func(In) error) func(context.Context, In) error {
	return func(_ context.Context, in In) error { return run(in) }
}

func byName(run func(string) error) func(context.Context, control.Name) error {
	return func(_ context.Context, n control.Name) error { return run(n.Name) }
}

func named[Out any](run func(context.Context, string) (Out, error)) func(context.Context, control.Name) (Out, error) {
	return func(ctx context.Context, n control.Name) (Out, error) { return run(ctx, n.Name) }
}

func decode[In any](body []byte) (in In, err error) {
	if err := json.Unmarshal(body, &in); err != nil {
		return in, model.Fail(model.InvalidArgument, "The request is not what this operation takes: %v. Correct it and send it again.", err)
	}
	return in, nil
}

func (g *Gateway) serveControl(w http.ResponseWriter, r *http.Request, op operation, person bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxControlBytes))
	if err != nil {
		refuse(w, http.StatusRequestEntityTooLarge, model.Fail(model.PayloadTooLarge, "A control request is at most %d bytes. Send a smaller one.", maxControlBytes))
		return
	}
	out, err := op(r.Context(), body, person)
	if err != nil {
		refuse(w, http.StatusConflict, err)
		return
	}
	respond(w, http.StatusOK, out)
}

func (g *Gateway) state() control.State {
	state := g.broker.State()
	state.MCPURL = g.runtime.MCPURL
	return state
}

// serveWatch sends the state at once and after changes. A slow watcher skips states, and queues none.
func (g *Gateway) serveWatch(w http.ResponseWriter, r *http.Request) {
	conn, ctx, hangUp := g.upgrade(w, r)
	if conn == nil {
		return
	}
	defer hangUp()
	go func() {
		// A watcher sends nothing, so this returns when it has gone.
		_, _, _ = conn.NextReader()
		hangUp()
	}()
	g.broker.Watch(ctx, func() bool {
		_ = conn.SetWriteDeadline(time.Now().Add(writeTimeout))
		return conn.WriteJSON(g.state()) == nil
	})
}
