package cli_test

import (
	"strings"
	"testing"

	"tabwarden/app/apptest"
)

// BenchmarkWarmEval times a whole command, from spawn to exit, with a tab open.
func BenchmarkWarmEval(b *testing.B) {
	app := apptest.New(b, apptest.Options{})
	app.Run(b, "open", apptest.Page(b, "<title>Warm</title>"))
	for b.Loop() {
		if value := app.Run(b, "eval", "1+1"); value != "2\n" {
			b.Fatalf("1+1 is %q", value)
		}
	}
}

// BenchmarkSpawnToToolsList times an adapter from spawn to exit, with a broker running.
func BenchmarkSpawnToToolsList(b *testing.B) {
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","clientInfo":{"name":"bench"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}`
	app := apptest.New(b, apptest.Options{})
	app.Run(b, "start")
	for b.Loop() {
		adapter := app.Command(b.Context(), "mcp")
		adapter.Stdin = strings.NewReader(requests)
		if answers, err := adapter.Output(); err != nil || !strings.Contains(string(answers), `"browser_open"`) {
			b.Fatalf("%v: %s", err, answers)
		}
	}
}
