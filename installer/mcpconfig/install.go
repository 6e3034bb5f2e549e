package mcpconfig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

const backupSuffix = ".tabwarden-backup"

// Change is a file that was edited.
type Change struct {
	File string
	// Backup holds the file as it was before. It is empty for a file that did not exist.
	Backup string
}

// Install puts our entry into each of the client's files. A file that fails is left as it was, and
// the others are still changed.
func (c Client) Install(s Server) ([]Change, error) {
	if _, err := c.fields(s, nil); err != nil {
		return nil, err
	}
	return c.editFiles(func(file string, doc []byte) ([]byte, error) {
		if hidden, ok := c.hiddenBy(file); ok {
			text, err := home.ReadText(hidden)
			if err != nil {
				return nil, err
			}
			doc = text.Body
		}
		table, err := c.format.decode(doc)
		if err != nil {
			return nil, err
		}
		fields, err := c.fields(s, lookup(table, c.serversKey, entryName))
		if err != nil {
			return nil, err
		}
		return c.apply(doc, fields)
	})
}

// Remove takes our entry out of each of the client's files, which undoes Install.
func (c Client) Remove() ([]Change, error) {
	return c.removeIf(func(map[string]any) bool { return true })
}

// RemoveFor is Remove, but keeps an entry that starts a copy of Tabwarden other than executable.
func (c Client) RemoveFor(executable string) ([]Change, error) {
	return c.removeIf(func(entry map[string]any) bool {
		command, _ := entry["command"].(string)
		return !exists(command) || sameFile(command, executable)
	})
}

func (c Client) removeIf(isOurs func(entry map[string]any) bool) ([]Change, error) {
	return c.editFiles(func(file string, doc []byte) ([]byte, error) {
		table, err := c.format.decode(doc)
		entry := lookup(table, c.serversKey, entryName)
		if err != nil || entry == nil || !isOurs(entry) {
			return doc, err
		}
		// A list of servers that Install made goes with its only entry.
		if _, had := c.read(file + backupSuffix)[c.serversKey]; !had && len(lookup(table, c.serversKey)) == 1 {
			return c.apply(doc, []field{at(nil, c.serversKey)})
		}
		return c.apply(doc, []field{at(nil, c.serversKey, entryName)})
	})
}

// Connected reports whether each of the client's files has an entry that leads to the broker of h.
func (c Client) Connected(h home.Home) bool {
	for _, file := range c.Files {
		if entry := lookup(c.read(file), c.serversKey, entryName); isSwitchedOff(entry) || !c.leadsTo(entry, h) {
			return false
		}
	}
	return len(c.Files) > 0
}

func (c Client) leadsTo(entry map[string]any, h home.Home) bool {
	if url, ok := entry[c.urlKey].(string); ok {
		runtime, err := h.ReadRuntime()
		return err == nil && strings.HasPrefix(url, runtime.MCPURL)
	}
	if command, _ := entry["command"].(string); !exists(command) {
		return false
	}
	if folder, ok := lookup(entry, "env")[home.EnvHome].(string); ok {
		return filepath.Clean(folder) == string(h)
	}
	return h.IsDefault()
}

// read returns what a file holds, or nil if it is missing or broken.
func (c Client) read(file string) map[string]any {
	text, err := home.ReadText(file)
	if err != nil {
		return nil
	}
	table, _ := c.format.decode(text.Body)
	return table
}

type editor func(file string, doc []byte) ([]byte, error)

func (c Client) editFiles(edit editor) ([]Change, error) {
	if len(c.Files) == 0 {
		return nil, model.Fail(model.NotFound, "Tabwarden does not know where %q keeps its MCP servers. It knows %s. For any other, paste in what tabwarden config prints.", c.Title, knownIDs())
	}
	var changes []Change
	var failures []string
	for _, file := range c.Files {
		change, err := editFile(file, edit)
		if err != nil {
			failures = append(failures, fmt.Sprintf("%s was left as it is: %v.", file, err))
		} else if change.File != "" {
			changes = append(changes, change)
		}
	}
	if len(failures) > 0 {
		return changes, model.Fail(model.InvalidArgument, "%s Mend the file and try again, or edit it by hand with what tabwarden config %s prints.", strings.Join(failures, " "), c.ID)
	}
	return changes, nil
}

// editFile returns the zero Change if there was nothing to do.
func editFile(file string, edit editor) (Change, error) {
	text, err := home.ReadText(file)
	if err != nil {
		return Change{}, err
	}
	if !utf8.Valid(text.Body) {
		return Change{}, errors.New("it is not saved as UTF-8")
	}
	edited, err := edit(file, text.Body)
	if err != nil || bytes.Equal(edited, text.Body) {
		return Change{}, err
	}
	change := Change{File: file}
	if text.Raw != nil {
		change.Backup = file + backupSuffix
		if err := home.WriteFile(change.Backup, text.Raw, 0o600); err != nil {
			return Change{}, err
		}
	}
	return change, text.Save(edited)
}

func knownIDs() string {
	var ids []string
	for _, c := range Clients() {
		ids = append(ids, c.ID)
	}
	return strings.Join(ids, ", ")
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
