package extension

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheIDFollowsFromTheKey(t *testing.T) {
	key := gjson.GetBytes(must(source.ReadFile(ManifestFile)), "key").Str
	digest := sha256.Sum256(must(base64.StdEncoding.DecodeString(key)))
	var id []byte
	for _, b := range digest[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	if string(id) != ID {
		t.Errorf("the key gives %s", id)
	}
}

func TestInstallRepairsAndUpgradesInPlace(t *testing.T) {
	h := home.Home(filepath.Join(t.TempDir(), "张 三"))
	dir := must(Install(h))
	defer os.RemoveAll(filepath.Dir(dir)) // On Windows it is outside such a home.
	manifest, script := filepath.Join(dir, ManifestFile), filepath.Join(dir, "worker", "link.js")
	written := must(os.Stat(manifest)).ModTime()
	before := must(filepath.Glob(filepath.Join(dir, "worker-*.js")))

	if err := os.WriteFile(script, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	must(Install(h))
	if must(os.Stat(script)).Size() == 0 || !must(os.Stat(manifest)).ModTime().Equal(written) {
		t.Error("a second install must mend the damaged file and touch no other")
	}

	defer func(version string) { model.Version = version }(model.Version)
	model.Version = "v2.1.0-rc1"
	if again := must(Install(h)); again != dir {
		t.Errorf("the folder moved to %s", again)
	}
	after := must(filepath.Glob(filepath.Join(dir, "worker-*.js")))
	if len(after) != 1 || after[0] == before[0] {
		t.Errorf("the workers %q became %q", before, after)
	}
	if version := gjson.GetBytes(must(os.ReadFile(manifest)), "version").Str; version != "2.1.0" {
		t.Errorf("version = %s", version)
	}
}

func TestStoreFilesAreCompleteAndKeyless(t *testing.T) {
	files := must(StoreFiles())
	manifest := gjson.ParseBytes(files[ManifestFile])
	if manifest.Get("key").Exists() {
		t.Error("the manifest has a key")
	}
	for _, field := range []string{"background.service_worker", "action.default_popup", "side_panel.default_path", "icons.128"} {
		if len(files[manifest.Get(field).Str]) == 0 {
			t.Errorf("%s names a file that is missing", field)
		}
	}
}

func TestChineseHasEveryMessageWithItsPlaceholders(t *testing.T) {
	read := func(locale string) map[string]string {
		var messages map[string]struct{ Message string }
		if err := json.Unmarshal(must(source.ReadFile("_locales/"+locale+"/messages.json")), &messages); err != nil {
			t.Fatal(err)
		}
		placeholders := map[string]string{}
		for name, entry := range messages {
			placeholders[name] = strings.Join(slices.Sorted(slices.Values(regexp.MustCompile(`\$\d`).FindAllString(entry.Message, -1))), "")
		}
		return placeholders
	}
	if english, chinese := read("en"), read("zh_CN"); !maps.Equal(english, chinese) {
		t.Errorf("English has %v and Chinese %v", english, chinese)
	}
}
