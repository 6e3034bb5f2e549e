package relay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"tabwarden/broker/model"
	"tabwarden/broker/relay/hub"
	"tabwarden/broker/remote/wire"
)

const (
	// maxHeldBytes is how much of a reply is held back to see that it is whole. The rest is streamed.
	maxHeldBytes = 1 << 20
	eventStream  = "text/event-stream"
	// jsonRPCServerError is the code that JSON-RPC leaves to servers.
	jsonRPCServerError = -32000
)

// reply answers one MCP request, and can report a failure however far the answer has got. For that,
// a reply too large to hold goes out as a server-sent event, which can be taken back halfway.
type reply struct {
	w         http.ResponseWriter
	to        message
	canStream bool
	begun     bool
}

func acceptsEvents(request *http.Request) bool {
	return strings.Contains(strings.Join(request.Header.Values("Accept"), ","), eventStream)
}

func isEvents(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), eventStream)
}

// pass sends the desktop's response on.
func (r *reply) pass(response *http.Response) error {
	if isEvents(response.Header) {
		return r.stream(response, response.Body)
	}
	held, err := io.ReadAll(io.LimitReader(response.Body, maxHeldBytes))
	if err != nil {
		return err
	}
	if len(held) < maxHeldBytes {
		r.begin(response)
		_, _ = r.w.Write(held) // the call was answered, whether or not the agent is still there
		return nil
	}
	body := io.MultiReader(bytes.NewReader(held), response.Body)
	if r.canStream {
		// The desktop writes JSON on one line.
		response.Header.Set("Content-Type", eventStream)
		body = io.MultiReader(strings.NewReader("event: message\ndata: "), body, strings.NewReader("\n\n"))
	}
	return r.stream(response, body)
}

func (r *reply) stream(response *http.Response, body io.Reader) error {
	r.begin(response)
	return hub.Stream(r.w, body)
}

func (r *reply) begin(response *http.Response) {
	r.begun = true
	header := r.w.Header()
	wire.CopyHeaders(header, response.Header)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Accel-Buffering", "no") // or nginx would spool a large reply to disk
	r.w.WriteHeader(response.StatusCode)
}

// fail answers in MCP's own terms. It returns the problem if only an HTTP status can tell it.
func (r *reply) fail(problem *model.Problem) error {
	switch {
	case r.begun && isEvents(r.w.Header()):
		// Renaming the unfinished event makes the client skip it.
		failure, _ := json.Marshal(r.failure(problem))
		fmt.Fprintf(r.w, "\nevent: cut-off\n\nevent: message\ndata: %s\n\n", failure)
	case r.begun:
		panic(http.ErrAbortHandler) // so that half a reply cannot pass for a whole one
	case r.to.ID == nil || r.to.Method == "":
		return problem
	default:
		writeJSON(r.w, http.StatusOK, r.failure(problem))
	}
	return nil
}

// failure is a tool error for a tool call, so that the model reads it and the client does not retry.
func (r *reply) failure(problem *model.Problem) map[string]any {
	failure := map[string]any{"jsonrpc": "2.0", "id": r.to.ID}
	if r.to.Method == "tools/call" {
		text := map[string]string{"type": "text", "text": problem.Error()}
		failure["result"] = map[string]any{"resultType": "complete", "isError": true, "content": []any{text}}
	} else {
		failure["error"] = map[string]any{"code": jsonRPCServerError, "message": problem.Error()}
	}
	return failure
}
