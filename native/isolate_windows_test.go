package native

import (
	"crypto/rand"
	"strings"
	"testing"

	"golang.org/x/sys/windows/registry"
)

// isolate gives the test a default home and registry keys of its own.
func isolate(t *testing.T) {
	t.Setenv("LOCALAPPDATA", t.TempDir())
	usual := softwareKey
	softwareKey = `Software\TabwardenTest-` + rand.Text()
	t.Cleanup(func() {
		for _, s := range slots() {
			for key := s.place; key != "Software"; key = key[:strings.LastIndex(key, `\`)] {
				_ = registry.DeleteKey(registry.CURRENT_USER, key) // The last to leave a key deletes it.
			}
		}
		softwareKey = usual
	})
}
