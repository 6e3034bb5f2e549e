package page

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwarden/broker/model"
)

func TestChangesNameWhatIsNewGoneOrDifferent(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a\nb\nc", "a\nx\nc", "- b\n+ x"},
		{"a\ncheckbox @1\nc", "a\ncheckbox @1 checked\nc", "~ checkbox @1 checked"},
		{"a\nb\nc\nd", "d\na\nb\nc", "- d\n+ d"},
		{"a\n1\n2\n3\n4\n5\n6\n7\n8\n9", "a", "- 1\n- 2\n- 3\n- 4\n- 5\n- 6\n- and 3 more lines"},
	} {
		if got, _ := changes(c.before, c.after); got != c.want {
			t.Errorf("from %q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestCommonLinesAreTheSameInBothTexts(t *testing.T) {
	lines := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "c", "d"}))
	marked := func(lines []string, marks []bool) (kept []string) {
		for i, line := range lines {
			if marks[i] {
				kept = append(kept, line)
			}
		}
		return kept
	}
	rapid.Check(t, func(t *rapid.T) {
		old, current := lines.Draw(t, "old"), lines.Draw(t, "current")
		inOld, inCurrent := commonLines(old, current)
		if !slices.Equal(marked(old, inOld), marked(current, inCurrent)) {
			t.Fatal(inOld, inCurrent)
		}
	})
}

func TestEscapedTextHasNoLineOrRefOfOurs(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"! ", "tab t1 ", "@1", "\n", "\r", "\u2028", " ", "\u200b", "x", "NOT_FOUND: "})
	rapid.Check(t, func(t *rapid.T) {
		escaped := Escape(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		for line := range strings.Lines(escaped) {
			if ownLine.MatchString(strings.TrimLeft(line, " \u200b")) || hasRef(" "+line) || strings.ContainsAny(line, "\r\u2028") {
				t.Fatalf("%q", line)
			}
		}
	})
}

func TestBadStepsAreRefusedBeforeAnyRuns(t *testing.T) {
	for step, want := range map[string]string{
		`{"do":"tap"}`:                                    "no kind of step",
		`{"do":"click"}`:                                  "needs a target",
		`{"do":"click","ref":"@1","name":"A"}`:            "several targets",
		`{"do":"click","ref":"e1"}`:                       "ref that is not one",
		`{"do":"click","x":5}`:                            "both x and y",
		`{"do":"click","x":5,"y":1001}`:                   "outside 0-1000",
		`{"do":"click","ref":"1","modifiers":["Enter"]}`:  "modifier",
		`{"do":"fill","ref":"1"}`:                         "needs text",
		`{"do":"press","key":"Hello"}`:                    "unknown key",
		`{"do":"press","key":"Control+"}`:                 "unknown key",
		`{"do":"select","ref":"1"}`:                       "either text",
		`{"do":"scroll"}`:                                 "dx or dy",
		`{"do":"drag","path":[1,2,3]}`:                    "pairs",
		`{"do":"upload","ref":"1"}`:                       "needs files",
		`{"do":"dialog"}`:                                 "needs accept",
		`{"do":"wait"}`:                                   "needs text, gone",
		`{"do":"hover","ref":"1","save_as":"a"}`:          "only a click",
		`{"do":"wait","text":"a","timeout_ms":999999999}`: "time outside",
	} {
		var steps []model.Step
		if err := json.Unmarshal([]byte(`[{"do":"press","key":"Control++"},`+step+`]`), &steps); err != nil {
			t.Fatal(err)
		}
		if err := CheckSteps(steps); !model.HasCode(err, model.InvalidArgument) || !strings.Contains(err.Error(), "Step 2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", step, err, want)
		}
	}
}
