package broker

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"tabwarden/broker/control"
	"tabwarden/broker/files"
	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

// openFolders returns where agents may read and write now.
func (b *Broker) openFolders() files.Folders {
	added := get(b, func() []string { return slices.Clone(b.folders) })
	return files.Folders{Exchange: b.home.Exchange(), Added: added, Private: string(b.home)}
}

// uploadPath resolves a file that an agent wants to give to a page. Outside the open folders it asks.
func (t *Ticket) uploadPath(ctx context.Context, name string) (string, error) {
	folders := t.b.openFolders()
	path, open := folders.Locate(name)
	if folders.IsPrivate(path) {
		return "", model.Fail(model.FileNotAllowed, "%q is among Tabwarden's own data, which agents never read. Choose another file.", name)
	}
	// The question comes first, so that an agent cannot learn which files exist elsewhere.
	q := get(t.b, func() *question {
		allowance := store.Allowance{Client: t.session.Client, Kind: control.AskFile, Subject: path}
		if open || t.b.allowed(t.session, allowance) {
			return nil
		}
		return t.b.allowanceQuestion(t.session, allowance, t.about(control.AskFile, path), "uploading a file from outside "+folders.Exchange)
	})
	if q != nil {
		if _, err := t.b.ask(ctx, t, *q); err != nil {
			return "", err
		}
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", model.Fail(model.FileNotFound, "There is no file %q. Relative names are inside %s.", name, folders.Exchange)
	}
	t.b.update(func() { t.b.auditTab(t.tab, eventFile, "uploaded "+path) })
	return path, nil
}

// AddFolder opens a folder to agents.
func (b *Broker) AddFolder(path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() || !filepath.IsAbs(path) {
		return model.Fail(model.InvalidArgument, "%q is not a folder. Give the full path of one that exists.", path)
	}
	path = filepath.Clean(path)
	return b.locked(func() error {
		err := b.save(store.Folder{Path: path})
		if err == nil && !slices.Contains(b.folders, path) {
			b.folders = append(b.folders, path)
			b.auditPerson("", "opened the folder "+path)
		}
		return err
	})
}

// RemoveFolder closes a folder to agents. The folder itself stays.
func (b *Broker) RemoveFolder(path string) error {
	path = filepath.Clean(path)
	return b.locked(func() error {
		i := slices.Index(b.folders, path)
		if i < 0 {
			return model.Fail(model.NotFound, "%q is not among the added folders. Give it as tabwarden rules lists it.", path)
		}
		b.folders = slices.Delete(b.folders, i, i+1)
		b.auditPerson("", "closed the folder "+path)
		return b.erase(store.Folder{Path: path})
	})
}
