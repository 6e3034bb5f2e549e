package page

import (
	"regexp"
	"strings"

	"tabwarden/broker/model"
)

const noMatch = "(no line matches)"

// addedMarks are what escaping and Markdown put into the page's text.
var addedMarks = strings.NewReplacer(`\`, "", "*", "", "`", "")

// filter is a find argument: text, or "re:" and a pattern, either of them after "not:" to keep the
// other lines. Case is ignored. The zero value keeps everything.
type filter struct {
	text     string
	pattern  *regexp.Regexp
	excludes bool
}

func parseFilter(find string) (f filter, err error) {
	find, f.excludes = cutOperator(find, "not:")
	source, isPattern := cutOperator(find, "re:")
	if !isPattern {
		f.text = strings.ToLower(strings.Join(strings.Fields(find), " "))
	} else if f.pattern, err = regexp.Compile("(?i)" + source); err != nil {
		return f, model.Fail(model.InvalidArgument, "The pattern in find is not valid: %s. Correct it, or leave out re: to find plain text.", Quote(err.Error()))
	}
	return f, nil
}

// cutOperator leaves alone what reads as prose, such as the subject "re: invoice".
func cutOperator(find, operator string) (rest string, found bool) {
	if rest, found = strings.CutPrefix(find, operator); !found || rest == "" || rest[0] == ' ' {
		return find, false
	}
	return rest, true
}

func (f filter) keepsAll() bool { return f == filter{} }

func (f filter) keeps(line string) bool {
	matches := func(line string) bool { return strings.Contains(strings.ToLower(line), f.text) }
	if f.pattern != nil {
		matches = f.pattern.MatchString
	}
	return (matches(line) || matches(addedMarks.Replace(line))) != f.excludes
}

// inContext returns the lines to keep, with what they are nested in. A row says enough by itself;
// other matches keep their neighbours.
func (f filter) inContext(lines []string) []string {
	keep := make([]bool, len(lines))
	keepNeighbour := func(i, step int) {
		for i += step; i >= 0 && i < len(lines); i += step {
			if keep[i] = true; lines[i] != "" {
				return
			}
		}
	}
	for i, line := range lines {
		if !f.keeps(line) {
			continue
		}
		keep[i] = true
		if !f.excludes && !strings.Contains(line, " | ") {
			keepNeighbour(i, -1)
			keepNeighbour(i, 1)
		}
	}
	return keptLines(lines, keep)
}
