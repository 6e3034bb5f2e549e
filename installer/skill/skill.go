// Package skill holds the agent skill file, and places it where agent programs look for skills.
package skill

import (
	"bytes"
	_ "embed" // the skill file
	"os"
	"path/filepath"

	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/installer/mcpconfig"
)

// Text is the skill file.
//
//go:embed SKILL.md
var Text string

// mark starts the line that a person deletes to make the file their own.
var mark = []byte("<!-- tabwarden config")

// Place writes the skill file for a program that reads skills, and returns the files that it changed.
func Place(program mcpconfig.Client) ([]string, error) {
	return edit(program, func(_ string, file home.Text) (bool, error) {
		if string(file.Body) == Text {
			return false, nil
		}
		return true, file.Save([]byte(Text))
	})
}

// Remove undoes Place.
func Remove(program mcpconfig.Client) ([]string, error) {
	return edit(program, func(path string, file home.Text) (bool, error) {
		if file.Raw == nil {
			return false, nil
		}
		err := os.Remove(path)
		_ = os.Remove(filepath.Dir(path)) // It stays if the person keeps more in it.
		return true, err
	})
}

func edit(program mcpconfig.Client, change func(path string, file home.Text) (bool, error)) (changed []string, err error) {
	for _, settings := range settingsFolders(program) {
		path := filepath.Join(settings, "skills", "tabwarden", "SKILL.md")
		file, err := home.ReadText(path)
		did := false
		if err == nil && (file.Raw == nil || bytes.Contains(file.Body, mark)) {
			did, err = change(path, file)
		}
		if err != nil {
			return changed, model.Fail(model.StorageFailed, "Cannot change the skill file %s: %v. Check its permissions.", path, err)
		}
		if did {
			changed = append(changed, path)
		}
	}
	return changed, nil
}

func settingsFolders(program mcpconfig.Client) (folders []string) {
	for _, file := range program.Files {
		switch folder := filepath.Dir(file); {
		case program.ID == "claude-code" && os.Getenv("CLAUDE_CONFIG_DIR") == "":
			folders = append(folders, filepath.Join(folder, ".claude"))
		case program.ID != "claude-desktop" && program.ID != "vscode":
			folders = append(folders, folder)
		}
	}
	return folders
}
