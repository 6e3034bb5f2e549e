package words

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"tabwarden/assets"
	"tabwarden/broker/control"
)

// textsInUse returns the English text of each call of T and N in the desktop app.
func textsInUse(t *testing.T) map[string]bool {
	texts := map[string]bool{}
	collect := func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return true
		}
		name, _ := call.Fun.(*ast.Ident)
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
			name = selector.Sel
		}
		if name == nil {
			return true
		}
		if at, translates := map[string]int{"T": 0, "N": 2}[name.Name]; translates {
			if literal, ok := call.Args[at].(*ast.BasicLit); ok {
				text, _ := strconv.Unquote(literal.Value)
				texts[text] = true
			}
		}
		return true
	}
	for _, root := range []string{"..", "../../app/tabwarden-tray"} {
		err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err == nil {
				ast.Inspect(file, collect)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

func TestEveryTextHasItsChineseAndNoChineseIsLeftOver(t *testing.T) {
	inUse, verbs := textsInUse(t), regexp.MustCompile(`%.`)
	for english := range inUse {
		translated := chinese()[english]
		if translated == "" || !slices.Equal(verbs.FindAllString(english, -1), verbs.FindAllString(translated, -1)) {
			t.Errorf("zh.json gives %q for %q", translated, english)
		}
	}
	for english := range chinese() {
		if !inUse[english] {
			t.Errorf("zh.json has %q, which nothing says", english)
		}
	}
}

func TestClipLeavesOneHonestLine(t *testing.T) {
	for text, want := range map[string]string{
		"two\r\nlines\tand  a tab":  "two lines and a tab",
		"invoice\u202efdp.exe":      "invoicefdp.exe",
		"pay\u200bpal\x00\x1b.test": "paypal.test",
		"bad\xffbyte":               "bad\ufffdbyte",
	} {
		if got := Clip(text, 40); got != want {
			t.Errorf("Clip(%q) = %q, want %q", text, got, want)
		}
	}
	for _, limit := range []int{29, 30} {
		got := Clip("bank.example."+strings.Repeat("长", 500)+".evil.test", limit)
		if utf8.RuneCountInString(got) != limit || !strings.HasPrefix(got, "bank.") || !strings.HasSuffix(got, ".evil.test") {
			t.Errorf("clipped to %d, a long host name reads %q", limit, got)
		}
	}
}

func TestStatusPutsTheMostUrgentFirst(t *testing.T) {
	SetLanguage("en")
	var state control.State
	for _, step := range []struct {
		change func()
		mood   assets.Mood
		line   string
	}{
		{func() {}, assets.Idle, "Ready for agents"},
		{func() { state.Profiles = []control.Profile{{Killed: true}} }, assets.Paused, "Some work is paused"},
		{func() {
			state.Workspaces = []control.Workspace{{Client: "a", Working: true}, {Client: "a", Working: true}}
		}, assets.Working, "1 agent is working"},
		{func() { state.Paused = true }, assets.Paused, "Everything is paused"},
		{func() { state.Confirmations = make([]control.Confirmation, 2) }, assets.NeedsYou, "2 requests need you"},
	} {
		step.change()
		if mood, line := Status(state); mood != step.mood || line != step.line || len(mood.TrayIcon()) == 0 {
			t.Errorf("got %s %q, want %s %q with an icon", mood, line, step.mood, step.line)
		}
	}
}
