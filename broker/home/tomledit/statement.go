package tomledit

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A statement is a table header or a key-value pair, with its byte offsets in the document.
type statement struct {
	// path is its full key, and section the part of that which the header above it gives.
	path, section []string
	// inline is set for a pair within braces.
	inline     bool
	start, end int
	// valueStart is zero for a header.
	valueStart int
	// lastPairEnd is zero unless the value is an inline table that holds a pair.
	lastPairEnd int
}

func (s statement) isPair() bool { return s.valueStart > 0 }

// parse lists the statements of doc in order.
func parse(doc []byte) ([]statement, error) {
	var parser unstable.Parser
	var statements []statement
	var section []string
	parser.Reset(doc)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			statements = appendPair(statements, doc, node, section, false)
			continue
		}
		var start, end int
		section, start, end = readKey(node)
		statements = append(statements, statement{path: section, section: section, start: start, end: end})
	}
	return statements, parser.Error()
}

func appendPair(statements []statement, doc []byte, node *unstable.Node, section []string, inline bool) []statement {
	names, start, keyEnd := readKey(node)
	index, path := len(statements), slices.Concat(section, names)
	statements = append(statements, statement{
		path: path, section: section, inline: inline, start: start, end: endOf(node),
		valueStart: len(doc) - len(bytes.TrimLeft(doc[keyEnd:], " \t=")),
	})
	if node.Value().Kind == unstable.InlineTable {
		for pairs := node.Value().Children(); pairs.Next(); {
			statements = appendPair(statements, doc, pairs.Node(), path, true)
			statements[index].lastPairEnd = endOf(pairs.Node())
		}
	}
	return statements
}

func readKey(node *unstable.Node) (names []string, start, end int) {
	for parts := node.Key(); parts.Next(); {
		if names == nil {
			start = int(parts.Node().Raw.Offset)
		}
		names, end = append(names, string(parts.Node().Data)), endOf(parts.Node())
	}
	return names, start, end
}

func endOf(node *unstable.Node) int { return int(node.Raw.Offset + node.Raw.Length) }

// extent returns the bytes that go when the statement is deleted: within braces, itself and one
// comma; elsewhere its lines, and with a header the blank line above.
func (s statement) extent(doc []byte) (start, end int) {
	if s.inline {
		if before, ok := bytes.CutSuffix(bytes.TrimRight(doc[:s.start], " \t"), []byte(",")); ok {
			return len(before), s.end
		}
		after := bytes.TrimPrefix(bytes.TrimLeft(doc[s.end:], " \t"), []byte(","))
		return s.start, len(doc) - len(bytes.TrimLeft(after, " \t"))
	}
	start = bytes.LastIndexByte(doc[:s.start], '\n') + 1
	if !s.isPair() && bytes.HasSuffix(doc[:start], []byte("\n\n")) {
		start--
	}
	return start, lineEnd(doc, s.end)
}

// lineEnd returns the offset just past the line that holds offset.
func lineEnd(doc []byte, offset int) int {
	if i := bytes.IndexByte(doc[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(doc)
}
