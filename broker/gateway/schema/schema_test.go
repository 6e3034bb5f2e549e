package schema

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

func TestArgumentsAreReadAsClientsSendThem(t *testing.T) {
	want := model.ActArgs{Tab: "t1", Steps: []model.Step{{Do: "fill", Ref: "8", Text: new("42"), Count: 2, Accept: new(true), Files: []string{"7"}}}}
	for _, sent := range []string{
		`{"tab":"t1","steps":[{"do":"fill","ref":"8","text":"42","count":2,"accept":true,"files":["7"]}]}`,
		`{"tab":"t1","observation":null,"steps":[{"do":"fill","ref":8,"text":42,"count":"2","accept":"true","files":"7","x":null}]}`,
		`{"tab":"t1","steps":"[{\"do\":\"fill\",\"ref\":\"8\",\"text\":\"42\",\"count\":2.0,\"accept\":true,\"files\":\"[\\\"7\\\"]\"}]"}`,
		`{"tab":"t1","steps":{"do":"fill","ref":"8","text":"42","count":2,"accept":true,"files":["7"]}}`,
	} {
		got, err := Decode[model.ActArgs](json.RawMessage(sent))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", sent, err, diff)
		}
	}
}

func TestAnErrorNamesTheField(t *testing.T) {
	for sent, want := range map[string]string{
		`{"steps":[{"do":"click"}]}`:                                            "tab is missing",
		`{"tab":"t1","steps":[]}`:                                               "steps must have at least 1 items",
		`{"tab":"t1","steps":[{"do":"click"},{"do":"click","rf":1}]}`:           `"steps[1].rf" is not a field`,
		`{"tab":"t1","steps":[{"do":"tap"}]}`:                                   "steps[0].do must be one of click",
		`{"tab":"t1","steps":[{"do":"click","x":1001}]}`:                        "steps[0].x must be at most 1000",
		`{"tab":"t1","steps":[{"do":"click","count":1.5}]}`:                     "steps[0].count must be a whole number",
		`{"tab":["t1"],"steps":[{"do":"click"}]}`:                               "tab must be a string",
		`{"tab":"t1","steps":[` + strings.Repeat(`{"do":"up"},`, 50) + `null]}`: "at most 50 items",
		`[1]`: "the arguments must be an object",
	} {
		_, err := Decode[model.ActArgs](json.RawMessage(sent))
		if !model.HasCode(err, model.InvalidArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", sent, err, want)
		}
	}
}

func TestRawParametersKeepTheirNumbers(t *testing.T) {
	got, err := Decode[contract.CommandArgs](json.RawMessage(
		`{"workspace_ref":"w1","target":"{\"kind\":\"tab\",\"tab_ref\":\"t1\"}","method":"M","params":"{\"id\":9007199254740993}","wait_ms":"5"}`))
	if err != nil || string(got.Params) != `{"id":9007199254740993}` || got.Target.TabRef != "t1" || got.WaitMS != 5 {
		t.Errorf("got %+v with %s, %v", got, got.Params, err)
	}
}

func TestSchemaFollowsTheTags(t *testing.T) {
	want := `{"type":"object","properties":{"action":{"type":"string","enum":["list","close","claim","release","show"]},` +
		`"tabs":{"type":"array","items":{"type":"string"}}},"required":["action"]}`
	if got := string(Of(reflect.TypeFor[model.TabsArgs]())); got != want {
		t.Errorf("got %s", got)
	}
}

// FuzzDecode holds that any input gives a clear refusal, or arguments that read back the same.
func FuzzDecode(f *testing.F) {
	f.Add(`{"tab":"t1","steps":"[{\"do\":\"drag\",\"path\":[1,\"2\"],\"text\":1e3}]"}`)
	f.Add(`{"tab":true,"steps":{"do":"wait","ms":"1e2","values":"[[]]"}}`)
	f.Fuzz(func(t *testing.T, sent string) {
		first, err := Decode[model.ActArgs](json.RawMessage(sent))
		if err != nil {
			if !model.HasCode(err, model.InvalidArgument) {
				t.Fatal(err)
			}
			return
		}
		once, _ := json.Marshal(first)
		second, err := Decode[model.ActArgs](once)
		if twice, _ := json.Marshal(second); err != nil || string(once) != string(twice) {
			t.Fatalf("%s became %s, %v", once, twice, err)
		}
	})
}
