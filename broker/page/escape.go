package page

import (
	"regexp"
	"strings"
)

var (
	lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	quoting    = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	// ownLine matches the start of a line of ours: news, a header, a pending call, a failure or a cut.
	ownLine = regexp.MustCompile(`(?m)^([\t\p{Zs}\p{Cf}]*)(! |tab t\d|pending r\d|observation o\d|[A-Z][A-Z_]{3,}: |… )`)
	refLike = regexp.MustCompile(`\B@\d`)
)

// Escape returns page text that cannot pass for our own lines or for a ref.
func Escape(pageText string) string {
	return escapeRefs(ownLine.ReplaceAllString(lineBreaks.Replace(pageText), `$1\$2`))
}

// Quote returns page text on one line and in quotes, as in the header and the tree.
func Quote(pageText string) string {
	return `"` + escapeRefs(quoting.Replace(strings.Join(strings.Fields(pageText), " "))) + `"`
}

func escapeRefs(text string) string { return refLike.ReplaceAllString(text, `\$0`) }
