package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cobra"

	"tabwarden/broker/client"
	"tabwarden/broker/gateway"
)

func (s *shell) toolsCommand() *cobra.Command {
	var sets string
	command := s.command("tools [TOOL]", "List the tools, or show one's parameters", cobra.MaximumNArgs(1), func(_ context.Context, args []string) error {
		tools, err := gateway.Tools(sets)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			list(s, tools, "", "TOOL,DOES", func(tool mcp.Tool) []string {
				sentence, _, _ := strings.Cut(tool.Description, ". ")
				return []string{tool.Name, sentence}
			})
			return nil
		}
		tool, err := findTool(tools, args[0])
		if err == nil {
			s.show(tool, func() { s.describeTool(tool) })
		}
		return err
	})
	command.Flags().StringVar(&sets, "tools", client.AllTools, "only these `SETS`")
	return command
}

// findTool lets read stand for browser_read.
func findTool(tools []mcp.Tool, name string) (mcp.Tool, error) {
	for _, tool := range tools {
		if tool.Name == name || tool.Name == "browser_"+name {
			return tool, nil
		}
	}
	return mcp.Tool{}, usage("There is no tool %q. Run tabwarden tools for the list.", name)
}

type schema struct {
	Required   []string
	Properties map[string]struct {
		Type, Description string
		Enum              []string
	}
}

// schemaOf reads the schema as a client would, whichever way the tool holds it.
func schemaOf(tool mcp.Tool) schema {
	var listed struct{ InputSchema schema }
	encoded, _ := json.Marshal(tool)
	_ = json.Unmarshal(encoded, &listed)
	return listed.InputSchema
}

func (s *shell) describeTool(tool mcp.Tool) {
	s.say("%s: %s\n\n", tool.Name, tool.Description)
	parameters := schemaOf(tool)
	rows := [][]string{{"PARAMETER", "TYPE", ""}}
	for _, name := range slices.Sorted(maps.Keys(parameters.Properties)) {
		p := parameters.Properties[name]
		rows = append(rows, []string{name + when(!slices.Contains(parameters.Required, name), "?"), p.Type, strings.Join(p.Enum, "|") + " " + p.Description})
	}
	s.table(rows)
}

func (s *shell) callCommand() *cobra.Command {
	command := s.toolCommand("call TOOL [JSON]", "Call any tool, with arguments as JSON or as a file (- for standard input)", cobra.RangeArgs(1, 2),
		func(ctx context.Context, args []string) error {
			text, err := s.readJSON(ctx, cmp.Or(optional(args, 1), "{}"))
			if err != nil {
				return err
			}
			encoded, err := standardJSON(text)
			if err != nil {
				return usage("The arguments are not JSON: %v. If the shell ate their quotes, pass a file or - instead.", err)
			}
			tools, _ := gateway.Tools(client.AllTools)
			call, err := prepareCall(tools, args[0], encoded)
			if err != nil {
				return err
			}
			return s.run(ctx, call.tool, call.args)
		})
	command.Example = `  tabwarden call browser_read '{"mode":"links"}'`
	return command
}

type preparedCall struct {
	tool string
	args arguments
}

// prepareCall checks a call. If the tool needs a tab and none is given, one is chosen when it runs.
func prepareCall(tools []mcp.Tool, name string, encoded json.RawMessage) (preparedCall, error) {
	tool, err := findTool(tools, name)
	if err != nil {
		return preparedCall{}, err
	}
	// Raw values keep every digit of a large number.
	var given map[string]json.RawMessage
	if len(encoded) > 0 && json.Unmarshal(encoded, &given) != nil {
		return preparedCall{}, usage(`The arguments of %s are not a JSON object. Write them as {"name": value}.`, tool.Name)
	}
	args := arguments{}
	for name, value := range given {
		if string(value) != "null" {
			args[name] = value
		}
	}
	if args["tab"] == nil && slices.Contains(schemaOf(tool).Required, "tab") {
		args["tab"] = tabToChoose
	}
	return preparedCall{tool.Name, args}, check(tool.Name, args)
}
