package profiles

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// pretendFlag makes the test binary play a browser that misbehaves in the way that its value names.
const pretendFlag = "--pretend="

// TestMain lets the test binary be the keeper, and the browser where a real one would not misbehave.
func TestMain(m *testing.M) {
	args := os.Args[1:]
	if IsKeeperLaunch(args) {
		if RunKeeper(args) != nil {
			os.Exit(1)
		}
		return
	}
	if i := flagIndex(args, strings.TrimSuffix(pretendFlag, "=")); i >= 0 {
		os.Exit(pretend(strings.TrimPrefix(args[i], pretendFlag), args))
	}
	os.Exit(m.Run())
}

func pretend(manner string, args []string) (exitCode int) {
	switch manner {
	case "crash":
		fmt.Fprintln(os.Stderr, "libnss3 is missing")
		return 127
	case "hand-over":
		return 21
	}
	var in, out uintptr = 3, 4
	if i := flagIndex(args, "--remote-debugging-io-pipes"); i >= 0 {
		_, _ = fmt.Sscanf(args[i], "--remote-debugging-io-pipes=%d,%d", &in, &out)
	}
	commands, replies := bufio.NewReader(os.NewFile(in, "commands")), os.NewFile(out, "replies")
	for {
		command, err := commands.ReadString(0)
		if err != nil || gjson.Get(command, "method").Str == "Browser.close" {
			return 0
		}
		answer := `"result":{}`
		if manner == "old" {
			answer = `"error":{"code":-32601,"message":"'Extensions.loadUnpacked' wasn't found"}`
		}
		fmt.Fprintf(replies, "{\"id\":%d,%s}\x00", gjson.Get(command, "id").Int(), answer)
	}
}
