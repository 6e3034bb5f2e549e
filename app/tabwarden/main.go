// Command tabwarden is the command line, the stdio MCP server and the broker without a tray.
// Chrome also starts it as the native host, and the broker as a managed browser's keeper.
package main

import (
	"fmt"
	"os"

	"tabwarden/app/cli"
	"tabwarden/broker/profiles"
	"tabwarden/native"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case native.IsHostLaunch(args):
		err = native.RunHost(args)
	case profiles.IsKeeperLaunch(args):
		err = profiles.RunKeeper(args)
	default:
		os.Exit(cli.Main(args))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
