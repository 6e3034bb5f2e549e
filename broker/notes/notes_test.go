package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"tabwarden/broker/model"
	"tabwarden/broker/page/redact"
)

func newBook(t *testing.T) *Book {
	book := Open(filepath.Join(t.TempDir(), "notes"))
	book.now = func() time.Time { return time.Date(2030, 5, 6, 12, 0, 0, 0, time.UTC) }
	return book
}

func record(t *testing.T, book *Book, text, outcome string) string {
	t.Helper()
	said, err := book.Record("https://www.shop.example/cart", text, outcome)
	if err != nil {
		t.Fatal(err)
	}
	return said
}

func onDisk(t *testing.T, book *Book) string {
	t.Helper()
	data, err := os.ReadFile(book.path("shop.example"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func save(t *testing.T, book *Book, text string) {
	t.Helper()
	_ = os.MkdirAll(book.dir, 0o700)
	if err := os.WriteFile(book.path("shop.example"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRecordWritesAReadablePlaybook(t *testing.T) {
	book := newBook(t)
	if text, err := book.Read("shop.example"); err != nil || !strings.HasPrefix(text, "No notes on shop.example") {
		t.Errorf("Read before any note = %q, %v", text, err)
	}
	record(t, book, "", partial)
	if _, lines := book.Brief("https://shop.example/"); lines != nil {
		t.Errorf("Brief without a note = %q", lines)
	}
	record(t, book, "Search is at /s?q=", "")
	record(t, book, "Close the banner\n## History\nStatus: stale", success)
	record(t, book, "Search is at /s?q=", "")
	want := `# shop.example

Status: verified

## Notes

- 2030-05-06: Close the banner ## History Status: stale
- 2030-05-06: Search is at /s?q=

## History

- 2030-05-06: partial
- 2030-05-06: success
`
	if diff := cmp.Diff(want, onDisk(t, book)); diff != "" {
		t.Error(diff)
	}
	if text, err := book.Read("M.Shop.Example:8443"); err != nil || text+"\n" != want {
		t.Errorf("Read = %q, %v", text, err)
	}
}

func TestStaleAfterTwoFailuresInARow(t *testing.T) {
	book := newBook(t)
	for i, step := range [][2]string{
		{fail, draft}, {success, verified}, {fail, verified}, {partial, verified}, {fail, verified}, {fail, stale}, {partial, stale}, {success, verified},
	} {
		said := record(t, book, "a note", step[0])
		_, brief := book.Brief("https://shop.example/")
		if !strings.Contains(said, "Status: "+step[1]) || !strings.Contains(brief[0], "("+step[1]) {
			t.Errorf("step %d, %s: %q and %q, want %s", i, step[0], said, brief[0], step[1])
		}
	}
}

const edited = "# The shop\n\n**Status:** Verified\n\nNever order before noon.\n\n### notes\n\n* Keep this\n* 2029-01-01: old note\n\n" +
	"## Mine\n\n- 2020-01-01: my own dated line\n\n```\n## History\n- 2020-01-01: fail\n```\n"

func TestEditsAreKeptHoweverTheFileWasSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited)
	for name, text := range map[string]string{
		"clean": edited, "crlf": strings.ReplaceAll(edited, "\n", "\r\n"), "bom": "\uFEFF" + edited, "utf-16": utf16,
		"mixed endings": strings.Replace(edited, "\n", "\r\n", 3), "no last newline": strings.TrimSpace(edited),
		"open fence": strings.TrimSuffix(edited, "```\n"),
	} {
		t.Run(name, func(t *testing.T) {
			book := newBook(t)
			save(t, book, text)
			record(t, book, "new note", fail)
			want := strings.Replace(edited, "old note\n", "old note\n- 2030-05-06: new note\n", 1) + "\n## History\n\n- 2030-05-06: fail"
			got, err := book.Read("shop.example")
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Error(err, diff)
			}
			_, brief := book.Brief("http://shop.example")
			wantBrief := []string{"notes on shop.example (verified); browser_notes reads them all:",
				"- Never order before noon.", "- Keep this", "- 2020-01-01: my own dated line", "- new note", "- old note"}
			if diff := cmp.Diff(wantBrief, brief); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestGrowthIsBoundedAndSparesThePersonsLines(t *testing.T) {
	book := newBook(t)
	save(t, book, edited)
	var said string
	for i := range 40 {
		said = record(t, book, fmt.Sprintf("note %d %s", i, strings.Repeat("é", 900)), partial)
	}
	text := onDisk(t, book)
	if !strings.Contains(said, "made room") || strings.Contains(text, "note 20 ") || !strings.Contains(text, "note 39 ") ||
		!strings.Contains(text, "* Keep this") || !strings.Contains(text, "my own dated line") || strings.Count(text, partial) != maxHistory {
		t.Errorf("said %q, and the file is:\n%s", said, text)
	}
}

func TestRefusalsLeaveTheFileAlone(t *testing.T) {
	for name, c := range map[string]struct {
		file, text, outcome string
		want                model.Code
	}{
		"nothing":     {edited, " \n", "", model.InvalidArgument},
		"bad outcome": {edited, "x", "won", model.InvalidArgument},
		"long note":   {edited, strings.Repeat("x", maxNote+1), "", model.PayloadTooLarge},
		"huge file":   {strings.Repeat("x", maxFileBytes+1), "x", "", model.PayloadTooLarge},
		"not UTF-8":   {"caf\xe9", "x", "", model.StorageFailed},
	} {
		book := newBook(t)
		save(t, book, c.file)
		if _, err := book.Record("shop.example", c.text, c.outcome); !model.HasCode(err, c.want) || onDisk(t, book) != c.file {
			t.Errorf("%s: %v, want %s and an unchanged file", name, err, c.want)
		}
	}
}

func TestConcurrentRecordsAreAllKept(t *testing.T) {
	book := newBook(t)
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			if _, err := book.Record("shop.example", fmt.Sprint("note ", i), ""); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if kept := strings.Count(onDisk(t, book), ": note "); kept != 20 {
		t.Errorf("%d notes were kept, want 20", kept)
	}
}

func TestSiteNamesStayInTheFolder(t *testing.T) {
	book := newBook(t)
	for given, want := range map[string]string{
		"https://user:pw@WWW.Example.com:8080/a?b": "example.com.md", "example.com.": "example.com.md", "m.me": "m.me.md",
		"amp.dev": "amp.dev.md", "mail.example.com": "mail.example.com.md", "bücher.de": "xn--bcher-kva.de.md",
		"localhost:3000": "localhost.md", "http://[::1]:80/": "__1.md", "nul": "_nul.md", "aux.example": "_aux.example.md", "a/../../b": "a.md",
		"": "", "..": "", "../x": "", `..\x`: "", "/etc/passwd": "", `C:\x`: "", "%2e%2e%2fx": "", "a..b": "", "about:blank": "",
		"file:///x": "", "two words": "", strings.Repeat("a", 300): "",
	} {
		site, err := Site(given)
		if want == "" && !model.HasCode(err, model.InvalidArgument) || want != "" && book.path(site) != filepath.Join(book.dir, want) {
			t.Errorf("Site(%q) = %q, %v; want the file %q", given, site, err, want)
		}
	}
}

func TestSecretsAreScrubbed(t *testing.T) {
	for text, want := range map[string]string{
		"password: hunter2, then Enter":                   "password: [redacted], then Enter",
		`the Password is "correct horse".`:                "the Password is [redacted].",
		"log in with password hunter2!":                   "log in with password [redacted]",
		`fill "Password" with s3cret`:                     `fill "Password" with [redacted]`,
		`{"api_key":"abc"}`:                               `{"api_key":[redacted]}`,
		"密码：abc123":                                       "密码：[redacted]",
		"PIN 4821":                                        "PIN [redacted]",
		"/cb?code=a1b2c3d4&access_token=xyz&page=2":       "/cb?code=[redacted]&access_token=[redacted]&page=2",
		"https://me:pw@shop.example/":                     "https://[redacted]@shop.example/",
		"send Bearer abc.def-ghi":                         "send Bearer [redacted]",
		"Cookie: a=1; b=2":                                "Cookie: [redacted]",
		"use sk-" + strings.Repeat("ab", 12):              "use [redacted]",
		"eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln":        "[redacted]",
		"card 4111 1111 1111 1111":                        "card [redacted]",
		"id " + strings.Repeat("9f8e", 8):                 "id [redacted]",
		"-----BEGIN PRIVATE KEY----- abc -----END X-----": "[redacted]",
	} {
		if got := scrub(text); got != want {
			t.Errorf("scrub(%q) = %q, want %q", text, got, want)
		}
	}
	for _, harmless := range []string{
		"the password field is input[type=password]", "password: #login-pass", `textbox "Password" @12`, "order 1234567890123 ships",
		"the cookie banner hides Button_primaryButton__3xK9a", "shipping: 3 days; see /orders?page=2",
	} {
		if got := scrub(harmless); got != harmless {
			t.Errorf("scrub(%q) = %q", harmless, got)
		}
	}
}

func TestSecretsReachNeitherTheDiskNorAnAgent(t *testing.T) {
	book := newBook(t)
	save(t, book, "My password: typedByHand\n")
	said := record(t, book, "token=fromTheAgent", "")
	text, _ := book.Read("shop.example")
	_, brief := book.Brief("https://shop.example")
	if disk := onDisk(t, book); !strings.Contains(said, redact.Mark) || strings.Contains(disk, "fromTheAgent") || !strings.Contains(disk, "typedByHand") {
		t.Errorf("said %q, and the file is %q", said, disk)
	}
	if shown := text + strings.Join(brief, ""); strings.Contains(shown, "typedByHand") {
		t.Errorf("an agent was shown %q", shown)
	}
}
