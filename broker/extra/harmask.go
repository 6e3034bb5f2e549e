package extra

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

const masked = "MASKED"

// secretName matches the name of a header, parameter or field that may hold a secret.
const secretName = `(?i:[\w.%\[\]-]*(?:authori[sz]|authentic|cookie|pass|pwd|secret|token|session|credential|signature|csrf|xsrf|jwt|api.?key|card|cv[vc]|otp)[\w.%\[\]-]*|(?:x-)?auth|pw|pin|key|sig|sid|code)`

var (
	secretHeader    = lazyRegexp(`^` + secretName + `$`)
	secretParameter = lazyRegexp(`([?&#;]` + secretName + `=)[^&#;]*|(//)[^/?#@]*(@)`)
	secretField     = lazyRegexp(`("` + secretName + `"\s*:\s*)"(?:[^"\\]|\\.)*"`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func maskURL(address string) string {
	return secretParameter().ReplaceAllString(address, "${1}${2}"+masked+"${3}")
}

// maskHeader also treats the value as a URL, for Referer, Location and their like.
func maskHeader(name, value string) string {
	if secretHeader().MatchString(name) && !hasText(name, "Access-Control-") {
		return masked
	}
	return maskURL(value)
}

// maskFields masks the JSON fields in a text that have a secret's name.
func maskFields(text string) string {
	return secretField().ReplaceAllString(text, `${1}"`+masked+`"`)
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
			fields[i] = masked
			if name, _, named := strings.Cut(field, "="); named {
				fields[i] = name + "=" + masked
			}
		}
		return strings.Join(fields, "&")
	}
	return masked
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
		return masked
	}
	return value
}
