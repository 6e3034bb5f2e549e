package mcpconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFormat is JSON, with the comments and trailing commas that editors allow.
type jsonFormat struct{}

const jsonSpace = " \t\r\n"

func (jsonFormat) decode(doc []byte) (map[string]any, error) {
	root, err := parseJSON(doc)
	if err != nil {
		return nil, err
	}
	root = root.Clone() // Standardize overwrites the comments in place.
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	var table map[string]any
	return table, decoder.Decode(&table)
}

func (jsonFormat) set(doc []byte, value any, path ...string) ([]byte, error) {
	root, err := parseJSON(doc)
	if err != nil {
		return nil, err
	}
	current, indent, step := &root, "", "  "
	for depth, key := range path {
		object, ok := current.Value.(*hujson.Object)
		if !ok {
			object = &hujson.Object{}
			current.Value = object
		}
		outer := indent
		indent += step
		if own, ok := memberIndent(object); ok {
			indent = own
			if depth == 0 {
				step = own
			}
		}
		if memberIndex(object, key) < 0 {
			appendMember(object, key, outer, indent)
		}
		current = &object.Members[memberIndex(object, key)].Value
	}
	current.Value = jsonValue(value)
	return root.Pack(), nil
}

func (jsonFormat) remove(doc []byte, path ...string) ([]byte, error) {
	root, err := parseJSON(doc)
	if err != nil {
		return nil, err
	}
	object := root.Value.(*hujson.Object)
	for _, key := range path[:len(path)-1] {
		object = object.Members[memberIndex(object, key)].Value.Value.(*hujson.Object)
	}
	for key := path[len(path)-1]; memberIndex(object, key) >= 0; {
		removeMember(object, memberIndex(object, key))
	}
	return root.Pack(), nil
}

// parseJSON reads a document whose root is an object. One with only space and comments gets an empty one.
func parseJSON(doc []byte) (hujson.Value, error) {
	if hujson.Extra(doc).IsValid() {
		doc = slices.Concat(doc, []byte("{}\n"))
	}
	root, err := hujson.Parse(doc)
	if err != nil {
		return root, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return root, errors.New("it does not hold a JSON object")
	}
	return root, nil
}

// memberIndex finds the last member of that name, which is the one that counts.
func memberIndex(object *hujson.Object, key string) int {
	for i, member := range slices.Backward(object.Members) {
		if member.Name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

// memberIndent returns the indentation of the object's members, if they stand on lines of their own.
func memberIndent(object *hujson.Object) (string, bool) {
	for _, member := range object.Members {
		space := trailingSpace(member.Name.BeforeExtra)
		if i := strings.LastIndexByte(space, '\n'); i >= 0 {
			return space[i+1:], true
		}
	}
	return "", false
}

// appendMember adds a null member below any comments that close the object.
func appendMember(object *hujson.Object, key, outer, indent string) {
	comments, closing := string(bytes.TrimRight(object.AfterExtra, jsonSpace)), trailingSpace(object.AfterExtra)
	before := comments + "\n" + indent
	if len(object.Members) == 0 {
		closing = "\n" + outer
	} else if _, multiline := memberIndent(object); !multiline && comments == "" {
		before = " "
	}
	member := hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(before), Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: hujson.Literal("null")},
	}
	if hasTrailingComma(object) {
		member.Value.AfterExtra = hujson.Extra{}
	}
	object.Members, object.AfterExtra = append(object.Members, member), hujson.Extra(closing)
}

// removeMember deletes a member, and keeps the comments above it.
func removeMember(object *hujson.Object, i int) {
	next := &object.AfterExtra
	if i+1 < len(object.Members) {
		next = &object.Members[i+1].Name.BeforeExtra
	} else if i > 0 {
		// hujson ends an object with a comma if its last value's AfterExtra is not nil.
		previous := &object.Members[i-1].Value
		object.Members[i].Name.BeforeExtra = slices.Concat(previous.AfterExtra, object.Members[i].Name.BeforeExtra)
		previous.AfterExtra = object.Members[i].Value.AfterExtra
	}
	kept := bytes.TrimRight(object.Members[i].Name.BeforeExtra, jsonSpace)
	if len(kept) > 0 && !bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
		kept = object.Members[i].Name.BeforeExtra // Or a line comment would swallow what follows.
	}
	*next = slices.Concat(kept, *next)
	object.Members = slices.Delete(object.Members, i, i+1)
	if len(object.Members) == 0 && object.AfterExtra.IsStandard() {
		object.AfterExtra = nil
	}
}

func hasTrailingComma(object *hujson.Object) bool {
	return len(object.Members) > 0 && object.Members[len(object.Members)-1].Value.AfterExtra != nil
}

func trailingSpace(extra hujson.Extra) string {
	return string(extra[len(bytes.TrimRight(extra, jsonSpace)):])
}

func jsonValue(value any) hujson.ValueTrimmed {
	items, isList := value.([]any)
	if !isList {
		return hujson.String(value.(string))
	}
	array := &hujson.Array{}
	for i, item := range items {
		array.Elements = append(array.Elements, hujson.Value{BeforeExtra: hujson.Extra(" "[:min(i, 1)]), Value: jsonValue(item)})
	}
	return array
}
