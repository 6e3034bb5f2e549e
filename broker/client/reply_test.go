package client

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/model"
)

func TestRepliesAreReadInTheirParts(t *testing.T) {
	const header = `tab t3 (my (old) shop) https://shop.example/cart "Say \"hi\" to \@1"` + "\n"
	tab := Tab{Ref: "t3", Profile: "my (old) shop", URL: "https://shop.example/cart", Title: `Say "hi" to @1`}
	for text, c := range map[string]struct {
		want Reply
		code model.Code
	}{
		header + "text\n\\! page text\n! one\n! two":                             {want: Reply{Tab: tab, Body: "text\n\\! page text", News: []string{"one", "two"}}},
		header + "text\n… 9 more lines; cursor=c2.1":                             {want: Reply{Tab: tab, Body: "text\n… 9 more lines; cursor=c2.1", Cursor: "c2.1"}},
		header + "the page says cursor=c2":                                       {want: Reply{Tab: tab, Body: "the page says cursor=c2"}},
		header + "pending r4: why":                                               {want: Reply{Tab: tab, Body: "pending r4: why", Pending: &Pending{Request: "r4", Why: "why"}}},
		"COVERED: By a banner.\n" + header + "1 ran":                             {want: Reply{Tab: tab, Body: "1 ran"}, code: model.Covered},
		`{"disposition":"rejected","problem":{"code":"PAUSED","message":"No."}}`: {want: Reply{Body: `{"disposition":"rejected","problem":{"code":"PAUSED","message":"No."}}`}, code: model.Paused},
		"": {},
	} {
		result := mcp.NewToolResultText(text)
		result.IsError, c.want.Text = c.code != "", text
		got, err := readResult(result)
		if diff := cmp.Diff(c.want, got); diff != "" || (err != nil) != result.IsError || err != nil && !model.HasCode(err, c.code) {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestOnlyTheSessionsOwnTabsAreHeld(t *testing.T) {
	for note, want := range map[string]bool{
		"": true, "paused": true, "shared, held by you": true, "shared, held by codex": false, "shared, free": false, "lapsed": false, "read-only": false,
	} {
		if tabs := (Reply{Text: `tab t1 (work) about:blank "" ` + note}).Tabs(); len(tabs) != 1 || tabs[0].Held() != want {
			t.Errorf("%q is read as %+v", note, tabs)
		}
	}
}

func TestRefFindsExactlyOneElement(t *testing.T) {
	reply := Reply{Body: `Mug | button "Remove" @1
Cup | button "Remove" @2 | spinbutton "Pay" @3 = "2"
button "Pay" \@9
  button "Pay" @4 disabled
link "a \"b\"" @5
textbox @6`}
	for _, c := range [][3]string{{"button", "Pay", "@4"}, {"link", `a "b"`, "@5"}, {"textbox", "", "@6"}, {"button", "Remove", ""}, {"link", "a", ""}} {
		if ref, err := reply.Ref(c[0], c[1]); ref != c[2] || (err == nil) != (ref != "") {
			t.Errorf("Ref(%q, %q) = %q, %v; want %q", c[0], c[1], ref, err, c[2])
		}
	}
}
