package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTargets(t *testing.T) {
	for target, want := range map[string]string{
		"8": `{"ref":"8"}`, "@8": `{"ref":"@8"}`, "name=8": `{"name":"8"}`, "Sign in": `{"name":"Sign in"}`, "example.com": `{"name":"example.com"}`,
		"#go": `{"selector":"#go"}`, "#1 seller": `{"name":"#1 seller"}`, "input[name=q]": `{"selector":"input[name=q]"}`,
		"css=a.next": `{"selector":"a.next"}`, "500,20.5": `{"x":500,"y":20.5}`, "a=b": `{"name":"a=b"}`, "name": `{"name":"name"}`,
	} {
		if got, _ := json.Marshal(parseTarget(target, true)); string(got) != want {
			t.Errorf("%q is %s, want %s", target, got, want)
		}
	}
}

func TestREPLLines(t *testing.T) {
	for line, want := range map[string][]string{
		`fill "First name" 'a "b"'`:   {"fill", "First name", `a "b"`},
		`upload #logo C:\a\b.png`:     {"upload", "#logo", `C:\a\b.png`},
		`fill name="A b" ""`:          {"fill", "name=A b", ""},
		`eval 'a' + "b c"`:            {"eval", "--", `'a' + "b c"`},
		`eval --json 1+1`:             {"eval", "--json", "1+1"},
		`call read {"find": "a b"}`:   {"call", "read", "--", `{"find": "a b"}`},
		`read --find="two words" -t3`: {"read", "--find=two words", "-t3"},
	} {
		if diff := cmp.Diff(want, splitLine(line)); diff != "" {
			t.Errorf("%s\n%s", line, diff)
		}
	}
}

func TestTablesAlignWideTextAndKeepARowOnOneLine(t *testing.T) {
	var out strings.Builder
	(&shell{out: &out}).table([][]string{{"NAME", "TITLE"}, {"工作账号", "a\nb\x1b[0m"}, {"x", "y"}})
	if diff := cmp.Diff("NAME      TITLE\n工作账号  a b\\u001b[0m\nx         y\n", out.String()); diff != "" {
		t.Error(diff)
	}
}
