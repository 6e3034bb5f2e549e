package page

import (
	"os"
	"path/filepath"
	"testing"

	"tabwarden/broker/model"
)

func TestEvaluateTakesEveryFormOfScript(t *testing.T) {
	b := open(t, `<title>T</title><button id=go>Go</button><script>let runs = 0</script>`)
	for script, want := range map[string]string{
		"1+1":                                   "2",
		"document.title; // the title":          `"T"`,
		"{a: 1}":                                `{"a":1}`,
		"await Promise.resolve([null, true])":   "[null,true]",
		"const x = await 2; return x * 2":       "4",
		"const x = 3; x * 2":                    "6",
		"() => document.title":                  `"T"`,
		"undefined":                             "null",
		"[1n, new Date(0), new Set([1]), go]":   `["1","1970-01-01T00:00:00.000Z",[1],"<button id=\"go\">"]`,
		"const o = {}; o.o = o; return o":       `{"o":"[circular]"}`,
		"new DOMRect(1, 2, 3, 4).toJSON().left": "1",
		`'@1\n! x'`:                             `"@1\n! x"`,
	} {
		b.is(script, want)
	}
	for _, script := range []string{"runs++, JSON.parse('{')", "runs++; throw 'no'", "let ("} {
		if _, err := b.Evaluate(b.ctx, b, model.EvaluateArgs{Script: script}); !model.HasCode(err, model.ScriptError) {
			t.Errorf("%s gave %v", script, err)
		}
	}
	b.is("runs", "2")

	result, err := b.Evaluate(b.ctx, b, model.EvaluateArgs{Script: "const id = element.id; return id + runs", Ref: "@1", SaveAs: "out.txt"})
	b.must(err)
	b.has(result.Body, "out.txt (3 bytes)")
	saved, err := os.ReadFile(filepath.Join(b.dir, "out.txt"))
	b.must(err)
	b.equal(string(saved), "go2")
}
