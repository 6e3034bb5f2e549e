package relaytest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Agent calls tools with a bearer token.
type Agent struct {
	URL, Token string
	// HTTP is nil for the default client.
	HTTP *http.Client
}

// Request returns a tools/call request, which the caller may change before sending it.
func (a Agent) Request(tool string, arguments any) *http.Request {
	body, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": map[string]any{"name": tool, "arguments": arguments}})
	request, _ := http.NewRequest(http.MethodPost, a.URL, bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+a.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	return request
}

// Call passes a text to one of a Desktop's tools.
func (a Agent) Call(tool, text string) string {
	return a.Send(a.Request(tool, map[string]string{"text": text}))
}

// Send returns the text of the tool's result. Any other ending reads "HTTP 401 CODE" or "failed: why".
func (a Agent) Send(request *http.Request) string {
	response, err := cmp.Or(a.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return "failed: " + err.Error()
	}
	defer response.Body.Close()
	return Result(response)
}

// Result reads a response as Send does.
func Result(response *http.Response) string {
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return "failed: " + err.Error()
	}
	body := string(data)
	if response.StatusCode != http.StatusOK {
		return fmt.Sprintf("HTTP %d %s", response.StatusCode, gjson.Get(body, "code"))
	}
	if response.Header.Get("Content-Type") == "text/event-stream" {
		body = body[strings.LastIndex(body, "\ndata: ")+len("\ndata: "):]
	}
	if !gjson.Valid(body) {
		return "failed: the reply is not JSON"
	}
	return gjson.Get(body, "result.content.0.text").String()
}
