package rawcdp

import (
	"bytes"
	"encoding/json"
	"strings"
)

// WithoutCookies takes cookies out of the event or result of a method that may carry them.
func WithoutCookies(method string, params json.RawMessage) json.RawMessage {
	if !strings.HasPrefix(method, "Network.") && !strings.HasPrefix(method, "Fetch.") {
		return params
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(params))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return json.RawMessage("{}")
	}
	cleaned, _ := json.Marshal(strip(value))
	return cleaned
}

func strip(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			// The raw header texts repeat the headers, cookies and all.
			if name := strings.ToLower(key); strings.Contains(name, "cookie") || strings.HasSuffix(name, "headerstext") {
				delete(value, key)
			} else {
				value[key] = strip(inner)
			}
		}
	case []any:
		kept := value[:0]
		for _, item := range value {
			header, _ := item.(map[string]any)
			if name, _ := header["name"].(string); !strings.HasSuffix(strings.ToLower(name), "cookie") {
				kept = append(kept, strip(item))
			}
		}
		return kept
	}
	return value
}
