// Package files confines what agents read and write to the folders that are open to them.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tabwarden/broker/model"
)

// Folders are the places that are open to agents. Every check is made after links are resolved.
type Folders struct {
	// Exchange is always open, and relative names are inside it.
	Exchange string
	Added    []string
	// Private holds tokens and logins, so it stays closed even inside an added folder.
	Private string
}

// Locate returns the real path of a file, and whether it lies in an open folder.
func (f Folders) Locate(name string) (path string, open bool) {
	path, folder := f.locate(name)
	return path, folder != ""
}

// IsPrivate reports whether a real path is one that no answer of the person can open.
func (f Folders) IsPrivate(path string) bool {
	return inside(resolve(f.Private), path) && !inside(resolve(f.Exchange), path)
}

func (f Folders) locate(name string) (path, folder string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(f.Exchange, name)
	}
	path = resolve(name)
	for _, candidate := range append([]string{f.Exchange}, f.Added...) {
		if candidate = resolve(candidate); inside(candidate, path) && !f.IsPrivate(path) {
			return path, candidate
		}
	}
	return path, ""
}

// Open opens a file for reading.
func (f Folders) Open(name string) (*os.File, error) {
	path, folder := f.locate(name)
	if folder == "" {
		return nil, model.Fail(model.FileNotAllowed, "Agents may not read %q. Give a file inside %s.", name, f.Exchange)
	}
	relative, err := filepath.Rel(folder, path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenInRoot(folder, relative)
	if err != nil {
		return nil, model.Fail(model.FileNotFound, "There is no file %q. Relative names are inside %s.", name, f.Exchange)
	}
	return file, nil
}

// CheckNew fails for a name that Create would refuse.
func (f Folders) CheckNew(name string) error {
	_, _, err := f.locateNew(name)
	return err
}

func (f Folders) locateNew(name string) (path, folder string, err error) {
	if path, folder = f.locate(name); folder == "" || path == folder {
		return "", "", model.Fail(model.FileNotAllowed,
			"Agents may not write to %q. Give a file name inside %s, or ask the person to add the folder in Settings.", name, f.Exchange)
	}
	return path, folder, nil
}

// Create makes a new file. If the name is taken it adds " (2)", so that nothing is ever overwritten.
func (f Folders) Create(name string) (*os.File, error) {
	path, folder, err := f.locateNew(name)
	if err != nil {
		return nil, err
	}
	file, err := createUnder(folder, path)
	if err != nil {
		return nil, model.Fail(model.StorageFailed, "Cannot write %q: %v. Check the name and the disk's free space.", name, err)
	}
	return file, nil
}

func createUnder(folder, path string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	// The root also stops a link that appears after the check.
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name, err := filepath.Rel(folder, path)
	if err != nil {
		return nil, err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n := 2; ; n++ {
		file, err := root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
}

// MoveIn moves a file to a name in an open folder, and returns where it ended up.
func (f Folders) MoveIn(source, name string) (string, error) {
	if path, open := f.Locate(name); open && path == resolve(source) {
		return path, nil
	}
	target, err := f.Create(name)
	if err != nil {
		return "", err
	}
	path := target.Name()
	if err := target.Close(); err != nil {
		return "", err
	}
	// A rename cannot cross volumes.
	if os.Rename(source, path) == nil {
		return path, nil
	}
	if err := copyFile(source, path); err != nil {
		_ = os.Remove(path)
		return "", model.Fail(model.StorageFailed, "Cannot move the download to %s: %v. It is still at %s.", path, err, source)
	}
	return path, os.Remove(source)
}

func copyFile(source, target string) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	path = filepath.Clean(path)
	if resolved, err := realPath(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

func inside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
