package client

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"unicode"

	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/model"
)

// AllTools names every tool set.
const AllTools = "page,broker,extra"

// Transport makes one MCP tool call. The CallTool method of an mcp-go client is one.
type Transport func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error)

// Session calls tools as one conversation of one client. It is safe for concurrent use.
type Session struct {
	Transport Transport
	// OnPending, if set, hears each time that a call is still going on or waits for the person.
	OnPending func(Pending)
}

// Session returns the session of that name, which sees the tabs that it opened earlier, in any
// process. The person sees the client's name, and grants profiles to it. An empty session is the
// client's standing one.
func (c *Client) Session(client, session string) *Session {
	return &Session{Transport: func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		header, err := CallerHeader(model.Caller{Client: client, Session: session})
		if err != nil {
			return nil, err
		}
		call := map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "id": 1, "method": mcp.MethodToolsCall, "params": request.Params}
		var response struct {
			Result *json.RawMessage
			Error  struct{ Message string }
		}
		if err := c.post(ctx, model.RouteMCP+"?tools="+AllTools, header, call, &response); err != nil {
			return nil, err
		}
		if response.Result == nil {
			return nil, model.Fail(model.InvalidArgument, "%s. Run tabwarden tools for the list.", response.Error.Message)
		}
		return mcp.ParseCallToolResult(response.Result)
	}}
}

// CallerHeader returns the request headers that say who calls.
func CallerHeader(caller model.Caller) (http.Header, error) {
	header := http.Header{}
	for name, value := range map[string]string{
		model.HeaderClient: caller.Client, model.HeaderSession: caller.Session, model.HeaderParentSession: caller.Parent,
	} {
		if strings.ContainsFunc(value, unicode.IsControl) {
			return nil, model.Fail(model.InvalidArgument, "The name %q holds a control character. Choose a plain one.", value)
		}
		if value != "" {
			header.Set(name, value)
		}
	}
	return header, nil
}

// Call calls a tool and follows pending replies until it ends. args is anything that marshals to
// a JSON object, such as a model.ActArgs or a map. A tool's failure is a *model.Problem, and the
// Reply beside it says how far the call got.
func (s *Session) Call(ctx context.Context, tool string, args any) (Reply, error) {
	var news []string
	for {
		reply, err := s.Begin(ctx, tool, args)
		news = append(news, reply.News...)
		if err != nil || reply.Pending == nil {
			reply.News = news
			return reply, err
		}
		if s.OnPending != nil {
			s.OnPending(*reply.Pending)
		}
		tool, args = "browser_wait", map[string]string{"request": reply.Pending.Request}
	}
}

// Begin is Call without the waiting: the Reply may be Pending.
func (s *Session) Begin(ctx context.Context, tool string, args any) (Reply, error) {
	result, err := s.Transport(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return Reply{}, err
	}
	return readResult(result)
}
