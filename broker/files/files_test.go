package files

import (
	"os"
	"path/filepath"
	"testing"

	"tabwarden/broker/model"
)

func layout(t *testing.T) (folders Folders, outside string) {
	user, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	folders = Folders{Exchange: filepath.Join(user, "home", "files"), Private: filepath.Join(user, "home")}
	outside = filepath.Join(user, "elsewhere")
	for _, dir := range []string{folders.Exchange, outside} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return folders, outside
}

func TestNothingLeadsOutOfTheOpenFolders(t *testing.T) {
	folders, outside := layout(t)
	if err := os.WriteFile(filepath.Join(outside, "secret"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"door": outside, "dangling": filepath.Join(outside, "new")} {
		if err := os.Symlink(target, filepath.Join(folders.Exchange, link)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"../../elsewhere/secret", filepath.Join(outside, "secret"), "door/secret", "door/new/deeper", "../files-2/x", "../runtime.json"} {
		if _, err := folders.Create(name); !model.HasCode(err, model.FileNotAllowed) {
			t.Errorf("Create(%q): %v", name, err)
		}
		if _, err := folders.Open(name); !model.HasCode(err, model.FileNotAllowed) {
			t.Errorf("Open(%q): %v", name, err)
		}
	}
	if file, err := folders.Create("dangling"); err == nil {
		file.Close()
	}
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("something was written outside: %v", entries)
	}
}

func TestAnAddedFolderNeverOpensOurOwnData(t *testing.T) {
	folders, outside := layout(t)
	folders.Added = []string{filepath.Dir(outside)}
	for name, want := range map[string]bool{filepath.Join(outside, "x"): true, "x": true, filepath.Join(folders.Private, "runtime.json"): false} {
		if _, open := folders.Locate(name); open != want {
			t.Errorf("%s is open: %t", name, open)
		}
	}
}

func TestNoFileIsOverwritten(t *testing.T) {
	folders, outside := layout(t)
	for _, want := range []string{"bill.pdf", "bill (2).pdf", "bill (3).pdf"} {
		download := filepath.Join(outside, "download")
		if err := os.WriteFile(download, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
		path, err := folders.MoveIn(download, "2027/bill.pdf")
		if content, _ := os.ReadFile(path); err != nil || path != filepath.Join(folders.Exchange, "2027", want) || string(content) != want {
			t.Errorf("moved to %s with %q, %v; want %s", path, content, err, want)
		}
	}
}
