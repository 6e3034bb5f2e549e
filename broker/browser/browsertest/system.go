package browsertest

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// Executable is the browser that tests run: TABWARDEN_BROWSER, else chromium.
func Executable() string { return cmp.Or(os.Getenv("TABWARDEN_BROWSER"), "chromium") }

// Flags are what every browser in a test gets. It reaches loopback only, where each name under
// .test is a site of its own.
func Flags() []string {
	flags := []string{
		"--window-size=1280,860",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--disable-quic",
		"--disable-gpu",
		"--no-proxy-server",
		"--password-store=basic",
		"--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
	}
	if os.Getuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// BrowserArgs is Flags as a value for TABWARDEN_BROWSER_ARGS.
func BrowserArgs() string { return "'" + strings.Join(Flags(), "' '") + "'" }

// StartXvfb starts an X server of 1920 by 1080 pixels on a free display, such as ":3".
func StartXvfb() (display string, stop func(), err error) {
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset")
	out, err := cmd.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	kill, exited, err := startGroup(cmd)
	if err != nil {
		return "", nil, err
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		kill()
		return "", nil, fmt.Errorf("start Xvfb: %w", err)
	}
	return ":" + strings.TrimSpace(number), func() {
		// Asked to end, it removes its socket.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		<-exited
	}, nil
}

// startGroup starts a program. kill ends it with its children, and waits for it.
func startGroup(cmd *exec.Cmd) (kill func(), exited <-chan struct{}, err error) {
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(done)
	}()
	return func() {
		killGroup(cmd.Process)
		<-done
	}, done, nil
}
