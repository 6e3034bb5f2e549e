package apptest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// Args are a tool's arguments, for when no struct of package model fits.
type Args = map[string]any

// Agent is a real MCP client with every tool set. Its methods fail the test that made it; from
// another goroutine, use Try or Session.
type Agent struct {
	MCP     *mcpclient.Client
	Session *client.Session
	t       testing.TB
}

// Agent launches "tabwarden mcp" and announces that name. env are more variables, such as
// TABWARDEN_SESSION=one. It starts the broker if none runs.
func (a *App) Agent(t testing.TB, name string, env ...string) *Agent {
	t.Helper()
	launch := func(context.Context, string, []string, []string) (*exec.Cmd, error) {
		cmd := a.Command(context.Background(), "mcp", "--tools", client.AllTools)
		cmd.Env = append(cmd.Env, env...)
		return cmd, nil
	}
	return Greet(t, name, mcpclient.NewClient(transport.NewStdioWithOptions(a.Program, nil, nil, transport.WithCommandFunc(launch))))
}

// HTTPAgent connects over streamable HTTP with a token of its own.
func (a *App) HTTPAgent(t testing.TB, name string) *Agent {
	t.Helper()
	token := Do(t, a, control.IssueToken, control.Name{Name: name})
	connection, err := mcpclient.NewStreamableHttpClient(a.State(t).MCPURL+"?tools="+client.AllTools,
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	if err != nil {
		t.Fatal(err)
	}
	return Greet(t, name, connection)
}

// Greet starts and initializes any MCP client, such as one that goes through a relay, and closes it with the test.
func Greet(t testing.TB, name string, connection *mcpclient.Client) *Agent {
	t.Helper()
	t.Cleanup(func() { connection.Close() })
	err := connection.Start(context.Background())
	if err == nil {
		hello := mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: name, Version: "1"}}}
		_, err = connection.Initialize(browsertest.Context(t), hello)
	}
	if err != nil {
		t.Fatalf("connect %s: %v", name, err)
	}
	return &Agent{MCP: connection, Session: &client.Session{Transport: connection.CallTool}, t: t}
}

// Try calls a tool and follows pending replies.
func (g *Agent) Try(tool string, args any) (client.Reply, error) {
	ctx, cancel := context.WithTimeout(context.Background(), browsertest.Patience)
	defer cancel()
	return g.Session.Call(ctx, tool, args)
}

// Call is Try for a call that must succeed.
func (g *Agent) Call(tool string, args any) client.Reply {
	g.t.Helper()
	reply, err := g.Try(tool, args)
	if err != nil {
		g.t.Fatalf("%s %+v: %v\n%s", tool, args, err, reply.Body)
	}
	return reply
}

// Fails is Try for a call that must fail with that code.
func (g *Agent) Fails(code model.Code, tool string, args any) client.Reply {
	g.t.Helper()
	reply, err := g.Try(tool, args)
	if !model.HasCode(err, code) {
		g.t.Fatalf("%s %+v ended with %v, want %s\n%s", tool, args, err, code, reply.Body)
	}
	return reply
}

// Pending makes a call that must reply "pending", and returns the arguments with which browser_wait continues it.
func (g *Agent) Pending(tool string, args any) model.WaitArgs {
	g.t.Helper()
	reply, err := g.Session.Begin(browsertest.Context(g.t), tool, args)
	if err != nil || reply.Pending == nil {
		g.t.Fatalf("%s %+v is not pending: %v\n%s", tool, args, err, reply.Text)
	}
	return model.WaitArgs{Request: reply.Pending.Request}
}

// Open opens a tab in the only profile, or else in a new one.
func (g *Agent) Open(url string) client.Reply {
	g.t.Helper()
	return g.Call("browser_open", model.OpenArgs{URL: url})
}

// Act runs steps that must succeed.
func (g *Agent) Act(tab string, steps ...model.Step) client.Reply {
	g.t.Helper()
	return g.Call("browser_act", model.ActArgs{Tab: tab, Steps: steps})
}

// Eval returns a script's value as JSON.
func (g *Agent) Eval(tab, script string) string {
	g.t.Helper()
	return g.Call("browser_evaluate", model.EvaluateArgs{Tab: tab, Script: script}).Body
}

// Ref returns the ref of the one element in a reply with that role and name.
func (g *Agent) Ref(reply client.Reply, role, name string) string {
	g.t.Helper()
	ref, err := reply.Ref(role, name)
	if err != nil {
		g.t.Fatalf("%v\n%s", err, reply.Text)
	}
	return ref
}

// Page serves that HTML at every path until the test ends, and returns its URL.
func Page(t testing.TB, html string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, html)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// AwaitBroker returns once a call gets through. One sent just as the broker dies has an unknown outcome.
func (g *Agent) AwaitBroker() {
	g.t.Helper()
	browsertest.Eventually(g.t, "the agent reaches a broker", func() bool {
		_, err := g.Try("browser_profiles", model.ProfilesArgs{Action: "list"})
		return err == nil
	})
}
