// Package schema makes a tool's JSON schema from its argument struct, and reads arguments into that
// struct as leniently as real clients need.
//
// A field's json tag names it, and it is required unless the tag says omitempty. doc describes it
// and enum lists its values. min and max bound a number, or the length of a string or a list. brief
// leaves a list's items undescribed, where another tool describes them already.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// Field is one argument.
type Field struct {
	Name, Doc string
	Required  bool
	Enum      []string
	Type      reflect.Type
	// Min and Max are nil where there is no bound.
	Min, Max *float64
	Brief    bool

	index []int
}

var (
	fieldsByType sync.Map
	rawType      = reflect.TypeFor[json.RawMessage]()
)

// Fields lists a struct's arguments, those of embedded structs included.
func Fields(structType reflect.Type) []Field {
	if known, ok := fieldsByType.Load(structType); ok {
		return known.([]Field)
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(structType) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous || name == "" || name == "-" {
			continue
		}
		field := Field{
			Name: name, Doc: f.Tag.Get("doc"), Required: options == "", Type: f.Type,
			Min: bound(f.Tag.Get("min")), Max: bound(f.Tag.Get("max")), index: f.Index, Brief: f.Tag.Get("brief") != "",
		}
		if enum := f.Tag.Get("enum"); enum != "" {
			field.Enum = strings.Split(enum, ",")
		}
		fields = append(fields, field)
	}
	fieldsByType.Store(structType, fields)
	return fields
}

func bound(tag string) *float64 {
	if value, err := strconv.ParseFloat(tag, 64); err == nil {
		return &value
	}
	return nil
}

// TypeName is the JSON type of a Go type.
func TypeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return TypeName(t.Elem())
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		if t != rawType {
			return "array"
		}
	}
	return "object"
}

// Of returns the schema of an argument struct. It has one type for each property and no unions or
// references, which some clients reject. Bounds are left to Decode, since every byte here is paid
// for in every conversation.
func Of(structType reflect.Type) json.RawMessage {
	var out bytes.Buffer
	write(&out, Field{Type: structType})
	return out.Bytes()
}

func write(out *bytes.Buffer, field Field) {
	member := func(name string, value any) {
		encoded, _ := json.Marshal(value)
		fmt.Fprintf(out, ",%q:%s", name, encoded)
	}
	t := field.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	fmt.Fprintf(out, `{"type":%q`, TypeName(t))
	if field.Doc != "" {
		member("description", field.Doc)
	}
	switch {
	case TypeName(t) == "array":
		out.WriteString(`,"items":`)
		write(out, Field{Type: t.Elem(), Enum: field.Enum, Brief: field.Brief})
	case field.Enum != nil:
		member("enum", field.Enum)
	case t.Kind() == reflect.Struct && !field.Brief:
		var required []string
		out.WriteString(`,"properties":{`)
		for i, inner := range Fields(t) {
			if i > 0 {
				out.WriteByte(',')
			}
			fmt.Fprintf(out, "%q:", inner.Name)
			write(out, inner)
			if inner.Required {
				required = append(required, inner.Name)
			}
		}
		out.WriteByte('}')
		if required != nil {
			member("required", required)
		}
	}
	out.WriteByte('}')
}
