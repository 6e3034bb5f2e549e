package page

import (
	"regexp"
	"testing"
)

// In the joined script, a second function of the same name would silently replace the first.
func TestTheScriptDeclaresNoNameTwice(t *testing.T) {
	files, _ := scriptFiles.ReadDir("script")
	declaredIn := map[string]string{}
	for _, file := range files {
		source, _ := scriptFiles.ReadFile("script/" + file.Name())
		for _, match := range regexp.MustCompile(`(?m)^(?:export )?(?:async )?(?:function\*?|const|let|class) (\w+)`).FindAllStringSubmatch(string(source), -1) {
			if first, twice := declaredIn[match[1]]; twice {
				t.Errorf("%s is declared in %s and in %s", match[1], first, file.Name())
			}
			declaredIn[match[1]] = file.Name()
		}
	}
	if declaredIn["callMethod"] != "main.js" {
		t.Error("the declarations were not found")
	}
}
