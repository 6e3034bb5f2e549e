// Package e2e tests the whole product: the real executable, Chromium, the extension and MCP clients.
package e2e
