package client

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/model"
)

// Reply is a tool's reply, whole and in its parts. All that comes from a page is untrusted.
type Reply struct {
	// Text is the reply as an agent reads it.
	Text string `json:"-"`
	// Tab is the tab that the reply is about, if there is one.
	Tab Tab `json:"tab,omitzero"`
	// Body is Text without the failure, the header and the news.
	Body string `json:"body"`
	// News is what happened since the last call, without the leading "! ".
	News []string `json:"news,omitempty"`
	// Cursor continues a reply that was cut short.
	Cursor  string   `json:"cursor,omitempty"`
	Pending *Pending `json:"pending,omitempty"`
	Images  []Image  `json:"images,omitempty"`
}

// Tab is what a header line says.
type Tab struct {
	Ref     string `json:"ref"`
	Profile string `json:"profile"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	// Note is whatever follows the title, such as who holds a shared tab.
	Note string `json:"note,omitempty"`
}

// Held reports whether a listed tab is the session's to work in, and not merely one that it could claim or read.
func (t Tab) Held() bool {
	return !strings.HasSuffix(t.Note, "lapsed") && !strings.HasSuffix(t.Note, "read-only") &&
		(!t.Shared() || strings.HasSuffix(t.Note, "held by you"))
}

// Shared reports whether a listed tab is one of the person's.
func (t Tab) Shared() bool { return strings.Contains(t.Note, "shared, ") }

// Pending is a call that goes on. browser_wait continues it.
type Pending struct {
	Request string `json:"request"`
	Why     string `json:"why"`
}

// Image is a screenshot.
type Image struct {
	MIME string `json:"mime"`
	Data []byte `json:"data"`
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	headerLine  = pattern(`^tab (t\d+) \((.*?)\) (\S*) ("(?:[^"\\]|\\.)*")(.*)$`)
	failureLine = pattern(`^([A-Z][A-Z_]+): (.*)$`)
	pendingLine = pattern(`^pending (r\d+): (.*)$`)
	cutLine     = pattern(`^… .*\bcursor="?([\w.:+/=-]*[\w=])`)
	element     = pattern(`([\w-]+)(?: ("(?:[^"\\\n]|\\.)*"))? (@\d\w*)`)
	escaped     = pattern(`\\(.)`)
)

func readResult(result *mcp.CallToolResult) (Reply, error) {
	var reply Reply
	for _, content := range result.Content {
		switch block := content.(type) {
		case mcp.TextContent:
			reply.Text += block.Text
		case mcp.ImageContent:
			data, err := base64.StdEncoding.DecodeString(block.Data)
			if err != nil {
				return reply, err
			}
			reply.Images = append(reply.Images, Image{MIME: block.MIMEType, Data: data})
		}
	}
	lines := strings.Split(strings.TrimSuffix(reply.Text, "\n"), "\n")
	var failure error
	if strings.HasPrefix(reply.Text, "{") {
		failure = rejection(reply.Text)
	}
	if failure == nil && result.IsError {
		lines, failure = cutFailure(lines)
	}
	for len(lines) > 0 && strings.HasPrefix(lines[len(lines)-1], "! ") {
		reply.News = append(reply.News, lines[len(lines)-1][len("! "):])
		lines = lines[:len(lines)-1]
	}
	slices.Reverse(reply.News)
	if len(lines) > 0 {
		// Several headers are a list, and so the body.
		if tab, ok := parseHeader(lines[0]); ok && len(reply.Tabs()) == 1 {
			reply.Tab, lines = tab, lines[1:]
		}
	}
	if len(lines) > 0 {
		if match := pendingLine().FindStringSubmatch(lines[0]); match != nil {
			reply.Pending = &Pending{Request: match[1], Why: match[2]}
		}
		if match := cutLine().FindStringSubmatch(lines[len(lines)-1]); match != nil {
			reply.Cursor = match[1]
		}
	}
	reply.Body = strings.Join(lines, "\n")
	return reply, failure
}

// rejection reads the JSON of a broker tool, which refuses a call in its reply and not with isError.
func rejection(text string) error {
	var envelope struct {
		Disposition string
		Problem     *model.Problem
	}
	if json.Unmarshal([]byte(text), &envelope) == nil && envelope.Disposition == "rejected" && envelope.Problem != nil {
		return envelope.Problem
	}
	return nil
}

func cutFailure(lines []string) ([]string, error) {
	if match := failureLine().FindStringSubmatch(lines[0]); match != nil {
		return lines[1:], &model.Problem{Code: model.Code(match[1]), Message: match[2]}
	}
	return lines[1:], &model.Problem{Code: model.InternalError, Message: lines[0]}
}

func parseHeader(line string) (Tab, bool) {
	match := headerLine().FindStringSubmatch(line)
	if match == nil {
		return Tab{}, false
	}
	return Tab{Ref: match[1], Profile: match[2], URL: match[3], Title: unquote(match[4]), Note: strings.TrimSpace(match[5])}, true
}

func unquote(quoted string) string {
	if quoted == "" {
		return ""
	}
	return escaped().ReplaceAllString(quoted[1:len(quoted)-1], "$1")
}

// Tabs returns every tab that has a header line in the reply, as in the list of browser_tabs.
func (r Reply) Tabs() []Tab {
	tabs := []Tab{}
	for line := range strings.SplitSeq(r.Text, "\n") {
		if tab, ok := parseHeader(line); ok {
			tabs = append(tabs, tab)
		}
	}
	return tabs
}

// Ref returns the ref, such as "@8", of the one element in the reply with that role and name.
func (r Reply) Ref(role, name string) (string, error) {
	var refs []string
	for _, match := range element().FindAllStringSubmatch(r.Body, -1) {
		if match[1] == role && unquote(match[2]) == name && !slices.Contains(refs, match[3]) {
			refs = append(refs, match[3])
		}
	}
	if len(refs) != 1 {
		return "", model.Fail(model.NotFound, "The reply has %d elements that read %s %q, not one. Read the page and choose a ref.", len(refs), role, name)
	}
	return refs[0], nil
}

// Value decodes the JSON that browser_evaluate or a broker tool replied with.
func (r Reply) Value(into any) error {
	if err := json.NewDecoder(strings.NewReader(r.Body)).Decode(into); err != nil {
		return fmt.Errorf("the reply holds no such JSON value: %w", err)
	}
	return nil
}
