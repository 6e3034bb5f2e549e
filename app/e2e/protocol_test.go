package e2e

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"tabwarden/app/apptest"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

// request makes one HTTP request of the broker. headers are pairs of a name and a value.
func request(t *testing.T, address, body string, headers ...string) (status int, reply string) {
	t.Helper()
	r, err := http.NewRequestWithContext(browsertest.Context(t), http.MethodPost, address, strings.NewReader(body))
	must(t, err)
	r.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		if r.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			r.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(r)
	must(t, err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestTheListenerIsOnLoopbackAndRefusesStrangersOnEveryRoute(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	runtime := app.Client(t).Runtime()
	if host, _, _ := net.SplitHostPort(runtime.Address); host != "127.0.0.1" {
		t.Errorf("it listens on %s", runtime.Address)
	}
	ours := []string{"Authorization", "Bearer " + runtime.Token}
	agents := []string{"Authorization", "Bearer " + apptest.Do(t, app, control.IssueToken, control.Name{Name: "web"})}
	for _, route := range []string{model.RouteHealth, model.RouteMCP, model.RouteAgent, model.RouteExtension, model.RouteWatch, model.RouteControl + "status", "/other"} {
		want := func(status int, headers ...string) {
			if got, reply := request(t, "http://"+runtime.Address+route, "{}", headers...); got != status {
				t.Errorf("%s with %q: %d %s, want %d", route, headers, got, reply, status)
			}
		}
		want(http.StatusForbidden, append(ours, "Host", "rebound.example")...)
		for _, origin := range []string{"https://page.example", "null", "http://localhost:1", "chrome-extension://other"} {
			want(http.StatusForbidden, append(ours, "Origin", origin)...)
		}
		if route != model.RouteHealth {
			want(http.StatusUnauthorized)
			want(http.StatusUnauthorized, "Authorization", "Bearer wrong")
		}
		if route != model.RouteHealth && route != model.RouteMCP {
			want(http.StatusUnauthorized, agents...)
		}
	}

	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	if status, _ := request(t, runtime.MCPURL, `{"pad":"`+strings.Repeat("x", 9<<20)+`"}`, agents...); status != http.StatusRequestEntityTooLarge {
		t.Errorf("an oversize request got %d", status)
	}
	before, _ := request(t, runtime.MCPURL, ping, agents...)
	app.Run(t, "clients", "revoke", "web")
	if after, _ := request(t, runtime.MCPURL, ping, agents...); before != http.StatusOK || after != http.StatusUnauthorized {
		t.Errorf("the token got %d, and after its revocation %d", before, after)
	}
}

func TestEveryProtocolRevisionWorksOverBothTransports(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	token := apptest.Do(t, app, control.IssueToken, control.Name{Name: "web"})
	for _, version := range mcp.ValidProtocolVersions {
		stdio, err := mcpclient.NewStdioMCPClient(app.Program, app.Env, "mcp")
		must(t, err)
		web, err := mcpclient.NewStreamableHttpClient(app.State(t).MCPURL, transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
		must(t, err)
		for _, connection := range []*mcpclient.Client{stdio, web} {
			ctx := browsertest.Context(t)
			must(t, connection.Start(ctx))
			hello, err := connection.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
				ProtocolVersion: version, ClientInfo: mcp.Implementation{Name: "revisions", Version: "1"},
			}})
			must(t, err)
			tools, err := connection.ListTools(ctx, mcp.ListToolsRequest{})
			must(t, err)
			result, err := connection.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "browser_tabs", Arguments: apptest.Args{"action": "list"}}})
			if err != nil || result.IsError || len(result.Content) != 1 || result.StructuredContent != nil || len(tools.Tools) != 12 || hello.ProtocolVersion != version {
				t.Errorf("%s: agreed on %s, %d tools, %+v, %v", version, hello.ProtocolVersion, len(tools.Tools), result, err)
			}
			connection.Close()
		}
	}
	if len(app.Processes("--user-data-dir")) > 0 {
		t.Error("a browser was started for nothing")
	}
}

// The suite's other scenarios need prompts, resources, logging, completion or its own test tools.
func TestTheConformanceSuitePasses(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	token := apptest.Do(t, app, control.IssueToken, control.Name{Name: "conformance"})
	broker := app.Client(t).Runtime().Address
	// The suite cannot send a token. Its own address stands for the broker's; a foreign one passes as it is.
	var proxy *httptest.Server
	proxy = httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		translate := strings.NewReplacer(proxy.Listener.Addr().String(), broker).Replace
		r.SetURL(&url.URL{Scheme: "http", Host: broker})
		r.Out.Host = translate(r.In.Host)
		r.Out.Header.Set("Authorization", "Bearer "+token)
		if origin := r.In.Header.Get("Origin"); origin != "" {
			r.Out.Header.Set("Origin", translate(origin))
		}
	}})
	defer proxy.Close()
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		suite := exec.CommandContext(browsertest.Context(t), "node", "conformance.mjs", "server", "--url", proxy.URL+"/mcp?tools=page,broker,extra", "--scenario", scenario)
		suite.Dir = "testdata"
		if output, err := suite.CombinedOutput(); err != nil || !strings.Contains(string(output), " 0 failed") {
			t.Errorf("%s: %v\n%.3000s", scenario, err, output)
		}
	}
}

func TestCodexThreadsOnOneConnectionAreSessionsOfTheirOwn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	agent := app.Agent(t, "codex")
	call := func(thread, tool string, args any) string {
		result, err := agent.MCP.CallTool(browsertest.Context(t), mcp.CallToolRequest{Params: mcp.CallToolParams{
			Name: tool, Arguments: args, Meta: &mcp.Meta{AdditionalFields: apptest.Args{"threadId": thread}},
		}})
		must(t, err)
		encoded, _ := json.Marshal(result)
		return gjson.GetBytes(encoded, "content.0.text").Str
	}
	wantIn(t, call("one", "browser_open", model.OpenArgs{URL: "about:blank"}), "tab t1 ")
	wantIn(t, call("two", "browser_read", model.ReadArgs{Tab: "t1"}), "TAB_HELD")
	wantIn(t, call("one", "browser_tabs", model.TabsArgs{Action: "list"}), "tab t1 ")
}
