package profiles

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

// folder is a managed profile on disk. The broker and the keeper also talk through it: the keeper holds
// a lock while the browser runs, and a file asks it to stop. So no port is open, and only the home's
// owner has a say.
type folder string

func folderOf(h home.Home, id string) (folder, error) {
	if !filepath.IsLocal(id) || id == "." || strings.ContainsAny(id, `/\`) {
		return "", model.Fail(model.ProfilePathInvalid, "%q cannot name a profile's folder. Use a profile's ID.", id)
	}
	return folder(h.Path("profiles", id)), nil
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) dataDir() string    { return f.path("data") }
func (f folder) logFile() string    { return f.path("browser.log") }
func (f folder) stopFile() string   { return f.path("stop") }
func (f folder) lock() *flock.Flock { return flock.New(f.path("keeper.lock")) }

func (f folder) running() bool {
	lock := f.lock()
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (f folder) requestStop() error { return os.WriteFile(f.stopFile(), nil, 0o600) }

func (f folder) stopRequested() bool {
	_, err := os.Stat(f.stopFile())
	return err == nil
}

func (f folder) awaitExit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	lock := f.lock()
	defer lock.Close()
	if _, err := lock.TryRLockContext(ctx, 20*time.Millisecond); err != nil {
		return model.Fail(model.ProfileStopTimeout, "The browser has not closed yet. Wait a moment, or close its windows.")
	}
	return nil
}

// remove tries for a while, because a browser's helpers can hold its files a moment longer than it lives.
func (f folder) remove() (err error) {
	for range 20 {
		if err = os.RemoveAll(string(f)); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// prepare readies a stopped profile for a launch.
func (f folder) prepare(headless bool) error {
	if err := os.Remove(f.stopFile()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	profile := filepath.Join(f.dataDir(), "Default")
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return err
	}
	if err := forgetOpenTabs(profile); err != nil {
		return err
	}
	return setPreferences(profile, f.path("downloads"), headless)
}
