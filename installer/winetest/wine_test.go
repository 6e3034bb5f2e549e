//go:build wine

// Package winetest tests the Windows release under Wine. .ci/test-windows builds it and sets Wine up.
package winetest

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/home"
)

var (
	firstRelease = flag.String("first", "", "the folder of a release")
	laterRelease = flag.String("later", "", "the folder of a release of laterVersion")
	chromeExe    = flag.String("chrome", "", "testdata/chrome, built for Windows")
)

const laterVersion = "99.0.0"

// Paths are Linux paths unless their name says otherwise.
var (
	driveC     = filepath.Join(os.Getenv("WINEPREFIX"), "drive_c")
	userDir    = filepath.Join(driveC, "users", os.Getenv("USER"))
	installDir = filepath.Join(userDir, "AppData", "Local", "Programs", "Tabwarden")
	consoleExe = filepath.Join(installDir, "tabwarden.exe")
	trayExe    = filepath.Join(installDir, "tabwarden-tray.exe")
	userHome   = home.Home(filepath.Join(userDir, "AppData", "Local", "Tabwarden"))
)

func toWindows(path string) string {
	if below, ok := strings.CutPrefix(path, driveC); ok {
		return "C:" + strings.ReplaceAll(below, "/", `\`)
	}
	return "Z:" + strings.ReplaceAll(path, "/", `\`)
}

func fromWindows(path string) string {
	return driveC + strings.ReplaceAll(strings.TrimPrefix(path, "C:"), `\`, "/")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o700))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// only returns the one file that matches a pattern.
func only(t *testing.T, pattern ...string) string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(pattern...))
	if len(files) != 1 {
		t.Fatalf("%s matches %q", filepath.Join(pattern...), files)
	}
	return files[0]
}

// tryWine runs a Windows program. Its output goes through a file, because a pipe would stay open
// for as long as whatever the program leaves running.
func tryWine(t *testing.T, args ...string) (output string, exitCode int) {
	t.Helper()
	file, err := os.CreateTemp(t.TempDir(), "output")
	must(t, err)
	defer file.Close()
	cmd := exec.CommandContext(browsertest.Context(t), "wine", args...)
	cmd.Stdout, cmd.Stderr = file, file
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return contents(t, file.Name()), cmd.ProcessState.ExitCode()
}

func wine(t *testing.T, args ...string) string {
	t.Helper()
	output, exitCode := tryWine(t, args...)
	if exitCode != 0 {
		t.Fatalf("%q ended with %d: %s", args, exitCode, output)
	}
	return output
}

func msi(t *testing.T, release string) string { return toWindows(only(t, release, "*.msi")) }

// registry returns the text of a .reg file of a key and all below it, with backslashes not doubled.
func registry(t *testing.T, key string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "export.reg")
	wine(t, "reg", "export", key, toWindows(file), "/y")
	text, err := home.ReadText(file)
	must(t, err)
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(string(text.Body))
}

// ourProcesses returns the command lines of the Tabwarden programs that run in this Wine.
func ourProcesses() (commands []string) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		command, _ := os.ReadFile(filepath.Join(folder, "cmdline"))
		environment, _ := os.ReadFile(filepath.Join(folder, "environ"))
		if ourProgram.Match(command) && strings.Contains(string(environment), os.Getenv("WINEPREFIX")) {
			commands = append(commands, strings.ReplaceAll(string(command), "\x00", " "))
		}
	}
	return commands
}

var ourProgram = regexp.MustCompile(`^[^\x00]*tabwarden(-tray)?\.exe\x00`)
