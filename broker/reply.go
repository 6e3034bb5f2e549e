package broker

import (
	"fmt"
	"strings"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
	"tabwarden/broker/page"
)

const maxShownURL = 300

// Reply is what a call has to say. Page text in it is already escaped.
type Reply struct {
	Problem *model.Problem
	// Pending is the ref of a call that has not finished, and Why says what it waits for.
	Pending, Why string
	Header, Body string
	News         []string
	Image        *model.Image

	// facts are a broker tool's result or, beside a problem, what it got done.
	facts contract.Facts
}

// Text is the one text block of a page tool's reply.
func (r Reply) Text() string {
	lines := make([]string, 0, 3+len(r.News))
	if r.Problem != nil {
		lines = append(lines, oneLine(r.Problem.Error()))
	}
	if r.Pending != "" {
		lines = append(lines, "pending "+r.Pending+": "+oneLine(r.Why)+". Call browser_wait to continue.")
	}
	for _, part := range []string{r.Header, r.Body} {
		if part != "" {
			lines = append(lines, part)
		}
	}
	for _, news := range r.News {
		lines = append(lines, "! "+oneLine(news))
	}
	return strings.Join(lines, "\n")
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) {
			return ' '
		}
		return r
	}, text)
}

// header is the line that names a tab. It hides a page that the session may not see. Locked.
func (b *Broker) header(s *session, t *tab) string {
	if !b.maySee(s, t) {
		return fmt.Sprintf("tab %s (%s) hidden \"\"", t.Ref, t.profile.Name)
	}
	url := strings.ReplaceAll(oneLine(clip(t.url, maxShownURL)), " ", "%20")
	if url == "" {
		url = "about:blank"
	}
	return fmt.Sprintf("tab %s (%s) %s %s", t.Ref, t.profile.Name, url, page.Quote(clip(t.title, maxNameLength)))
}

// clip cuts text to a number of characters, and marks the cut.
func clip(text string, limit int) string {
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "…"
		}
	}
	return text
}
