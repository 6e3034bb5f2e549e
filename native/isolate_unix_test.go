//go:build !windows

package native

import (
	"os"
	"path/filepath"
	"testing"
)

// isolate gives the test a default home and five browsers of its own.
func isolate(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	for _, folder := range []string{"google-chrome", "chromium", "microsoft-edge", "BraveSoftware/Brave-Browser", "sunbrowser"} {
		must(t, os.MkdirAll(filepath.Join(config, folder), 0o700))
	}
}
