//go:build !windows

package home

import (
	"os"
	"testing"

	"tabwarden/broker/model"
)

func TestHomeAndSecretsAreClosedToOthers(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/no-bus")
	h := Home(t.TempDir())
	must(t, os.Chmod(string(h), 0o755))
	must(t, h.Create())
	must(t, h.SetSecret("key", "value"))
	for _, path := range []string{string(h), h.secretFile("key")} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestASecretWhoseStoreIsGoneIsNotTakenForUnset(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/no-bus")
	h := Home(t.TempDir())
	must(t, h.SetSecret("key", "value"))
	must(t, os.Truncate(h.secretFile("key"), 0))
	if _, err := h.Secret("key"); !model.HasCode(err, model.StorageFailed) {
		t.Errorf("got %v", err)
	}
}
