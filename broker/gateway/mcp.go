package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"tabwarden/broker/model"
)

// maxRequestBytes bounds one MCP request. Files travel by path, so none needs more.
const maxRequestBytes = 8 << 20

// face is the MCP server of one choice of tool sets.
type face struct {
	sets string
	mcp  *server.MCPServer
	http *server.StreamableHTTPServer
}

// exchange is what a transport tells a tool's handler about one request.
type exchange struct {
	caller model.Caller
	// lifetime, if set, ends the call in place of MCP's own cancellation.
	lifetime context.Context
	// keepAlive, if set, ties the call's session to the connection.
	keepAlive func(model.Caller)
	// onAdmitted, if set, lets the connection read its next request.
	onAdmitted func()
	// afterReply, if set by the handler, hears whether the reply was sent.
	afterReply func(sent bool)
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func (e *exchange) admitted() {
	if e.onAdmitted != nil {
		e.onAdmitted()
	}
}

func (e *exchange) replied(sent bool) {
	if e.afterReply != nil {
		e.afterReply(sent)
	}
}

// faceFor returns the server for the tool sets that a request names, making it on first use.
func (g *Gateway) faceFor(r *http.Request) (*face, error) {
	sets, err := parseSets(strings.Join(r.URL.Query()["tools"], ","))
	if err != nil {
		return nil, err
	}
	key := strings.Join(sets, ",")
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.faces[key] != nil {
		return g.faces[key], nil
	}
	options := []server.ServerOption{server.WithToolCapabilities(false), server.WithRecovery()}
	if slices.Contains(sets, pageSet) {
		options = append(options, server.WithInstructions(Instructions))
	}
	f := &face{sets: key, mcp: server.NewMCPServer("tabwarden", model.Version, options...)}
	for _, t := range toolsOf(sets) {
		f.mcp.AddTool(t.definition(), g.handlerOf(t))
	}
	f.http = server.NewStreamableHTTPServer(f.mcp,
		server.WithStateLess(true), server.WithDisableStreaming(true), server.WithMaxRequestBodyBytes(maxRequestBytes))
	g.faces[key] = f
	return f, nil
}

func (g *Gateway) handlerOf(t tool) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		e := exchangeOf(ctx)
		if e.lifetime != nil {
			ctx = e.lifetime
		}
		caller := e.caller
		if meta := request.Params.Meta; meta != nil {
			if thread, _ := meta.AdditionalFields["threadId"].(string); thread != "" && thread != caller.Session {
				caller.Session, caller.Parent = thread, ""
			}
		}
		if e.keepAlive != nil {
			e.keepAlive(caller)
		}
		raw, _ := request.GetRawArguments().(json.RawMessage)
		return t.call(ctx, g.broker, caller, raw), nil
	}
}

// serveMCP answers one request of streamable HTTP.
func (g *Gateway) serveMCP(w http.ResponseWriter, r *http.Request, caller model.Caller) {
	f, err := g.faceFor(r)
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	g.broker.Introduce(caller, f.sets)
	e := &exchange{caller: caller}
	// Without sessions, request IDs of different clients collide, and one's cancellation would end
	// another's call. So over HTTP only hanging up cancels.
	e.lifetime = context.WithValue(r.Context(), exchangeKey{}, e)
	f.http.ServeHTTP(w, r.WithContext(e.lifetime))
	e.replied(r.Context().Err() == nil)
}

// Remote returns the MCP endpoint for an app that came through the relay.
func (g *Gateway) Remote(app string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller := callerOf(r, app)
		caller.Remote = true
		g.serveMCP(w, r, caller)
	})
}

func callerOf(r *http.Request, client string) model.Caller {
	return model.Caller{Client: client, Session: r.Header.Get(model.HeaderSession), Parent: r.Header.Get(model.HeaderParentSession)}
}
