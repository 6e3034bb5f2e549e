package gateway

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwarden/broker/gateway/schema"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md from the catalog")

const referenceHead = `# Tool reference

<!-- Generated from the catalog in broker/gateway by "make docs". -->

Choose tool sets with ` + "`tabwarden mcp --tools page,broker,extra` or `/mcp?tools=…`" + `; the default is ` + "`page`" + `.
Numbers, lists and objects may be sent as strings, and ` + "`null`" + ` means omitted. An unknown field is an error.
For what the replies mean, see [pages](pages.md), [broker tools](broker-tools.md) and [extra tools](extra-tools.md).
`

func TestTheToolReferenceMatchesTheCatalog(t *testing.T) {
	var page strings.Builder
	page.WriteString(referenceHead)
	for _, set := range []string{pageSet, brokerSet, extraSet} {
		fmt.Fprintf(&page, "\n## The %s set\n", set)
		for _, tool := range catalog[set]() {
			fmt.Fprintf(&page, "\n### `%s`\n\n%s\n\n| Parameter | Type | Notes |\n|---|---|---|\n", tool.name, tool.description)
			describeFields(&page, tool.args, "")
		}
	}
	const path = "../../docs/tools.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	written, _ := os.ReadFile(path)
	if diff := cmp.Diff(string(written), page.String()); diff != "" {
		t.Errorf("run make docs:\n%s", diff)
	}
}

func describeFields(page *strings.Builder, args reflect.Type, prefix string) {
	for _, field := range schema.Fields(args) {
		var notes []string
		note := func(applies bool, text string) {
			if applies {
				notes = append(notes, text)
			}
		}
		note(field.Required, "Required")
		note(field.Doc != "", strings.ReplaceAll(field.Doc, "|", `\|`))
		note(field.Enum != nil, "One of `"+strings.Join(field.Enum, "`, `")+"`")
		for i, bound := range []*float64{field.Min, field.Max} {
			if bound != nil {
				note(*bound != 0, fmt.Sprintf("%s %.0f", []string{"At least", "At most"}[i], *bound))
			}
		}
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", prefix+field.Name, schema.TypeName(field.Type), strings.Join(notes, ". "))
		switch inner := field.Type; {
		case inner.Kind() == reflect.Struct:
			describeFields(page, inner, prefix+field.Name+".")
		case inner.Kind() == reflect.Slice && inner.Elem().Kind() == reflect.Struct && !field.Brief:
			describeFields(page, inner.Elem(), prefix+field.Name+"[].")
		}
	}
}
