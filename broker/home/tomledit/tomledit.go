// Package tomledit changes single keys of a TOML document and leaves every other byte as it was.
package tomledit

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Set returns doc with the key at path holding value, which is a scalar or a slice.
func Set(doc []byte, value any, path ...string) ([]byte, error) {
	statements, err := parse(doc)
	if err != nil {
		return nil, err
	}
	literal, err := encode(value)
	if err != nil {
		return nil, err
	}
	table, name := path[:len(path)-1], path[len(path)-1:]
	var inlineParent, sibling *statement
	for _, s := range statements {
		switch {
		case s.isPair() && slices.Equal(s.path, path):
			return splice(doc, s.valueStart, s.end, literal), nil
		case s.isPair() && hasPrefix(path, s.path):
			inlineParent = &s
		case !s.inline && hasPrefix(s.path, table) && hasPrefix(table, s.section):
			sibling = &s
		}
	}
	switch {
	case inlineParent != nil:
		return insertInline(doc, *inlineParent, key(path[len(inlineParent.path):])+" = "+literal), nil
	case sibling != nil:
		return insertLine(doc, lineEnd(doc, sibling.end), key(path[len(sibling.section):])+" = "+literal), nil
	case len(table) > 0 && len(doc) > 0:
		return insertLine(doc, len(doc), "\n["+key(table)+"]\n"+key(name)+" = "+literal), nil
	case len(table) > 0:
		return insertLine(doc, 0, "["+key(table)+"]\n"+key(name)+" = "+literal), nil
	case len(statements) > 0:
		return insertLine(doc, 0, key(name)+" = "+literal), nil
	default:
		return insertLine(doc, len(doc), key(name)+" = "+literal), nil
	}
}

// Delete returns doc without the key or table at path.
func Delete(doc []byte, path ...string) ([]byte, error) {
	for {
		statements, err := parse(doc)
		if err != nil {
			return nil, err
		}
		slices.Reverse(statements) // A header goes after its pairs, or they would pass to the table above.
		i := slices.IndexFunc(statements, func(s statement) bool { return hasPrefix(s.path, path) })
		if i < 0 {
			return doc, nil
		}
		start, end := statements[i].extent(doc)
		doc = splice(doc, start, end, "")
	}
}

// A Key is a key or a table header, and the line on which it stands.
type Key struct {
	Path []string
	Line int
}

// Keys lists the keys of doc in order.
func Keys(doc []byte) ([]Key, error) {
	statements, err := parse(doc)
	keys := make([]Key, len(statements))
	line, counted := 1, 0
	for i, s := range statements {
		line += bytes.Count(doc[counted:s.start], []byte("\n"))
		counted = s.start
		keys[i] = Key{Path: s.path, Line: line}
	}
	return keys, err
}

func insertLine(doc []byte, at int, line string) []byte {
	if at > 0 && doc[at-1] != '\n' {
		line = "\n" + line
	}
	return splice(doc, at, at, line+"\n")
}

func insertInline(doc []byte, table statement, pair string) []byte {
	if table.lastPairEnd > 0 {
		return splice(doc, table.lastPairEnd, table.lastPairEnd, ", "+pair)
	}
	return splice(doc, table.valueStart+1, table.valueStart+1, " "+pair+" ")
}

func splice(doc []byte, start, end int, text string) []byte {
	return slices.Concat(doc[:start], []byte(text), doc[end:])
}

func encode(value any) (string, error) {
	line, err := toml.Marshal(map[string]any{"v": value})
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = ")), err
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func key(path []string) string {
	parts := slices.Clone(path)
	for i, part := range parts {
		if !bareKey.MatchString(part) {
			parts[i], _ = encode(part) // A string always encodes.
		}
	}
	return strings.Join(parts, ".")
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
