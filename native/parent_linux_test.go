package native

import (
	"io"
	"os"
	"os/exec"
	"testing"

	"tabwarden/broker/home"
	"tabwarden/extension"
)

func TestMain(m *testing.M) {
	if args := os.Args[1:]; IsHostLaunch(args) {
		_ = RunHost(args)
		return
	}
	os.Exit(m.Run())
}

func TestAHostExitsWithItsParentThoughItsInputStaysOpen(t *testing.T) {
	in, keptOpen, err := os.Pipe()
	must(t, err)
	defer keptOpen.Close()
	fromHost, out, err := os.Pipe()
	must(t, err)
	parent := exec.Command("sh", "-c", `"$0" "$1"; true`, os.Args[0], extension.Origin)
	parent.Stdin, parent.Stdout = in, out
	parent.Env = append(os.Environ(), home.EnvHome+"="+t.TempDir())
	must(t, parent.Start())
	in.Close()
	out.Close()

	readMessage(t, fromHost)
	must(t, parent.Process.Kill())
	_ = parent.Wait()
	if rest, err := io.ReadAll(fromHost); len(rest) > 0 || err != nil {
		t.Errorf("the host went on to write %q, %v", rest, err)
	}
}
