package gateway

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker"
)

func listed(t *testing.T, sets string) gjson.Result {
	t.Helper()
	tools, err := Tools(sets)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(tools)
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(encoded)
}

func TestEachSetHasExactlyItsTools(t *testing.T) {
	for sets, want := range map[string]string{
		"": "browser_act browser_each browser_evaluate browser_logs browser_notes browser_open browser_profiles browser_read " +
			"browser_screenshot browser_tabs browser_user browser_wait",
		"broker": "close_browser_request create_browser_profile create_browser_tab get_browser_context get_browser_request " +
			"kill_browser_endpoint list_browser_profiles open_browser_profile read_cdp_events request_browser_workspace " +
			"resolve_browser_request resume_browser_endpoint resume_workspace_automation send_cdp_command stop_browser_profile " +
			"stop_workspace_automation take_over_workspace terminate_workspace",
		" Extra,extra": "browser_arrange browser_data browser_emulate browser_record",
	} {
		var names []string
		for _, tool := range listed(t, sets).Array() {
			names = append(names, tool.Get("name").Str)
		}
		if slices.Sort(names); strings.Join(names, " ") != want {
			t.Errorf("%q has %v", sets, names)
		}
	}
	if _, err := Tools("page,all"); err == nil {
		t.Error("an unknown set passed")
	}
}

// Each bound here is one at which some MCP client drops or mangles a tool.
func TestEveryToolSuitsEveryClient(t *testing.T) {
	for _, tool := range listed(t, "page,broker,extra").Array() {
		name, schema := tool.Get("name").Str, tool.Get("inputSchema")
		if !regexp.MustCompile(`^[a-z_]+$`).MatchString(name) || len("mcp__tabwarden__"+name) >= 60 {
			t.Errorf("%s: the name is too long, or not in snake case", name)
		}
		if size := len(tool.Get("description").Str); size == 0 || size >= 2000 || len(schema.Raw) >= 4000 {
			t.Errorf("%s: %d bytes of description and %d of schema", name, size, len(schema.Raw))
		}
		if tool.Get("outputSchema").Exists() || schema.Get("type").Str != "object" {
			t.Errorf("%s: it has an output schema, or no plain object as input", name)
		}
		checkPlain(t, name, schema, 0)
	}
	if size := len(listed(t, "").Raw); size > 10_000 || len(Instructions) >= 2000 || broker.ReplyLimit.Seconds() > 45 {
		t.Errorf("%d bytes of default tools, %d of instructions, and replies after %v", size, len(Instructions), broker.ReplyLimit)
	}
}

func checkPlain(t *testing.T, path string, schema gjson.Result, depth int) {
	for keyword := range schema.Map() {
		if !slices.Contains([]string{"type", "description", "enum", "items", "properties", "required"}, keyword) {
			t.Errorf("%s uses %s", path, keyword)
		}
	}
	kind := schema.Get("type")
	if kind.Type != gjson.String || depth > 2 || (kind.Str == "array") != schema.Get("items").IsObject() || schema.Get("enum").Exists() && kind.Str != "string" {
		t.Errorf("%s, at depth %d, is %s", path, depth, schema.Raw)
	}
	if items := schema.Get("items"); items.Exists() {
		checkPlain(t, path+"[]", items, depth)
	}
	for name, property := range schema.Get("properties").Map() {
		checkPlain(t, path+"."+name, property, depth+1)
	}
}
