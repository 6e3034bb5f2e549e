// Package gateway is the broker's face: the MCP tools over stdio and HTTP, and the control API. It
// parses a request, calls the broker and prints the result.
package gateway

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker"
	"tabwarden/broker/gateway/schema"
	"tabwarden/broker/model"
)

// The tool sets.
const (
	pageSet   = "page"
	brokerSet = "broker"
	extraSet  = "extra"
)

// tool is one entry of the catalog.
type tool struct {
	name, description string
	args              reflect.Type
	readOnly          bool
	// check refuses what can be refused without a broker.
	check func(json.RawMessage) error
	call  func(context.Context, *broker.Broker, model.Caller, json.RawMessage) *mcp.CallToolResult
}

var catalog = map[string]func() []tool{pageSet: pageTools, brokerSet: brokerTools, extraSet: extraTools}

// parseSets reads a list such as "page,broker" into its one spelling. Empty means the page set.
func parseSets(list string) ([]string, error) {
	asked := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' })
	for _, set := range asked {
		if catalog[set] == nil {
			return nil, model.Fail(model.InvalidArgument, "There is no tool set %.40q. Choose among page, broker and extra.", set)
		}
	}
	if len(asked) == 0 {
		return []string{pageSet}, nil
	}
	return slices.DeleteFunc([]string{pageSet, brokerSet, extraSet}, func(set string) bool { return !slices.Contains(asked, set) }), nil
}

func toolsOf(sets []string) (tools []tool) {
	for _, set := range sets {
		tools = append(tools, catalog[set]()...)
	}
	return tools
}

func (t tool) definition() mcp.Tool {
	definition := mcp.Tool{Name: t.name, Description: t.description, RawInputSchema: schema.Of(t.args)}
	if t.readOnly {
		definition.Annotations.ReadOnlyHint = &t.readOnly
	}
	return definition
}

// Tools lists the tools of sets such as "page,broker".
func Tools(sets string) ([]mcp.Tool, error) {
	parsed, err := parseSets(sets)
	var definitions []mcp.Tool
	for _, t := range toolsOf(parsed) {
		definitions = append(definitions, t.definition())
	}
	return definitions, err
}

// CheckCall refuses a call that no broker would accept.
func CheckCall(name string, args json.RawMessage) error {
	for _, tools := range catalog {
		for _, t := range tools() {
			if t.name == name {
				return t.check(args)
			}
		}
	}
	return model.Fail(model.InvalidArgument, "There is no tool %.60q. List them with tabwarden tools.", name)
}

// define makes a catalog entry from a function of typed arguments. check, if set, may also normalise them.
func define[A any](name, description string, check func(*A) error, call func(context.Context, *broker.Broker, model.Caller, A) *mcp.CallToolResult) tool {
	decode := func(raw json.RawMessage) (A, error) {
		args, err := schema.Decode[A](raw)
		if err == nil && check != nil {
			err = check(&args)
		}
		return args, err
	}
	return tool{
		name: name, description: description, args: reflect.TypeFor[A](),
		check: func(raw json.RawMessage) error {
			_, err := decode(raw)
			return err
		},
		call: func(ctx context.Context, b *broker.Broker, caller model.Caller, raw json.RawMessage) *mcp.CallToolResult {
			args, err := decode(raw)
			if err != nil {
				return failure(err)
			}
			return call(ctx, b, caller, args)
		},
	}
}

func (t tool) reading() tool {
	t.readOnly = true
	return t
}
