//go:build wine

package winetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/browser/browsertest"
)

// agent is a real MCP client of the Windows adapter, with a site to order from.
type agent struct {
	mcp    *mcpclient.Client
	site   string
	mutex  sync.Mutex
	orders map[string]int
}

const orderForm = `<!doctype html><meta charset="utf-8"><title>Shop</title>
<form method="post"><label>Item <input name="item"></label> <button>Send</button></form>`

func startAgent(t *testing.T, command string, args []string) *agent {
	a := &agent{orders: map[string]int{}}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			fmt.Fprint(w, orderForm)
			return
		}
		a.mutex.Lock()
		defer a.mutex.Unlock()
		a.orders[r.FormValue("item")]++
		fmt.Fprint(w, "<!doctype html><h1>Thank you</h1>")
	}))
	t.Cleanup(site.Close)
	client, err := mcpclient.NewStdioMCPClient("wine", nil, append([]string{command}, args...)...)
	must(t, err)
	a.mcp, a.site = client, site.URL
	t.Cleanup(func() { _ = client.Close() })
	_, err = client.Initialize(browsertest.Context(t), mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "test", Version: "1"}}})
	must(t, err)
	return a
}

func (a *agent) call(t *testing.T, tool string, args map[string]any) string {
	t.Helper()
	result, err := a.mcp.CallTool(browsertest.Context(t), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	must(t, err)
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		t.Fatalf("%s: %s", tool, text)
	}
	if rest, pending := strings.CutPrefix(text, "pending "); pending {
		request, _, _ := strings.Cut(rest, ":")
		return a.call(t, "browser_wait", map[string]any{"request": request})
	}
	return text
}

// open returns a new tab on the order form.
func (a *agent) open(t *testing.T, profile string) string {
	t.Helper()
	return strings.Fields(a.call(t, "browser_open", map[string]any{"url": a.site, "profile": profile}))[1]
}

// order sends the form in a tab, and checks that the site got it exactly once.
func (a *agent) order(t *testing.T, tab, item string) {
	t.Helper()
	reply := a.call(t, "browser_act", map[string]any{"tab": tab, "steps": []map[string]any{
		{"do": "fill", "name": "Item", "text": item}, {"do": "click", "name": "Send"},
	}})
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !strings.Contains(reply, "Thank you") || a.orders[item] != 1 {
		t.Errorf("the site has the orders %v, and the reply is %s", a.orders, reply)
	}
}
