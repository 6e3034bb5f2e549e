package page

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

// consoleEntry is a console call, an uncaught error or a complaint of the browser's.
type consoleEntry struct {
	level, text, site string
	// at is Chrome's time for it.
	at float64
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc]`)

// recordConsole needs l.mu.
func (l *logs) recordConsole(event browser.Event, params gjson.Result, site string) {
	entry := consoleEntry{level: "error", site: site, at: params.Get("timestamp").Num}
	switch event.Method {
	case "Runtime.consoleAPICalled":
		entry.level, entry.text = params.Get("type").Str, consoleText(params.Get("args").Array())
	case "Runtime.exceptionThrown":
		details := params.Get("exceptionDetails")
		thrown, _, _ := strings.Cut(exceptionText(details), "\n    at ")
		entry.text = details.Get("text").Str
		if !strings.Contains(entry.text, thrown) {
			entry.text += " " + thrown
		}
		if script, _, _ := strings.Cut(details.Get("url").Str, "?"); script != "" {
			entry.text += fmt.Sprintf(" (%s:%d)", path.Base(script), details.Get("lineNumber").Int()+1)
		}
	default:
		logged := params.Get("entry")
		entry.level, entry.at = logged.Get("level").Str, logged.Get("timestamp").Num
		entry.text = logged.Get("text").Str + " " + logged.Get("url").Str
	}
	if entry.level == "verbose" || entry.level == "endGroup" || entry.level == "clear" || l.isReplay(entry) {
		return
	}
	entry.level, entry.text = strings.Clone(entry.level), kept(entry.text)
	l.console.add(entry)
	l.newest = max(l.newest, entry.at)
}

// isReplay reports whether an entry is one that Chrome repeats on attaching again.
func (l *logs) isReplay(entry consoleEntry) bool {
	if entry.at > l.heardUntil || len(l.console.entries) == 0 {
		return false
	}
	return entry.at < l.console.entries[0].at || slices.ContainsFunc(l.console.entries, func(known consoleEntry) bool { return known.at == entry.at })
}

// consoleText joins a console call's arguments as the console does.
func consoleText(args []gjson.Result) string {
	var parts []string
	if len(args) > 1 && args[0].Get("type").Str == "string" {
		format := args[0].Get("value").Str
		args = args[1:]
		parts = append(parts, formatSpecifier.ReplaceAllStringFunc(format, func(specifier string) (text string) {
			if len(args) == 0 {
				return specifier
			}
			if specifier != "%c" {
				text = valueText(args[0])
			}
			args = args[1:]
			return text
		}))
	}
	for _, arg := range args {
		parts = append(parts, valueText(arg))
	}
	return strings.Join(parts, " ")
}

// valueText prints a remote object as far as Chrome's preview goes.
func valueText(value gjson.Result) string {
	preview, subtype := value.Get("preview"), value.Get("subtype").Str
	if !preview.Exists() || (subtype != "" && subtype != "array") {
		if plain := value.Get("value"); plain.Type == gjson.String {
			return plain.Str
		}
		return cmp.Or(value.Get("description").Str, value.Get("value").Raw, value.Get("type").Str)
	}
	var properties []string
	for _, property := range preview.Get("properties").Array() {
		text := cmp.Or(property.Get("value").Str, property.Get("type").Str)
		if property.Get("type").Str == "string" {
			text = strconv.Quote(property.Get("value").Str)
		}
		if subtype != "array" {
			text = property.Get("name").Str + ": " + text
		}
		properties = append(properties, text)
	}
	if preview.Get("overflow").Bool() {
		properties = append(properties, "…")
	}
	if subtype == "array" {
		return "[" + strings.Join(properties, ", ") + "]"
	}
	return "{" + strings.Join(properties, ", ") + "}"
}

func (l *logs) consoleLines() []logLine {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := make([]logLine, len(l.console.entries))
	for i, entry := range l.console.entries {
		lines[i] = logLine{number: l.console.dropped + i + 1, head: entry.level + ":", text: entry.text, sites: []string{entry.site}}
	}
	return lines
}
