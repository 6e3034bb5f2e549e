package adapter

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"tabwarden/broker/model"
)

// requestID is a JSON-RPC id by its value, since the broker may spell it otherwise than the client did.
type requestID struct {
	kind   gjson.Type
	text   string
	number float64
}

func idOf(id gjson.Result) requestID { return requestID{id.Type, id.Str, id.Num} }

// message is one line from the client.
type message struct {
	raw    []byte
	id     gjson.Result
	method mcp.MCPMethod
}

// awaitsAnswer is false for notifications, responses, and the one request that stays open for good.
func (m message) awaitsAnswer() bool {
	return m.id.Exists() && m.method != "" && m.method != mcp.MethodSubscriptionsListen
}

// readLine returns the next line. Of one over the limit it keeps only a little more than the limit.
func readLine(in *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := in.ReadSlice('\n')
		if len(line) <= model.MaxMessageBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			// PowerShell starts what it pipes with a byte order mark.
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))), err
		}
	}
}

// parse returns the message, or the JSON-RPC error that answers it.
func parse(line []byte) (message, []byte) {
	fields := gjson.GetManyBytes(line, "id", "method", "jsonrpc")
	id, method, version := fields[0], fields[1], fields[2]
	validID := id.Type == gjson.String || id.Type == gjson.Number
	refuse := func(code int, why string) (message, []byte) {
		rawID := json.RawMessage("null")
		if validID && code != mcp.PARSE_ERROR && json.Valid([]byte(id.Raw)) {
			rawID = json.RawMessage(id.Raw)
		}
		answer, _ := json.Marshal(map[string]any{
			"jsonrpc": mcp.JSONRPC_VERSION, "id": rawID, "error": map[string]any{"code": code, "message": why},
		})
		return message{}, answer
	}
	switch {
	case len(line) > model.MaxMessageBytes:
		return refuse(mcp.INVALID_REQUEST, fmt.Sprintf("%s: The message is over %d MB. Send less at a time.", model.PayloadTooLarge, model.MaxMessageBytes>>20))
	case !json.Valid(line):
		return refuse(mcp.PARSE_ERROR, "The line is not JSON. Send one JSON-RPC message on each line.")
	case version.Str != mcp.JSONRPC_VERSION, id.Exists() && !validID:
		return refuse(mcp.INVALID_REQUEST, `A message is one object with "jsonrpc":"2.0", and its id is a string or a number.`)
	case method.Str == "" && !gjson.GetBytes(line, "result").Exists() && !gjson.GetBytes(line, "error").Exists():
		return refuse(mcp.INVALID_REQUEST, "The message has no method.")
	}
	return message{raw: line, id: id, method: mcp.MCPMethod(method.Str)}, nil
}
