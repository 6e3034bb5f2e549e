package relay_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/relay"
)

func TestAClientOfTheNewestRevisionReadsRepliesAndFailures(t *testing.T) {
	t.Parallel()
	desktop, agent := embedded(t, relay.Config{}).pair("laptop")
	connection, err := client.NewStreamableHttpClient(agent.URL, transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + agent.Token}))
	must(t, err)
	defer connection.Close()
	must(t, connection.Start(t.Context()))
	hello, err := connection.Initialize(t.Context(), mcp.InitializeRequest{})
	must(t, err)
	if hello.ProtocolVersion != mcp.LATEST_PROTOCOL_VERSION {
		t.Errorf("the revision is %s", hello.ProtocolVersion)
	}
	call := func(text string) (string, bool) {
		result, err := connection.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "echo", Arguments: map[string]any{"text": text}}})
		must(t, err)
		return mcp.GetTextFromContent(result.Content[0]), result.IsError
	}
	for _, text := range []string{"small", strings.Repeat("large\n\n", 170_000)} {
		if got, failed := call(text); got != text || failed {
			t.Errorf("sent %d bytes and got %d: %.80q", len(text), len(got), got)
		}
	}
	for _, sent := range []int{0, 4 << 20} {
		desktop.Handle(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, resultStart, strings.Repeat("x", sent))
			panic(http.ErrAbortHandler)
		})
		if got, failed := call("cut off"); !failed || !strings.HasPrefix(got, "OUTCOME_UNKNOWN: ") {
			t.Errorf("a reply cut off after %d bytes reads %.80q", sent, got)
		}
	}
}
