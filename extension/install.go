package extension

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"tabwarden/broker/home"
)

var installing sync.Mutex

// Install unpacks the extension and returns its folder, which is the same for every version because
// a person's browser remembers it. Only files that differ are written.
func Install(h home.Home) (dir string, err error) {
	installing.Lock()
	defer installing.Unlock()
	if dir, err = folder(h); err == nil {
		err = unpack(dir)
	}
	if err != nil {
		return "", fmt.Errorf("cannot unpack the browser extension: %w", err)
	}
	return dir, nil
}

func unpack(dir string) error {
	files, err := build(func(map[string]any) {})
	if err != nil {
		return err
	}
	for name, data := range files {
		path := filepath.Join(dir, name)
		if name == ManifestFile || holds(path, data) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return err
		}
	}
	manifest := filepath.Join(dir, ManifestFile)
	if holds(manifest, files[ManifestFile]) {
		return nil
	}
	if err := home.WriteFile(manifest, files[ManifestFile], 0o600); err != nil {
		return err
	}
	return removeOthers(dir, files)
}

func holds(path string, data []byte) bool {
	present, err := os.ReadFile(path)
	return err == nil && bytes.Equal(present, data)
}

// removeOthers removes what an earlier version left behind.
func removeOthers(dir string, files map[string][]byte) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, ours := files[name]; err != nil || ours || entry.IsDir() {
			return err
		}
		return os.Remove(filepath.Join(dir, name))
	})
}
