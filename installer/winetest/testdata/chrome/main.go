// Chrome stands in for chrome.exe under Wine. It hands its command line and its debugging pipe to
// the test, which runs a real Linux Chromium on them.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strings"
)

func main() {
	var address string
	var commands, replies uintptr
	for _, arg := range os.Args {
		if value, ok := strings.CutPrefix(arg, "--test-address="); ok {
			address = value
		}
		_, _ = fmt.Sscanf(arg, "--remote-debugging-io-pipes=%d,%d", &commands, &replies)
	}
	test, err := net.Dial("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	launch := map[string]any{"args": os.Args[1:], "token": os.Getenv("TABWARDEN_LAUNCH_TOKEN")}
	if err := json.NewEncoder(test).Encode(launch); err != nil {
		log.Fatal(err)
	}
	go func() {
		_, _ = io.Copy(test, os.NewFile(commands, "commands"))
		os.Exit(0)
	}()
	_, _ = io.Copy(os.NewFile(replies, "replies"), test)
}
