package extra

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"tabwarden/broker/page/redact"
)

// masker hides the secrets in a text.
type masker func(string) string

// urlParameter also matches in an address that is encoded inside another, in HTML or in JSON.
var urlParameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([?&#;]|%3F|%26|\\u0026)([\w.-]+)(=|%3D)((?:[\w.~+/=-]|%2[BF]|%3D)+)`)
})

// maskTokens hides the parameters that a sign-in or a signed link would carry. A file is passed on
// more readily than a log, so here a value's looks are enough.
func maskTokens(text string) string {
	const shortestCode, shortestOpaque = 4, 16
	return urlParameter().ReplaceAllStringFunc(text, func(parameter string) string {
		parts := urlParameter().FindStringSubmatch(parameter)
		name, value := parts[2], parts[4]
		isPath := strings.HasPrefix(value, "/") || strings.HasPrefix(strings.ToUpper(value), "%2F")
		opaque := len(value) >= shortestOpaque && !isPath && (strings.ContainsAny(value, "0123456789") || value[1:] != strings.ToLower(value[1:]))
		if opaque || strings.EqualFold(name, "code") && len(value) >= shortestCode {
			return parts[1] + name + parts[3] + redact.Mark
		}
		return parameter
	})
}

func (mask masker) url(address string) string {
	return strings.ReplaceAll(mask(address), redact.Mark, url.QueryEscape(redact.Mark))
}

func (mask masker) header(name, value string) string {
	if named := name + "=value"; redact.Named(named) != named && !hasText(name, "Access-Control-") {
		return redact.Mark
	}
	return mask(value)
}

// fieldNamesOnly keeps the shape of a request's body and none of its values: a name does not tell
// whether its field held a password.
func fieldNamesOnly(body, contentType string) string {
	var document any
	switch {
	case body == "":
		return ""
	case json.Unmarshal([]byte(body), &document) == nil:
		shape, _ := json.Marshal(shapeOf(document))
		return string(shape)
	case strings.HasPrefix(contentType, "application/x-www-form-urlencoded"):
		fields := strings.Split(body, "&")
		for i, field := range fields {
			fields[i] = redact.Mark
			if name, _, named := strings.Cut(field, "="); named {
				fields[i] = name + "=" + redact.Mark
			}
		}
		return strings.Join(fields, "&")
	}
	return redact.Mark
}

func shapeOf(value any) any {
	switch value := value.(type) {
	case object:
		for name, field := range value {
			value[name] = shapeOf(field)
		}
	case []any:
		for i, item := range value {
			value[i] = shapeOf(item)
		}
	case string, float64:
		return redact.Mark
	}
	return value
}
