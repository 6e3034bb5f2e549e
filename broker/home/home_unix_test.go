//go:build !windows

package home

import (
	"crypto/rand"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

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

func TestASessionBusThatNeverAnswersLeavesTheSecretInAFile(t *testing.T) {
	defer func(usual time.Duration) { credentialPatience = usual }(credentialPatience)
	credentialPatience = 50 * time.Millisecond
	bus, err := net.Listen("unix", filepath.Join(os.TempDir(), "silent-bus-"+rand.Text()))
	must(t, err)
	defer bus.Close()
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+bus.Addr().String())
	h := Home(t.TempDir())
	must(t, h.SetSecret("key", "value"))
	if got, err := h.Secret("key"); got != "value" {
		t.Errorf("got %q, %v", got, err)
	}
}
