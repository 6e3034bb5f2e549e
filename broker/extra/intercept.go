package extra

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"tabwarden/broker/page"
)

const maxRules = 100

// rule blocks or answers the requests that match it.
type rule struct {
	// In pattern, * stands for any text and nothing else is special. An empty method matches any.
	pattern, method string
	matches         *regexp.Regexp
	mock            page.Mock
	hits            atomic.Int64
}

func newRule(args emulateArgs) *rule {
	r := &rule{pattern: strings.ToValidUTF8(args.URL, ""), method: strings.ToUpper(args.Method), mock: page.Mock{Fail: true}}
	if !strings.Contains(r.pattern, "*") {
		r.pattern = "*" + r.pattern + "*"
	}
	r.matches = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(r.pattern), `\*`, ".*") + "$")
	if args.Action == "mock" {
		headers, _ := parseHeaders(args.Headers)
		headers["Content-Type"] = cmp.Or(headers["Content-Type"], typeOfBody(args.Body))
		r.mock = page.Mock{Status: cmp.Or(args.Status, http.StatusOK), Headers: headers, Body: []byte(args.Body)}
	}
	return r
}

func (r *rule) String() string {
	does := "block"
	if !r.mock.Fail {
		does = fmt.Sprintf("answer %d to", r.mock.Status)
	}
	return fmt.Sprintf("%s %s (%s so far)", does, strings.TrimSpace(r.method+" "+r.pattern), count(int(r.hits.Load()), "request"))
}

// addRule puts the new rule first, in place of one for the same requests.
func addRule(c *call, args emulateArgs) (string, error) {
	const maxPattern = 2048
	if len(args.URL) > maxPattern {
		return "", invalid("The pattern is over %d characters. Give a part of the URL.", maxPattern)
	}
	tab, added := c.tab(), newRule(args)
	rules := append([]*rule{added}, slices.DeleteFunc(slices.Clone(tab.emulated().rules), func(r *rule) bool {
		return r.pattern == added.pattern && r.method == added.method
	})...)
	if len(rules) > maxRules {
		return "", invalid("The tab has %d rules, the most that it may. Reset it and add those that you need.", maxRules)
	}
	var patterns []string
	for _, r := range rules {
		patterns = append(patterns, strings.NewReplacer(`\`, `\\`, "?", `\?`).Replace(r.pattern))
	}
	if err := tab.page.Intercept(c, patterns, tab.answer); err != nil {
		return "", err
	}
	tab.emulate(func(e *emulation) { e.rules = rules })
	return tab.emulated().String(), nil
}

func (t *Tab) answer(url, method string) *page.Mock {
	for _, r := range t.emulated().rules {
		if (r.method == "" || r.method == method) && r.matches.MatchString(url) {
			r.hits.Add(1)
			return &r.mock
		}
	}
	return nil
}
