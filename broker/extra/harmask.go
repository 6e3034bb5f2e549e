package extra

import (
	"encoding/json"
	"net/url"
	"strings"

	"tabwarden/broker/page/redact"
)

// masker hides the secrets in a text, as the page's logs do.
type masker func(string) string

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
