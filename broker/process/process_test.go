package process

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabwarden/broker/model"
)

// The test binary also plays an agent's adapter and the programs that it starts.
const (
	envRole    = "PROCESS_TEST_ROLE"
	envAddress = "PROCESS_TEST_ADDRESS"
)

func TestMain(m *testing.M) {
	switch os.Getenv(envRole) {
	case "":
		os.Exit(m.Run())
	case "adapter":
		playAdapter()
	case "watcher":
		gone := ParentGone()
		go echo()
		<-gone
	case "echo":
		echo()
	}
}

// playAdapter starts a program for each line of its input.
func playAdapter() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		how, role, _ := strings.Cut(lines.Text(), " ")
		start := (*exec.Cmd).Start
		if how == "detached" {
			start = StartDetached
		}
		if err := start(inRole(role)); err != nil {
			panic(err)
		}
	}
}

// echo shows the test that this process lives, and ends it when the test hangs up.
func echo() {
	conn, err := net.Dial("tcp", os.Getenv(envAddress))
	if err != nil {
		panic(err)
	}
	_, _ = io.Copy(conn, conn)
	os.Exit(0)
}

func inRole(role string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), envRole+"="+role)
	return cmd
}

type adapter struct {
	*exec.Cmd
	t        *testing.T
	input    io.Writer
	listener *net.TCPListener
}

func startAdapter(t *testing.T) *adapter {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	t.Setenv(envAddress, listener.Addr().String())
	a := &adapter{Cmd: inRole("adapter"), t: t, listener: listener}
	a.Stderr = os.Stderr
	a.input, err = a.StdinPipe()
	must(t, err)
	must(t, a.Start())
	t.Cleanup(a.kill)
	return a
}

// start has the adapter start a program, and returns the connection that the program makes.
func (a *adapter) start(how, role string) net.Conn {
	deadline := time.Now().Add(time.Minute)
	fmt.Fprintln(a.input, how, role)
	must(a.t, a.listener.SetDeadline(deadline))
	conn, err := a.listener.Accept()
	must(a.t, err)
	a.t.Cleanup(func() { conn.Close() })
	must(a.t, conn.SetDeadline(deadline))
	return conn
}

func (a *adapter) kill() {
	_ = a.Process.Kill()
	_ = a.Wait()
}

func requireAlive(t *testing.T, conn net.Conn) {
	t.Helper()
	fmt.Fprint(conn, "?")
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		t.Fatalf("the program has ended: %v", err)
	}
}

func requireEnds(t *testing.T, conn net.Conn) {
	t.Helper()
	if _, err := conn.Read(make([]byte, 1)); err == nil || os.IsTimeout(err) {
		t.Fatalf("the program is still running: %v", err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDetachedProgramOutlivesItsParentAndAWatcherDoesNot(t *testing.T) {
	adapter := startAdapter(t)
	broker, watcher := adapter.start("detached", "echo"), adapter.start("attached", "watcher")
	requireAlive(t, watcher)
	adapter.kill()
	requireEnds(t, watcher)
	requireAlive(t, broker)
}

func TestSibling(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	if found, err := Sibling(strings.TrimSuffix(filepath.Base(self), executableSuffix)); found != self {
		t.Errorf("got %q, %v; want %q", found, err, self)
	}
	if _, err := Sibling(Tray); !model.HasCode(err, model.NotFound) {
		t.Errorf("a missing program gave %v", err)
	}
}
