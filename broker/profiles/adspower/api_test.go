package adspower

import (
	"os"
	"path/filepath"
	"testing"
)

func TestUsualURLFollowsThePortThatAdsPowerNoted(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("APPDATA", config)
	if got := usualURL(); got != "http://127.0.0.1:50325" {
		t.Errorf("with no note: %s", got)
	}
	folder := filepath.Join(config, "adspower_global", "cwd_global", "source")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "local_api"), []byte("\uFEFFhttp://local.adspower.com:2674/\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := usualURL(); got != "http://127.0.0.1:2674" {
		t.Errorf("with a note: %s", got)
	}
}
