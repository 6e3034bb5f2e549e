// Pack does the steps of build.ps1 that are the same on every system. Run it from the repository's root.
//
//	pack version                 prints the version in the source
//	pack resources VERSION       gives each program's next build its icon, manifest and version
//	pack packages VERSION DIR    makes the MSI and the ZIPs from the executables in DIR
//	pack checksums DIR           writes SHA256SUMS.txt for the files in DIR
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"tabwarden/broker/model"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "version":
		fmt.Println(model.Version)
		return nil
	case len(args) == 2 && args[0] == "resources":
		if err := checkVersion(args[1]); err != nil {
			return err
		}
		return writeResources(args[1])
	case len(args) == 3 && args[0] == "packages":
		return errors.Join(writeMSI(args[1], args[2]), writePortableZIP(args[1], args[2]), writeExtensionZIP(args[1], args[2]))
	case len(args) == 2 && args[0] == "checksums":
		return writeChecksums(args[1])
	}
	return errors.New("usage: pack version | resources VERSION | packages VERSION DIR | checksums DIR")
}

// checkVersion holds a version to what both Windows Installer and Chrome can compare.
func checkVersion(version string) error {
	parts := regexp.MustCompile(`^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)$`).FindStringSubmatch(version)
	valid := parts != nil
	for i, limit := range []int{255, 255, 65535} {
		if valid {
			number, err := strconv.Atoi(parts[i+1])
			valid = err == nil && number <= limit
		}
	}
	if !valid {
		return fmt.Errorf("the version %q must be three numbers, such as 1.2.3, and at most 255.255.65535", version)
	}
	return nil
}

func writeChecksums(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension != ".exe" && extension != ".msi" && extension != ".zip" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS.txt"), []byte(sums.String()), 0o644)
}
