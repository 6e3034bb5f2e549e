package profiles

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"tabwarden/broker/home"
	"tabwarden/extension"
)

const leakCheck = "password_manager_leak_detection"

// forgetOpenTabs leaves --restore-last-session nothing to restore but session cookies. Agents' tabs
// would otherwise come back at every start, with no owner.
func forgetOpenTabs(profile string) error {
	sessions, err := fs.Glob(os.DirFS(profile), "Sessions*/Session_*")
	if err != nil {
		return err
	}
	for _, name := range sessions {
		if err := os.Remove(filepath.Join(profile, name)); err != nil {
			return err
		}
	}
	return nil
}

// setPreferences makes a headless browser download into dir without asking, and spares it the costly
// check of passwords for leaks, whose warning nobody would see. It undoes both for one with windows.
func setPreferences(profile, dir string, headless bool) error {
	path := filepath.Join(profile, "Preferences")
	preferences, found := readPreferences(path)
	download := section(preferences, "download")
	permissions := section(preferences, "profile", "default_content_setting_values")
	if directed := download["default_directory"] == dir; found && directed == headless {
		return nil
	}
	if headless {
		const allow = 1
		download["default_directory"], download["prompt_for_download"], permissions["automatic_downloads"] = dir, false, allow
		section(preferences, "profile")[leakCheck] = false
	} else {
		delete(download, "default_directory")
		delete(permissions, "automatic_downloads")
		delete(section(preferences, "profile"), leakCheck)
	}
	data, err := json.Marshal(preferences)
	if err != nil {
		return err
	}
	return home.WriteFile(path, data, 0o600)
}

// readPreferences starts afresh if the file is missing or damaged, as the browser itself does. A fresh
// profile has our button on its toolbar.
func readPreferences(path string) (preferences map[string]any, found bool) {
	data, _ := os.ReadFile(path)
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&preferences) != nil || preferences == nil {
		return map[string]any{"extensions": map[string]any{"pinned_extensions": []string{extension.ID}}}, false
	}
	return preferences, true
}

// section returns a nested object, making it if need be.
func section(object map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		inner, ok := object[key].(map[string]any)
		if !ok {
			inner = map[string]any{}
			object[key] = inner
		}
		object = inner
	}
	return object
}
