package installer

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"tabwarden/broker/home"
	"tabwarden/broker/process"
)

const parkedPrefix = "tabwarden-replaced-"

// freeProgram lets the installer replace or delete one of our programs without a reboot, while
// adapters, native hosts and keepers still run it. Windows will rename a running program, so it is
// moved away, and a copy that nobody has open takes its place in case the installer goes no further.
func freeProgram(name string) error {
	path, err := process.Sibling(name)
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	spare := path + ".spare"
	if err := home.WriteFile(spare, program, 0o755); err != nil {
		return err
	}
	defer os.Remove(spare)
	// A file only moves within its drive.
	if err = park(path, os.TempDir()); err != nil {
		err = park(path, filepath.Dir(path))
	}
	if err != nil {
		return err
	}
	return home.Rename(spare, path)
}

// park moves a program into folder, and deletes all the copies there that no longer run.
func park(path, folder string) error {
	err := home.Rename(path, filepath.Join(folder, parkedPrefix+rand.Text()))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), parkedPrefix) {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // One that still runs goes next time.
		}
	}
	return err
}
