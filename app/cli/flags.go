package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// plainHelp describes the arguments that the schemas leave bare to save agents' tokens.
var plainHelp = map[string]string{
	"count": "2 for a double click", "modifiers": "Keys to hold, such as Control,Shift", "timeout_ms": "How long to wait",
	"dx": "Pixels to scroll sideways", "ms": "Wait this long", "max_pages": "With --next, turn at most this many pages",
	"save_as": "Write it to this file in the exchange folder", "ref": "Only this element", "full_page": "All of the page, not just what is in view",
	"observation": "The screenshot to crop", "find": "Keep only what has this text", "cursor": "Continue a cut reply", "text": "What to say or ask",
}

// argumentFlags gives a command a flag for each named field of a tool's arguments struct, or with
// no names for each field but the tab and the profile. A flag that is used lands in args.
func argumentFlags(command *cobra.Command, args arguments, of any, names ...string) {
	for field := range reflect.TypeOf(of).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		flag := strings.ReplaceAll(name, "_", "-")
		if len(names) > 0 && !slices.Contains(names, name) || name == "action" || command.Flags().Lookup(flag) != nil {
			continue
		}
		help, choices := field.Tag.Get("doc"), field.Tag.Get("enum")
		if choices != "" {
			help += when(help != "", ": ") + strings.ReplaceAll(choices, ",", ", ")
		}
		help = cmp.Or(help, plainHelp[name])
		value := argumentValue{args, name, field.Type}
		if value.kind.Kind() == reflect.Pointer {
			value.kind = value.kind.Elem()
		}
		command.Flags().VarPF(value, flag, "", help).NoOptDefVal = when(value.kind.Kind() == reflect.Bool, "true")
		if choices != "" {
			_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(strings.Split(choices, ","), cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

// argumentValue is a flag that sets one argument of a tool.
type argumentValue struct {
	args arguments
	name string
	kind reflect.Type
}

func (v argumentValue) String() string { return "" }

func (v argumentValue) Type() string {
	switch v.kind.Kind() {
	case reflect.Bool, reflect.String:
		return v.kind.Kind().String()
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Slice:
		return "list"
	}
	return "json"
}

func (v argumentValue) Set(text string) error {
	switch v.Type() {
	case "string":
		v.args[v.name] = text
		return nil
	case "bool":
		on, err := strconv.ParseBool(text)
		v.args[v.name] = on
		return err
	case "list":
		if strings.HasPrefix(text, "[") && json.Valid([]byte(text)) {
			break
		}
		if v.kind.Elem().Kind() == reflect.String {
			earlier, _ := v.args[v.name].([]string)
			v.args[v.name] = append(earlier, v.split(text)...)
			return nil
		}
		text = "[" + text + "]"
	}
	if json.Unmarshal([]byte(text), reflect.New(v.kind).Interface()) != nil {
		return errors.New("give a " + v.Type() + " value")
	}
	v.args[v.name] = json.RawMessage(text)
	return nil
}

// split reads a,b as two, but only for names that hold no commas. Other lists repeat the flag.
func (v argumentValue) split(text string) []string {
	switch v.name {
	case "tabs":
		return tabRefs(strings.Split(text, ","))
	case "modifiers":
		return strings.Split(text, ",")
	}
	return []string{text}
}
