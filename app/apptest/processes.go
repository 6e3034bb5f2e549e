package apptest

import (
	"bytes"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/client"
)

// Process is a live process of an App.
type Process struct {
	ID int
	// Command is its command line, with spaces between the arguments.
	Command string
}

// Kill ends the process as a crash would.
func (p Process) Kill() {
	if process, err := os.FindProcess(p.ID); err == nil {
		_ = process.Kill() // It may have ended by itself.
		_ = process.Release()
	}
}

// Processes returns those of the App's processes whose command line has that text: brokers,
// adapters, keepers, browsers and native hosts. It knows them by their HOME or their profile, since
// most are no children of the test. It needs Linux's /proc.
func (a *App) Processes(containing string) (found []Process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil || id == os.Getpid() {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		line, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		command := strings.TrimSpace(strings.ReplaceAll(string(line), "\x00", " "))
		// Chromium overwrites its environment with its title.
		ours := bytes.Contains(environment, []byte("\x00HOME="+a.Dir+"\x00")) || strings.Contains(command, "--user-data-dir="+a.Dir+"/")
		if ours && strings.Contains(command, containing) {
			found = append(found, Process{id, command})
		}
	}
	return found
}

func (a *App) killAll() {
	for deadline := time.Now().Add(browsertest.Patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		left := a.Processes("")
		if len(left) == 0 {
			return
		}
		for _, process := range left {
			process.Kill()
		}
	}
}

// KillBroker ends the broker as a crash would, and waits until it is gone. Browsers stay.
func (a *App) KillBroker(t testing.TB) {
	t.Helper()
	broker, err := client.Connect(browsertest.Context(t), a.Home)
	if err != nil {
		t.Fatal(err)
	}
	broker.Close()
	killed := broker.Runtime()
	Process{ID: killed.ProcessID}.Kill()
	browsertest.Eventually(t, "the broker is gone", func() bool {
		if now, err := a.Home.ReadRuntime(); err == nil && now.InstanceRef != killed.InstanceRef {
			return true
		}
		// A dying process gives up its lock before its port.
		port, err := net.Dial("tcp", killed.Address)
		if err == nil {
			port.Close()
		}
		return err != nil && !client.Locked(a.Home)
	})
}
