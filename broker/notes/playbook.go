package notes

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	success = "success"
	partial = "partial"
	fail    = "fail"

	draft    = "draft"
	verified = "verified"
	stale    = "stale"

	notesSection   = "Notes"
	historySection = "History"
)

var (
	lineEnd     = regexp.MustCompile(`\r\n?|\n`)
	fenceLine   = regexp.MustCompile("^\\s*(```|~~~)")
	headingLine = regexp.MustCompile(`^ {0,3}#{1,6}\s+(.*?)[\s#:]*$`)
	statusLine  = regexp.MustCompile(`(?i)^[\s*_]*status[\s*_]*:[\s*_]*(draft|verified|stale)[\s*_.]*$`)
	entryLine   = regexp.MustCompile(`^\s*[-*+]\s+\d{4}-\d\d-\d\d:\s+(.*?)\s*$`)
	bullet      = regexp.MustCompile(`^[-*+]\s+`)
)

// playbook is a file's lines. Only its status line and the dated entries under Notes and History
// are ever changed; every other line is the person's, and stays where it is.
type playbook []string

// line is a line of prose: not blank, a heading, code or a comment.
type line struct {
	index   int
	section string
	text    string
	// entry is the text after the date, if the line is one of ours.
	entry string
}

func parse(body []byte) playbook {
	text := strings.TrimRight(string(body), " \t\r\n")
	if text == "" {
		return nil
	}
	return lineEnd.Split(text, -1)
}

func (p playbook) orNew(site string) playbook {
	if len(p) > 0 {
		return p
	}
	return playbook{"# " + site, "", "Status: " + draft}
}

// outline returns the prose, and the index of each section's heading by its name in lower case.
func (p playbook) outline() (prose []line, headings map[string]int) {
	headings = map[string]int{}
	section, inCode := "", false
	for i, text := range p {
		heading, trimmed := headingLine.FindStringSubmatch(text), strings.TrimSpace(text)
		switch {
		case fenceLine.MatchString(text):
			inCode = !inCode
		case inCode, strings.Trim(trimmed, "-=") == "", strings.HasPrefix(trimmed, "<!--"):
		case heading != nil:
			section = strings.ToLower(heading[1])
			headings[section] = i
		default:
			found := line{index: i, section: section, text: trimmed}
			if entry := entryLine.FindStringSubmatch(text); entry != nil && (found.in(notesSection) || found.in(historySection)) {
				found.entry = entry[1]
			}
			prose = append(prose, found)
		}
	}
	return prose, headings
}

func (l line) in(section string) bool { return strings.EqualFold(l.section, section) }

func (p playbook) entries(section string) []line {
	prose, _ := p.outline()
	return slices.DeleteFunc(prose, func(l line) bool { return l.entry == "" || !l.in(section) })
}

func (p playbook) findStatus() (status string, index int) {
	prose, _ := p.outline()
	for _, l := range prose {
		if match := statusLine.FindStringSubmatch(l.text); match != nil {
			return strings.ToLower(match[1]), l.index
		}
	}
	return draft, -1
}

func (p playbook) status() string {
	status, _ := p.findStatus()
	return status
}

func (p *playbook) setStatus(status string) {
	if _, index := p.findStatus(); index >= 0 {
		(*p)[index] = "Status: " + status
	} else if headingLine.MatchString((*p)[0]) {
		*p = slices.Insert(*p, 1, "", "Status: "+status)
	} else {
		*p = append(*p, "", "Status: "+status)
	}
}

// advice returns what a visitor should know: the person's lines, then the notes from newest to oldest.
func (p playbook) advice() []string {
	var own, recorded []string
	prose, _ := p.outline()
	for _, l := range prose {
		switch {
		case l.in(historySection), statusLine.MatchString(l.text):
		case l.entry != "":
			recorded = append(recorded, l.entry)
		default:
			own = append(own, bullet.ReplaceAllString(l.text, ""))
		}
	}
	slices.Reverse(recorded)
	return append(own, recorded...)
}

// addNote makes text the newest note, and returns how many old ones had to go.
func (p *playbook) addNote(day, text string) (dropped int) {
	room := maxAllNotes - utf8.RuneCountInString(text)
	for _, old := range slices.Backward(p.entries(notesSection)) {
		if old.entry != text {
			if room -= utf8.RuneCountInString(old.text); room >= 0 {
				continue
			}
			dropped++
		}
		*p = slices.Delete(*p, old.index, old.index+1)
	}
	p.add(notesSection, day, text)
	return dropped
}

func (p *playbook) addOutcome(day, outcome string) {
	history := p.entries(historySection)
	failedLast := len(history) > 0 && strings.HasPrefix(strings.ToLower(history[len(history)-1].entry), fail)
	for _, old := range slices.Backward(history[:max(0, len(history)+1-maxHistory)]) {
		*p = slices.Delete(*p, old.index, old.index+1)
	}
	p.add(historySection, day, outcome)
	if outcome == success {
		p.setStatus(verified)
	} else if outcome == fail && failedLast {
		p.setStatus(stale)
	}
}

// add puts an entry after the last prose of a section, which it makes if need be.
func (p *playbook) add(section, day, text string) {
	entry := "- " + day + ": " + text
	prose, headings := p.outline()
	for _, l := range slices.Backward(prose) {
		if l.in(section) {
			*p = slices.Insert(*p, l.index+1, entry)
			return
		}
	}
	if heading, exists := headings[strings.ToLower(section)]; exists {
		*p = slices.Insert(*p, heading+1, "", entry)
	} else if history, exists := headings[strings.ToLower(historySection)]; exists {
		*p = slices.Insert(*p, history, "## "+section, "", entry, "")
	} else {
		p.closeFence()
		*p = append(*p, "", "## "+section, "", entry)
	}
}

// closeFence ends a code block that was left open, which would swallow all that is added after it.
func (p *playbook) closeFence() {
	open := ""
	for _, text := range *p {
		if fence := fenceLine.FindStringSubmatch(text); fence != nil && open == "" {
			open = fence[1]
		} else if fence != nil {
			open = ""
		}
	}
	if open != "" {
		*p = append(*p, open)
	}
}
