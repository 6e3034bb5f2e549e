//go:build wine

package winetest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tabwarden/broker/browser"
	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/browser/direct"
	"tabwarden/extension"
	"tabwarden/native"
)

const chromeKey = `HKCU\Software\Google\Chrome\NativeMessagingHosts\` + native.HostName

var hostManifest = userHome.Path("native", native.HostName+".json")

// extensionDir is outside the home, because the user's name is not ASCII.
func extensionDir(t *testing.T) string {
	return only(t, driveC, "ProgramData", "Tabwarden-*", "extension")
}

// registeredHost returns the Windows path of the program that a browser is told to start.
func registeredHost(t *testing.T) string {
	var manifest struct{ Path string }
	must(t, json.Unmarshal([]byte(contents(t, hostManifest)), &manifest))
	return manifest.Path
}

// linuxHostManifest returns a manifest with which Linux Chromium does as Chrome does on Windows: it
// starts the host only while the registry names it.
func linuxHostManifest(t *testing.T) []byte {
	script := filepath.Join(t.TempDir(), "host")
	write(t, script, fmt.Sprintf(`#!/bin/sh
export TMPDIR='%s' # Debian's Wine finds its server through it.
wine reg query '%s' >/dev/null </dev/null && exec wine '%s' "$1" --parent-window=0
`, os.TempDir(), chromeKey, registeredHost(t)))
	manifest, err := json.Marshal(map[string]any{
		"name": native.HostName, "description": "Tabwarden", "type": "stdio", "path": script, "allowed_origins": []string{extension.Origin},
	})
	must(t, err)
	return manifest
}

func registerHost(dataDir string, manifest []byte) error {
	folder := filepath.Join(dataDir, "NativeMessagingHosts")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, native.HostName+".json"), manifest, 0o600)
}

// startPersonalBrowser starts a Chromium into which the person has loaded the extension, in developer mode.
func startPersonalBrowser(t *testing.T) *browsertest.Chromium {
	chromium, err := browsertest.Launch(browsertest.Options{Driver: browsertest.None})
	must(t, err)
	t.Cleanup(chromium.Close)
	must(t, registerHost(chromium.DataDir, linuxHostManifest(t)))
	must(t, chromium.LoadExtension(extensionDir(t)))
	// The reload stands for the browser's restarts since then, by which the extension knows the mode.
	onExtensionsPage(t, chromium, `chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})
		.then(() => chrome.developerPrivate.reload("`+extension.ID+`"))`)
	return chromium
}

// onExtensionsPage returns the text that a script gives on chrome://extensions.
func onExtensionsPage(t *testing.T, chromium *browsertest.Chromium, script string) string {
	ctx := browsertest.Context(t)
	outside, err := direct.Dial(ctx, chromium.URL)
	must(t, err)
	defer outside.Close()
	tab, err := outside.OpenTab(ctx, "")
	must(t, err)
	var reply struct{ Result struct{ Value string } }
	for _, command := range []browser.Command{
		{Method: "Page.navigate", Params: map[string]any{"url": "chrome://extensions"}},
		{Method: "Runtime.evaluate", Params: map[string]any{"expression": script, "awaitPromise": true}},
	} {
		must(t, browser.Send(ctx, outside.Tab(tab.ID), command, &reply))
	}
	must(t, outside.CloseTabs(ctx, tab.ID))
	return reply.Result.Value
}

// managedBrowser is the Linux Chromium behind the chrome.exe that Tabwarden starts.
type managedBrowser struct {
	// args receives chrome.exe's arguments, and ended how Chromium ended.
	args  chan []string
	ended chan error
}

// offerManagedBrowser sets testdata/chrome as the browser for managed profiles, for one launch.
func offerManagedBrowser(t *testing.T) *managedBrowser {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	write(t, userHome.Path("config.toml"), fmt.Sprintf("browser = '%s'\r\nbrowser_args = ['--test-address=%s']\r\n", toWindows(*chromeExe), listener.Addr()))
	b := &managedBrowser{args: make(chan []string, 1), ended: make(chan error, 1)}
	manifest, extensionPath := linuxHostManifest(t), extensionDir(t)
	chromium := exec.CommandContext(t.Context(), browsertest.Executable(), append(browsertest.Flags(), "--headless")...)
	chromium.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	go func() {
		conn, err := listener.Accept()
		if err == nil {
			defer conn.Close()
			err = b.run(chromium, conn, manifest, extensionPath)
		}
		b.ended <- err
	}()
	return b
}

func (b *managedBrowser) run(chromium *exec.Cmd, conn net.Conn, manifest []byte, extensionPath string) error {
	var launch struct {
		Args  []string
		Token string
	}
	incoming := bufio.NewReader(conn)
	line, _ := incoming.ReadBytes('\n')
	if err := json.Unmarshal(line, &launch); err != nil {
		return err
	}
	b.args <- launch.Args
	for _, arg := range launch.Args {
		if dataDir, ok := strings.CutPrefix(arg, "--user-data-dir="); ok {
			arg = "--user-data-dir=" + fromWindows(dataDir)
			if err := registerHost(fromWindows(dataDir), manifest); err != nil {
				return err
			}
		}
		if !strings.HasPrefix(arg, "--remote-debugging-io-pipes") {
			chromium.Args = append(chromium.Args, arg)
		}
	}
	commands, commandWriter, _ := os.Pipe()
	replyReader, replies, _ := os.Pipe()
	chromium.ExtraFiles = []*os.File{commands, replies}
	chromium.Env = append(os.Environ(), native.EnvLaunchToken+"="+launch.Token)
	go func() { _, _ = io.Copy(conn, replyReader) }()
	go func() {
		defer commandWriter.Close()
		toLinux := strings.NewReplacer(strings.ReplaceAll(toWindows(extensionPath), `\`, `\\`), extensionPath)
		for command, err := incoming.ReadString(0); err == nil; command, err = incoming.ReadString(0) {
			_, _ = toLinux.WriteString(commandWriter, command)
		}
	}()
	return chromium.Run()
}
