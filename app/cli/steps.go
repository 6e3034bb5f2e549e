package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"tabwarden/broker/model"
)

const targetHelp = `

A TARGET is a ref (8 or @8), a CSS selector (#id, .class, input[name=q]), an XPath (//main//a) or
else an element's name ("Sign in"). Say which with ref=, css=, xpath= or name=. With --observation,
x,y is a point from 0 to 1000 across that screenshot.`

// stepVerb is a command that makes one kind of step.
type stepVerb struct {
	use, short string
	args       cobra.PositionalArgs
	// targeted is set if the first argument is the target. With the flag --on, that is.
	targeted, on bool
	flags        []string
	// rest puts the other arguments into the step.
	rest func(step arguments, args []string) error
}

func (s *shell) stepCommands() (commands []*cobra.Command) {
	text := func(step arguments, args []string) error {
		step["text"] = args[0]
		return nil
	}
	for _, verb := range []stepVerb{
		{use: "click TARGET", short: "Click an element", args: cobra.ExactArgs(1), targeted: true, flags: []string{"button", "count", "modifiers", "save_as"}},
		{use: "fill TARGET TEXT", short: "Replace a field's value", args: cobra.ExactArgs(2), targeted: true, rest: text},
		{use: "type TEXT", short: "Type text key by key", args: cobra.ExactArgs(1), on: true, rest: text},
		{use: "keys KEY...", short: "Press keys, such as Control+A or Enter", args: cobra.MinimumNArgs(1), on: true},
		{use: "select TARGET OPTION...", short: "Choose options by label or value", args: cobra.MinimumNArgs(2), targeted: true, rest: chooseOptions},
		{use: "check TARGET", short: "Tick a box", args: cobra.ExactArgs(1), targeted: true},
		{use: "uncheck TARGET", short: "Untick a box", args: cobra.ExactArgs(1), targeted: true},
		{use: "hover TARGET", short: "Move the pointer onto an element", args: cobra.ExactArgs(1), targeted: true},
		{use: "scroll [TARGET]", short: "Scroll to an element, or by --dy pixels", args: cobra.MaximumNArgs(1), targeted: true, flags: []string{"dx", "dy"}},
		{use: "drag TARGET ONTO", short: "Drag an element onto another, given by its ref or name", args: cobra.ExactArgs(2), targeted: true, rest: dragOnto},
		{use: "upload TARGET FILE...", short: "Give files to a file input", args: cobra.MinimumNArgs(2), targeted: true, rest: chooseFiles},
		{use: "dialog accept|dismiss [TEXT]", short: "Answer an alert, confirm or prompt", args: cobra.RangeArgs(1, 2), rest: answerDialog},
		{use: "wait", short: "Wait for text, a selector, a URL or some time", args: cobra.NoArgs, flags: []string{"text", "gone", "url", "selector", "ms"}},
	} {
		commands = append(commands, s.stepCommand(verb))
	}
	return append(commands, s.actCommand())
}

func (s *shell) stepCommand(verb stepVerb) *cobra.Command {
	name, _, _ := strings.Cut(verb.use, " ")
	call, step, target := arguments{"tab": tabToChoose}, arguments{"do": name}, ""
	command := s.toolCommand(verb.use, verb.short, verb.args, func(ctx context.Context, args []string) error {
		if verb.targeted && len(args) > 0 {
			target, args = args[0], args[1:]
		}
		maps.Copy(step, parseTarget(target, call["observation"] != nil))
		if verb.rest != nil {
			if err := verb.rest(step, args); err != nil {
				return err
			}
		}
		call["steps"] = []arguments{step}
		if name == "keys" {
			call["steps"] = presses(step, args)
		}
		return s.run(ctx, "browser_act", call)
	})
	command.Long = verb.short + "." + when(verb.targeted || verb.on, targetHelp)
	if verb.on {
		command.Flags().StringVar(&target, "on", "", "focus this `TARGET` first")
	}
	argumentFlags(command, step, model.Step{}, append(verb.flags, "timeout_ms", "confirm")...)
	argumentFlags(command, call, model.ActArgs{}, "idempotency_key", when(verb.targeted, "observation"))
	return command
}

func parseTarget(target string, observed bool) arguments {
	kind, value, _ := strings.Cut(target, "=")
	x, y, _ := strings.Cut(target, ",")
	switch {
	case target == "":
		return nil
	case (kind == "ref" || kind == "name") && value != "":
		return arguments{kind: value}
	case (kind == "css" || kind == "xpath") && value != "":
		return arguments{"selector": value}
	case isNumber(strings.TrimPrefix(target, "@")):
		return arguments{"ref": target}
	case observed && json.Valid([]byte("["+target+"]")) && y != "":
		return arguments{"x": json.RawMessage(x), "y": json.RawMessage(y)}
	case regexp.MustCompile(`^([#.][\pL_-]|\[|[a-z][a-z0-9-]*[#\[]|\(?//|/html)`).MatchString(target):
		return arguments{"selector": target}
	}
	return arguments{"name": target}
}

// presses focuses the target for the first key only, since that key may move the focus.
func presses(first arguments, keys []string) []arguments {
	first["do"], first["key"] = "press", keys[0]
	steps := []arguments{first}
	for _, key := range keys[1:] {
		steps = append(steps, arguments{"do": "press", "key": key})
	}
	return steps
}

func chooseOptions(step arguments, options []string) error {
	if len(options) == 1 {
		step["text"] = options[0]
	} else {
		step["values"] = options
	}
	return nil
}

func dragOnto(step arguments, args []string) error {
	onto := parseTarget(args[0], false)
	if step["to"] = cmp.Or(onto["ref"], onto["name"]); step["to"] == nil {
		return usage("%q is no ref or name. tabwarden read --selector shows an element's ref.", args[0])
	}
	return nil
}

// chooseFiles takes a name as a shell user means it, and failing that as one in the exchange folder.
func chooseFiles(step arguments, files []string) error {
	for i, file := range files {
		if path, err := filepath.Abs(file); err == nil {
			if _, err := os.Stat(path); err == nil {
				files[i] = path
			}
		}
	}
	step["files"] = files
	return nil
}

func answerDialog(step arguments, args []string) error {
	if args[0] != "accept" && args[0] != "dismiss" {
		return usage("%q does not answer a dialog. Give accept or dismiss.", args[0])
	}
	step["accept"] = args[0] == "accept"
	if len(args) == 2 {
		step["text"] = args[1]
	}
	return nil
}

func (s *shell) actCommand() *cobra.Command {
	call := arguments{"tab": tabToChoose}
	command := s.toolCommand("act STEPS", "Run several steps, given as JSON or as a file (- for standard input)", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) (err error) {
			if call["steps"], err = s.readList(ctx, args[0]); err != nil {
				return err
			}
			return s.run(ctx, "browser_act", call)
		})
	command.Example = `  tabwarden act '[{"do":"fill","name":"Email","text":"name@example.com"},{"do":"press","key":"Enter"}]'`
	command.Aliases = []string{"computer"}
	argumentFlags(command, call, model.ActArgs{}, "observation", "idempotency_key")
	return command
}
