package apptest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	_ "tabwarden/app/cli" // so that a change to the product ends the cached results of tests
)

// Binary returns the tabwarden executable of this checkout. It is kept between runs, since go build
// links only when something has changed.
var Binary = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "tabwarden", "tests", fmt.Sprintf("%.6x", sha256.Sum256(module)))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// Test packages run side by side.
	turn := flock.New(dir + ".lock")
	if err := turn.Lock(); err != nil {
		return "", err
	}
	defer turn.Close()
	build := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./app/tabwarden")
	build.Dir = filepath.Dir(strings.TrimSpace(string(module)))
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build tabwarden: %w\n%s", err, output)
	}
	return exec.LookPath(filepath.Join(dir, "tabwarden"))
})
