package mcpconfig

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// yamlFormat is YAML. The library's encoder drops blank lines and changes indentation, so it writes
// only the one pair that changes, and that is spliced into the person's own lines.
type yamlFormat struct{}

// yamlLine ends a line wherever the library counts one.
var yamlLine = regexp.MustCompile(`.*?(\r\n|[\r\n\x{85}\x{2028}\x{2029}])`)

func (yamlFormat) decode(doc []byte) (map[string]any, error) {
	var table map[string]any
	if err := yaml.Unmarshal(doc, &table); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " "))
	}
	return table, nil
}

func (yamlFormat) set(doc []byte, value any, path ...string) ([]byte, error) {
	leaf := &yaml.Node{}
	if err := leaf.Encode(value); err != nil {
		return nil, err
	}
	if leaf.Kind == yaml.SequenceNode {
		leaf.Style = yaml.FlowStyle
	}
	return editYAML(doc, path, leaf)
}

func (yamlFormat) remove(doc []byte, path ...string) ([]byte, error) { return editYAML(doc, path, nil) }

// editYAML puts leaf at path, or removes path if leaf is nil.
func editYAML(doc []byte, path []string, leaf *yaml.Node) ([]byte, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(doc, &root); err != nil {
		return nil, err
	}
	lines := yamlLine.FindAllString(string(doc), -1)
	changed := &yaml.Node{Kind: yaml.MappingNode}
	start, end, indent := len(lines), len(lines), 0
	switch {
	case len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode: // Only comments so far.
	case !isBlock(root.Content[0]):
		changed, start = root.Content[0], root.Content[0].Line-1
		changed.HeadComment = ""
	default:
		var mapping *yaml.Node
		mapping, path = descend(root.Content[0], path, leaf == nil)
		indent = mapping.Content[0].Column - 1
		if i := pairIndex(mapping, path[0]); i >= 0 {
			key := mapping.Content[i]
			key.HeadComment, key.FootComment = "", "" // They lie outside the lines that are replaced.
			changed.Content, start, end = mapping.Content[i:i+2:i+2], key.Line-1, pairEnd(lines, key)
			for strings.HasPrefix(strings.TrimSpace(lines[end-1])+"#", "#") { // Comments and blank lines below it stay.
				end--
			}
		} else {
			start = pairEnd(lines, mapping.Content[len(mapping.Content)-2])
			end = start
		}
	}
	place(changed, path, leaf)
	text, err := renderYAML(changed, indent)
	return []byte(strings.Join(slices.Replace(lines, start, end, text), "")), err
}

// descend follows path through block mappings, and returns the last one with the rest of the path.
// When removing, it stops above a mapping that would be left empty, which needs writing as {}.
func descend(mapping *yaml.Node, path []string, removing bool) (*yaml.Node, []string) {
	for len(path) > 1 {
		i := pairIndex(mapping, path[0])
		if i < 0 || !isBlock(mapping.Content[i+1]) || removing && len(path) == 2 && len(mapping.Content[i+1].Content) == 2 {
			break
		}
		mapping, path = mapping.Content[i+1], path[1:]
	}
	return mapping, path
}

// place is editYAML on a tree.
func place(mapping *yaml.Node, path []string, leaf *yaml.Node) {
	i := pairIndex(mapping, path[0])
	if i < 0 {
		i = len(mapping.Content)
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, &yaml.Node{})
	}
	key, value := mapping.Content[i], mapping.Content[i+1]
	switch {
	case len(path) == 1 && leaf == nil:
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	case len(path) == 1:
		leaf.LineComment = value.LineComment
		*value = *leaf
	default:
		if value.Kind != yaml.MappingNode || len(value.Content) == 0 {
			key.LineComment += value.LineComment
			*value = yaml.Node{Kind: yaml.MappingNode}
		}
		place(value, path[1:], leaf)
		if len(value.Content) == 0 {
			value.Style, value.LineComment, key.LineComment = yaml.FlowStyle, key.LineComment+value.LineComment, ""
		}
	}
}

func renderYAML(mapping *yaml.Node, indent int) (string, error) {
	if len(mapping.Content) == 0 {
		return "", nil
	}
	var encoded bytes.Buffer
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(mapping), encoder.Close()); err != nil {
		return "", err
	}
	var text strings.Builder
	for line := range strings.Lines(encoded.String()) {
		text.WriteString(strings.Repeat(" ", indent) + line)
	}
	return text.String(), nil
}

func isBlock(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode && node.Style&yaml.FlowStyle == 0
}

func pairIndex(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// pairEnd returns the index of the line after the last one of key's value.
func pairEnd(lines []string, key *yaml.Node) int {
	end := key.Line
	for i := end; i < len(lines); i++ {
		text := strings.TrimLeft(lines[i], " ")
		indent, text := len(lines[i])-len(text), strings.TrimSpace(text)
		// A list's items and a closing bracket may stand as far left as their key.
		continues := indent == key.Column-1 && (text == "-" || strings.HasPrefix(text, "- ") || strings.IndexAny(text, "]}") == 0)
		switch {
		case text == "":
		case indent >= key.Column || continues:
			end = i + 1
		case text[0] != '#':
			return end
		}
	}
	return end
}
