package mcpconfig

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tabwarden/broker/home/tomledit"
)

// A format reads a kind of file, and changes one key in it without touching the rest. A document
// is empty or ends in a line break.
type format interface {
	// decode returns nil for a document that holds nothing.
	decode(doc []byte) (map[string]any, error)
	// set creates the missing parts of path. The value is a string or a list of strings.
	set(doc []byte, value any, path ...string) ([]byte, error)
	// remove is only asked for a key that is present.
	remove(doc []byte, path ...string) ([]byte, error)
}

// apply makes the changes, then reads its own result back to prove that nothing else changed.
func (c Client) apply(doc []byte, fields []field) ([]byte, error) {
	want, err := c.format.decode(doc)
	if err != nil {
		return nil, err
	}
	if want == nil {
		want = map[string]any{}
	}
	for _, f := range fields {
		last := len(f.path) - 1
		present, isPresent := lookup(want, f.path[:last]...)[f.path[last]]
		switch {
		case f.value == nil && isPresent:
			delete(lookup(want, f.path[:last]...), f.path[last])
			doc, err = c.format.remove(doc, f.path...)
		case f.value != nil && !reflect.DeepEqual(present, f.value):
			if err = store(want, f); err == nil {
				doc, err = c.format.set(doc, f.value, f.path...)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	// Printing sorts the keys, and unlike DeepEqual finds NaN equal to itself.
	if got, err := c.format.decode(doc); err != nil || fmt.Sprint(pruned(got)) != fmt.Sprint(pruned(want)) {
		return nil, errors.New("it is written in a way that cannot be edited without changing something else")
	}
	return doc, nil
}

// lookup returns the table at path, or nil.
func lookup(table map[string]any, path ...string) map[string]any {
	for _, key := range path {
		table, _ = table[key].(map[string]any)
	}
	return table
}

func store(table map[string]any, f field) error {
	last := len(f.path) - 1
	for i, key := range f.path[:last] {
		if table[key] == nil {
			table[key] = map[string]any{}
		}
		var isTable bool
		if table, isTable = table[key].(map[string]any); !isTable {
			return fmt.Errorf("%s does not hold named entries", strings.Join(f.path[:i+1], "."))
		}
	}
	table[f.path[last]] = f.value
	return nil
}

// pruned drops empty tables, which TOML loses along with their last key.
func pruned(table map[string]any) map[string]any {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok && len(pruned(inner)) == 0 {
			delete(table, key)
		}
	}
	return table
}

type tomlFormat struct{}

func (tomlFormat) decode(doc []byte) (map[string]any, error) {
	var table map[string]any
	err := toml.Unmarshal(doc, &table)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	return table, err
}

func (tomlFormat) set(doc []byte, value any, path ...string) ([]byte, error) {
	return tomledit.Set(doc, value, path...)
}

func (tomlFormat) remove(doc []byte, path ...string) ([]byte, error) {
	return tomledit.Delete(doc, path...)
}
