package notes

import (
	"regexp"
	"strings"
	"sync"

	"tabwarden/broker/page"
	"tabwarden/broker/page/redact"
)

const (
	secretWord  = `(?:pass(?:word|wd|phrase|code)|pwd|secret|token|api[ _-]?key|access[ _-]?key|session[ _-]?id|\bpin|\botp|\bcv[cv]|(?:2fa|one-time|verification|recovery|security) code|密码|验证码)`
	secretValue = `("[^"\n]*"|'[^'\n]*'|[^\s&]*[^\s&,;.)])`
)

// A shape of secret. The first group of its pattern is replaced, if confirm agrees.
type shape struct {
	pattern *regexp.Regexp
	confirm func(string) bool
}

var shapes = sync.OnceValue(func() []shape {
	return []shape{
		{regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$))`), nil},
		{regexp.MustCompile(`(?i)\b(?:cookie|authorization)"?: *([^\n]*[=\d][^\n]*)`), nil},
		{regexp.MustCompile(`(?i)\bbearer +([\w.~+/=-]{8,})`), nil},
		{regexp.MustCompile(`://([^\s/:@]+:[^\s/]+)@`), nil},
		{regexp.MustCompile(`(?i)[?&#](?:code|key|sig|signature|auth|sid|session)=([^\s&#]{6,})`), nil},
		{regexp.MustCompile(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?:sk|pk|rk|gh[opusr]|github_pat|glpat|xox[abprs])[_-][\w-]{16,}|AKIA[A-Z0-9]{16}|AIza[\w-]{30,})`), nil},
		{regexp.MustCompile(`(?i)` + secretWord + `["']?(?: *[:=：] *| is | was |是)` + secretValue), isNoSelector},
		{regexp.MustCompile(`(?i)` + secretWord + `"? (?:with )?` + secretValue), func(s string) bool { return isNoSelector(s) && digits(s) > 0 && len(s) >= 4 }},
		{regexp.MustCompile(`([A-Za-z0-9]{20,})`), func(s string) bool { return digits(s) >= 3 && digits(s) < len(s) }},
	}
})

// scrub replaces what looks like a password, a token, a key or a card number.
func scrub(text string) string {
	for _, shape := range shapes() {
		var clean strings.Builder
		kept := 0
		for _, match := range shape.pattern.FindAllStringSubmatchIndex(text, -1) {
			if start, end := match[2], match[3]; shape.confirm == nil || shape.confirm(text[start:end]) {
				clean.WriteString(text[kept:start] + redact.Mark)
				kept = end
			}
		}
		text = clean.String() + text[kept:]
	}
	return page.MaskCards(text)
}

var selector = regexp.MustCompile(`^["']?(@\d+$|[#.][a-z_-]+["']?$|\w*\[)`)

// isNoSelector spares "password: #login-pass", which says where the field is.
func isNoSelector(value string) bool { return !selector.MatchString(value) }

func digits(text string) (count int) {
	for _, r := range text {
		if '0' <= r && r <= '9' {
			count++
		}
	}
	return count
}
