package cli_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryRowOfComingFromNamesTestsThatExist(t *testing.T) {
	repository := os.DirFS("../..")
	page, err := fs.ReadFile(repository, "docs/coming-from.md")
	if err != nil {
		t.Fatal(err)
	}
	exists, testName := testsIn(t, repository), regexp.MustCompile("`(Test[\\w/]+)`")
	for line := range strings.Lines(string(page)) {
		named := testName.FindAllStringSubmatch(line, -1)
		if strings.HasPrefix(line, "| ") && !strings.Contains(line, "| Test |") && len(named) == 0 {
			t.Errorf("no test is named in %s", line)
		}
		for _, name := range named {
			if !exists[name[1]] {
				t.Errorf("there is no %s", name[1])
			}
		}
	}
}

func testsIn(t *testing.T, repository fs.FS) map[string]bool {
	names, declaration := map[string]bool{}, regexp.MustCompile(`(?m)^func (Test\w+)\(`)
	err := fs.WalkDir(repository, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules", entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case strings.HasSuffix(path, ".txtar"):
			names["TestScripts/"+strings.TrimSuffix(entry.Name(), ".txtar")] = true
		case strings.HasSuffix(path, "_test.go"):
			source, err := fs.ReadFile(repository, path)
			for _, match := range declaration.FindAllSubmatch(source, -1) {
				names[string(match[1])] = true
			}
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
