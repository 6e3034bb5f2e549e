package page

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"tabwarden/broker/model"
)

const (
	// defaultBudget and openBudget are the characters of a whole reply, with its header and news.
	defaultBudget = 20_000
	openBudget    = 6_000
	// maxBudget keeps a reply under what MCP clients take in one message.
	maxBudget = 2_000_000
	// cutLineLength is room for the line that ends a cut reply.
	cutLineLength = 90
	// minBody lets a read make progress however small its budget is.
	minBody = 40
	// maxCuts bounds the texts that are kept for their cursors.
	maxCuts = 4
)

// cut is a text that did not fit into one reply. Its cursors go on in the text as it was then, so
// that a page that changes meanwhile neither repeats nor skips a line.
type cut struct {
	id, text string
	document document
}

// room is how much of a budget the header and the news leave for the body.
func (p *Page) room(budget int) int {
	budget = min(cmp.Or(budget, defaultBudget), maxBudget)
	header := p.result("")
	return budget - len(header.URL) - len(header.Title) - 50 - budget/12
}

// fit returns as much of a presented text as the budget allows, with a cursor for the rest.
func (p *Page) fit(text string, budget int) string {
	room := p.room(budget)
	if prefixLength(text, max(room, minBody)) == len(text) {
		return text
	}
	kept := cut{id: strings.ToLower(rand.Text()[:4]), text: text, document: p.document()}
	p.mu.Lock()
	p.cuts = append(p.cuts[max(0, len(p.cuts)-maxCuts+1):], kept)
	p.mu.Unlock()
	return kept.from(0, room)
}

// resume goes on with a cut text.
func (p *Page) resume(cursor string, budget int) (string, error) {
	id, position, _ := strings.Cut(cursor, "-")
	offset, err := strconv.Atoi(position)
	room, document := p.room(budget), p.document()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, kept := range p.cuts {
		if err == nil && kept.id == id && kept.document == document && offset >= 0 && offset < len(kept.text) {
			return kept.from(offset, room), nil
		}
	}
	return "", model.Fail(model.CursorInvalid, "The cursor %s is not from a recent read of this page. Read again without it.", Quote(cursor))
}

func (c cut) from(offset, room int) string {
	rest := c.text[offset:]
	end := prefixLength(rest, max(room-cutLineLength, minBody))
	next := end
	if lastBreak := strings.LastIndexByte(rest[:min(end+1, len(rest))], '\n'); lastBreak > 0 && end < len(rest) {
		end, next = lastBreak, lastBreak+1
	}
	shown := rest[:end]
	if offset > 0 && c.text[offset-1] != '\n' && ownLine.MatchString(strings.TrimSpace(shown)) {
		shown = `\` + shown
	}
	if next >= len(rest) {
		return shown
	}
	return fmt.Sprintf("%s\n… %d more lines; continue with browser_read cursor=%s-%d", shown, strings.Count(rest[next:], "\n")+1, c.id, offset+next)
}

// prefixLength is the length in bytes of the text's first characters, counted as JavaScript counts.
func prefixLength(text string, characters int) int {
	if len(text) <= characters {
		return len(text)
	}
	for at, r := range text {
		if characters -= utf16.RuneLen(r); characters < 0 {
			return at
		}
	}
	return len(text)
}
