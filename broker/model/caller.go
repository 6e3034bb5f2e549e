package model

// Caller says who makes a call. It comes from the connection, never from a tool's arguments.
type Caller struct {
	// Client names the agent program.
	Client string
	// Remote is set for a client that came through the relay.
	Remote bool
	// Session tells the client's conversations apart. Empty is its standing session.
	Session string
	// Parent is the Session of the agent that started this one, if any.
	Parent string
}

// The request headers that carry a Caller.
const (
	HeaderClient        = "X-Tabwarden-Client"
	HeaderSession       = "X-Tabwarden-Runtime-Session"
	HeaderParentSession = "X-Tabwarden-Parent-Runtime-Session"
)

// The routes of the broker's loopback listener.
const (
	// RouteHealth needs no token. With ?nonce= it proves that the listener is this home's broker.
	RouteHealth = "/health"
	// RouteMCP is MCP over streamable HTTP. ?tools= chooses the tool sets.
	RouteMCP = "/mcp"
	// RouteAgent is the stdio adapter's WebSocket: one JSON-RPC message in each text message.
	RouteAgent = "/agent"
	// RouteExtension is the native host's WebSocket.
	RouteExtension = "/relay"
	// RouteControl, followed by an operation's name, is the control API.
	RouteControl = "/control/"
	// RouteWatch is a WebSocket that sends the whole state at once and after every change.
	RouteWatch = "/watch"
)

// ShellClient is the client as which the shell commands call tools.
const ShellClient = "cli"
