package home

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"tabwarden/broker/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func homeWithConfig(t *testing.T, text string) Home {
	h := Home(t.TempDir())
	must(t, os.WriteFile(h.Path(configName), []byte(text), 0o600))
	return h
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestConfigReadsAsPeopleSaveIt(t *testing.T) {
	const clean = "browser = 'C:\\浏览器\\chrome.exe'\nbrowser_args = ['--mute-audio']\nheadless = true\ntheme = 'dark'\n"
	want := Config{Browser: `C:\浏览器\chrome.exe`, BrowserArgs: []string{"--mute-audio"}, Headless: true, Theme: "dark"}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for name, text := range map[string]string{
		"clean":         clean,
		"BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"mixed endings": strings.Replace(clean, "\n", "\r\n", 1),
		"UTF-16":        utf16,
		"comments":      "# mine\n\n" + strings.ReplaceAll(clean, "\n", " # note\n  "),
		"other case":    strings.NewReplacer("theme", "THEME", "dark", "Dark", "browser_args", "Browser_Args").Replace(clean),
	} {
		got, err := homeWithConfig(t, text).LoadConfig()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
	if got, err := Home(t.TempDir()).LoadConfig(); err != nil || !cmp.Equal(got, Config{}) {
		t.Errorf("without a file: %+v, %v", got, err)
	}
}

func TestConfigFaultsNameTheirLineAndAreNeverOverwritten(t *testing.T) {
	for line, want := range map[string]string{
		"headles = true":             `no setting "headles"`,
		"[browser]":                  "browser must be text",
		"headless = 'yes'":           "headless must be true or false",
		"browser_args = '--a'":       "browser_args must be a list",
		"theme = 'blue'":             "must be light or dark",
		"Notes_Off = true":           "notes_off is set twice",
		`browser = "C:\Users\a.exe"`: "single quotes",
		`browser = "C:\tools\b.exe"`: "single quotes",
		"adspower_url = 'localhost'": "must be auto or an address",
		"theme = dark":               "text goes in quotes",
	} {
		text := "# mine\nnotes_off = false\n" + line + "\nlanguage = 'en'\n"
		h := homeWithConfig(t, text)
		_, err := h.LoadConfig()
		if !model.HasCode(err, model.InvalidArgument) || !strings.Contains(err.Error(), "line 3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %q", line, err, want)
		}
		if h.SaveConfig(Config{}) == nil || contents(t, h.Path(configName)) != text {
			t.Errorf("%s: saving did not leave the file alone", line)
		}
	}
}

func TestSaveConfigChangesOnlyWhatChanged(t *testing.T) {
	h := homeWithConfig(t, "\uFEFF# mine\r\nTheme = \"Dark\"\r\nHeadless = true # on the server\r\n\r\n# the end\r\n")
	must(t, h.SaveConfig(Config{Theme: "dark", Browser: `C:\it's\a.exe`, BrowserArgs: []string{}}))
	want := "\uFEFF# mine\r\nTheme = \"Dark\"\r\nHeadless = false # on the server\r\nbrowser = \"C:\\\\it's\\\\a.exe\"\r\n\r\n# the end\r\n"
	if diff := cmp.Diff(want, contents(t, h.Path(configName))); diff != "" {
		t.Error(diff)
	}
	if err := h.SaveConfig(Config{Language: "fr"}); !model.HasCode(err, model.InvalidArgument) {
		t.Errorf("a bad value was saved: %v", err)
	}
}

func TestEverySettingSurvivesSavingAndClearing(t *testing.T) {
	h := Home(t.TempDir())
	full := Config{Browser: "/b", BrowserArgs: []string{"--a", "b c"}, Headless: true, AdsPowerURL: "http://127.0.0.1:1", NotesOff: true, Language: "zh", Theme: "light"}
	for _, want := range []Config{full, {AdsPowerURL: "auto"}, {}} {
		must(t, h.SaveConfig(want))
		got, err := h.LoadConfig()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}
