package page

import (
	"regexp"
	"strings"
	"unicode"
)

// refMark stands in the script's text for the @ of a real ref.
const refMark = "\x01"

var (
	lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	quoting    = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	// ownLine matches the start of a line of ours: news, a header, a pending call, a failure or a cut.
	ownLine = regexp.MustCompile(`^(! |tab t\d|pending r\d|observation o\d|[A-Z]+(_[A-Z]+)+: |(DENIED|PAUSED|COVERED|TIMEOUT): |… )`)
	refLike = regexp.MustCompile(`\B@\d`)
)

// Escape returns page text that cannot pass for our own lines or for a ref.
func Escape(pageText string) string {
	var escaped strings.Builder
	for line := range strings.Lines(lineBreaks.Replace(pageText)) {
		text := strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
		escaped.WriteString(line[:len(line)-len(text)])
		if ownLine.MatchString(text) {
			escaped.WriteByte('\\')
		}
		escaped.WriteString(escapeRefs(text))
	}
	return escaped.String()
}

// Quote returns page text on one line and in quotes, as in the header and the tree.
func Quote(pageText string) string {
	return `"` + escapeRefs(quoting.Replace(strings.Join(strings.Fields(pageText), " "))) + `"`
}

func escapeRefs(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return refLike.ReplaceAllString(text, `\$0`)
}

// present makes the script's text fit for a reply: masked, escaped, and with its real refs written out.
func present(text string) string {
	return strings.ReplaceAll(Escape(MaskCards(text)), refMark, "@")
}

// clip shortens text to about that many characters.
func clip(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return string(runes[:length]) + "…"
	}
	return text
}
