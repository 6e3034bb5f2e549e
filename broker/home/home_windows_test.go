package home

import (
	"os"
	"testing"

	"golang.org/x/sys/windows"
)

func TestHomeIsClosedToOtherUsers(t *testing.T) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	must(t, err)
	h := Home(t.TempDir() + `\张 三 & Co\home`)
	for range 2 {
		must(t, h.Create())
		if !isClosedToAllBut(user.User.Sid, string(h)) {
			t.Error("others have access")
		}
	}
	if isClosedToAllBut(user.User.Sid, os.Getenv("SystemRoot")) {
		t.Error("a folder that all may read counts as closed")
	}
}

func TestSecretsGoToTheCredentialManager(t *testing.T) {
	h := Home(t.TempDir())
	must(t, h.SetSecret("key", "value"))
	if onDisk := contents(t, h.secretFile("key")); onDisk != "" {
		t.Errorf("the home holds %q", onDisk)
	}
	must(t, h.SetSecret("key", ""))
}

func TestReplacingAFileWaitsForItsReader(t *testing.T) {
	h := Home(t.TempDir())
	must(t, WriteFile(h.Path("old"), []byte("old"), 0o600))
	must(t, WriteFile(h.Path("new"), []byte("new"), 0o600))
	reader, err := os.Open(h.Path("old"))
	must(t, err)
	attempts := 0
	must(t, whenFree(func() error {
		attempts++
		defer reader.Close()
		return os.Rename(h.Path("new"), h.Path("old"))
	}))
	if got := contents(t, h.Path("old")); got != "new" || attempts < 2 {
		t.Errorf("got %q after %d attempts", got, attempts)
	}
}
