package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tabwarden/broker/model"
)

// Decode reads a call's arguments. Numbers, booleans, lists and objects may come as strings, a lone
// item stands for a list of one, and null means omitted. Anything else that is off is an
// INVALID_ARGUMENT that names the field.
func Decode[T any](raw json.RawMessage) (args T, err error) {
	var value any = map[string]any{}
	if trimmed := bytes.TrimSpace(raw); len(trimmed) > 0 && string(trimmed) != "null" {
		if value, err = parse(trimmed); err != nil {
			return args, invalid("the arguments", "must be a JSON object")
		}
	}
	return args, assign(reflect.ValueOf(&args).Elem(), value, Field{}, "")
}

func parse(data []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err = decoder.Decode(&value); err == nil && decoder.InputOffset() != int64(len(bytes.TrimRight(data, " \t\r\n"))) {
		err = fmt.Errorf("text follows the value")
	}
	return value, err
}

func invalid(path, format string, args ...any) error {
	if path == "" {
		path = "the arguments"
	}
	return model.Fail(model.InvalidArgument, "%s %s. Correct it and call again.", path, fmt.Sprintf(format, args...))
}

func assign(target reflect.Value, value any, field Field, path string) error {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	wanted := TypeName(target.Type())
	if text, ok := value.(string); ok && wanted != "string" {
		inner, err := parse([]byte(text))
		if _, isList := inner.([]any); err == nil && (isList || wanted != "array" || target.Type().Elem().Kind() != reflect.String) {
			value = inner
		}
	}
	switch wanted {
	case "string":
		return assignString(target, value, field, path)
	case "integer", "number":
		return assignNumber(target, value, field, path)
	case "array":
		return assignList(target, value, field, path)
	case "boolean":
		if flag, ok := value.(bool); ok {
			target.SetBool(flag)
			return nil
		}
		return invalid(path, "must be true or false")
	}
	object, ok := value.(map[string]any)
	if !ok {
		return invalid(path, "must be an object")
	}
	if target.Kind() == reflect.Struct {
		return assignStruct(target, object, path)
	}
	encoded, err := json.Marshal(object)
	if err == nil && json.Unmarshal(encoded, target.Addr().Interface()) != nil {
		return invalid(path, "has a value of the wrong type")
	}
	return err
}

func assignString(target reflect.Value, value any, field Field, path string) error {
	var text string
	switch value := value.(type) {
	case string:
		text = value
	case json.Number:
		text = value.String()
	case bool:
		text = strconv.FormatBool(value)
	default:
		return invalid(path, "must be a string")
	}
	if field.Enum != nil && !slices.Contains(field.Enum, text) {
		return invalid(path, "must be one of %s, not %.40q", strings.Join(field.Enum, ", "), text)
	}
	target.SetString(text)
	if field.Min == nil && field.Max == nil {
		return nil
	}
	return checkBounds(float64(utf8.RuneCountInString(text)), field, path, " characters")
}

func assignNumber(target reflect.Value, value any, field Field, path string) error {
	text, _ := value.(json.Number)
	number, err := text.Float64()
	switch {
	case err != nil:
		return invalid(path, "must be a number")
	case target.CanFloat():
		target.SetFloat(number)
	case number != math.Trunc(number) || math.Abs(number) > 1<<53:
		return invalid(path, "must be a whole number")
	default:
		target.SetInt(int64(number))
	}
	return checkBounds(number, field, path, "")
}

func assignList(target reflect.Value, value any, field Field, path string) error {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	if err := checkBounds(float64(len(items)), field, path, " items"); err != nil {
		return err
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := assign(target.Index(i), item, Field{Enum: field.Enum}, path+"["+strconv.Itoa(i)+"]"); err != nil {
			return err
		}
	}
	return nil
}

func assignStruct(target reflect.Value, object map[string]any, path string) error {
	if path != "" {
		path += "."
	}
	fields := Fields(target.Type())
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name }) {
			var known []string
			for _, field := range fields {
				known = append(known, field.Name)
			}
			return invalid(fmt.Sprintf("%.60q", path+name), "is not a field here; the fields are %s", strings.Join(known, ", "))
		}
	}
	for _, field := range fields {
		value := object[field.Name]
		if value == nil && field.Required {
			return invalid(path+field.Name, "is missing")
		}
		if value != nil {
			if err := assign(target.FieldByIndex(field.index), value, field, path+field.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkBounds(size float64, field Field, path, unit string) error {
	verb := "have"
	if unit == "" {
		verb = "be"
	}
	if field.Min != nil && size < *field.Min {
		return invalid(path, "must %s at least %.0f%s", verb, *field.Min, unit)
	}
	if field.Max != nil && size > *field.Max {
		return invalid(path, "must %s at most %.0f%s", verb, *field.Max, unit)
	}
	return nil
}
