// Package redact keeps secrets out of what a page logs, sends and receives. It knows a secret by the
// name that it goes under, or by having seen it in a field.
package redact

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

const (
	// A secret has to be this long to be remembered, and longer to be told apart inside a word.
	shortest, distinctive = 3, 6
	longest               = 4096
	maxSecrets            = 500

	secretName = `(?:(?:passw(?:or)?d|passcode|passphrase|secret|authorization|cookie|credential)[\w\]%-]*|` +
		`token|[cx]srf|signature|api.?key|jwt|sess(?:ion)?.?id|card.?(?:number|num|no)|\b(?:pass|pwd?|pin|t?otp|cv[vc]2?|sid|session|auth))`
)

// rule has a pattern whose first group is followed by a secret, up to its second group. Text without
// its sign cannot match, and is spared the slow search.
type rule struct {
	sign    string
	pattern *regexp.Regexp
}

var named = sync.OnceValue(func() []rule {
	pattern := func(source string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + source) }
	return []rule{
		{`"`, pattern(`(` + secretName + `"?\s*:\s*")(?:[^"\\]|\\.)+()`)},
		{`--`, pattern(`(name="[^"]*` + secretName + `"\s+)[^\s=]+(\s+--)`)},
		{`: `, pattern(`(\b(?:cookie|authorization): )[^"\s][^\n]*()`)},
		{`=`, pattern(`(` + secretName + `=)[^&#;\s"']+()`)},
		{`=`, pattern(`([?&#](?:code|state|key|sig|ticket|code_verifier|assertion|SAMLResponse)=)[^&#;\s"']{8,}()`)},
		{` `, pattern(`(\b(?:bearer|basic) )[\w.~+/=-]{16,}()`)},
		{`@`, pattern(`(://[^/\s:@]*:)[^/\s@]+(@)`)},
	}
})

var (
	parameter = regexp.MustCompile(`[^\s&=?#/"]+`)
	word      = regexp.MustCompile(`[\pL\pN]+`)
)

// Named masks what goes under a secret's name in a URL, a form, JSON or a header line.
func Named(text string) string {
	for _, each := range named() {
		if strings.Contains(text, each.sign) {
			text = each.pattern.ReplaceAllString(text, "${1}"+Mark+"${2}")
		}
	}
	return text
}

// Secrets are the values that a page's secret fields have held. The zero value is ready, and it is
// safe for concurrent use.
type Secrets struct {
	mu     sync.Mutex
	values []string
	// replacer is made when it is needed, and dropped when values change.
	replacer *strings.Replacer
}

// Add remembers a value. Of too many, the oldest are forgotten.
func (s *Secrets) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(value) < shortest || len(value) > longest || slices.Contains(s.values, value) {
		return
	}
	// The first few keys of a password give little away, and would be found in any text.
	if last := len(s.values) - 1; last >= 0 && len(s.values[last]) < distinctive && value[:len(value)-1] == s.values[last] {
		s.values = s.values[:last]
	}
	s.values, s.replacer = append(s.values[max(0, len(s.values)-maxSecrets+1):], value), nil
}

// Mask hides the remembered values, also where they are encoded for a URL, JSON or HTML.
func (s *Secrets) Mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.values) == 0 {
		return text
	}
	if s.replacer == nil {
		s.replacer = replacerFor(s.values)
	}
	text = parameter.ReplaceAllStringFunc(text, func(encoded string) string {
		// An address that is passed on in another is encoded twice.
		decoded := encoded
		for range 2 {
			if decoded, _ = url.QueryUnescape(decoded); decoded != encoded && s.hide(decoded) != decoded {
				return Mark
			}
		}
		return encoded
	})
	return s.hide(text)
}

func (s *Secrets) hide(text string) string {
	return word.ReplaceAllStringFunc(s.replacer.Replace(text), func(each string) string {
		if len(each) < distinctive && slices.Contains(s.values, each) {
			return Mark
		}
		return each
	})
}

func replacerFor(values []string) *strings.Replacer {
	var pairs []string
	for _, value := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if len(value) < distinctive && word.FindString(value) == value {
			continue
		}
		forms := []string{value, html.EscapeString(value), inJSON(value, true), inJSON(value, false), strings.ReplaceAll(value, " ", "")}
		for _, form := range slices.DeleteFunc(forms, func(form string) bool { return len(form) < shortest }) {
			pairs = append(pairs, form, Mark)
		}
	}
	return strings.NewReplacer(pairs...)
}

func inJSON(value string, escapeHTML bool) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // A string always encodes.
	return strings.TrimSuffix(quoted.String()[1:], "\"\n")
}
