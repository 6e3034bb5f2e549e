package adapter

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"tabwarden/broker/gateway"
	"tabwarden/broker/model"
)

// answerOffline answers a request without a broker. A client that starts meanwhile still gets its
// tools, so it needs no restart later, and each call fails with the reason.
func answerOffline(ctx context.Context, sets string, request []byte, reason error) []byte {
	standIn := server.NewMCPServer("tabwarden", model.Version, server.WithInstructions(gateway.Instructions), server.WithToolCapabilities(false))
	tools, _ := gateway.Tools(sets) // Run has checked the sets.
	for _, tool := range tools {
		standIn.AddTool(tool, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultError(model.AsProblem(reason).Error()), nil
		})
	}
	answer, _ := json.Marshal(standIn.HandleMessage(ctx, request))
	return answer
}
