// Command tabwarden-tray is the desktop app: the broker behind a tray icon. The same executable
// plays several supporting roles, which its arguments choose.
package main

import (
	"log"
	"os"
	"slices"

	"tabwarden/broker/profiles"
	"tabwarden/installer"
	"tabwarden/native"
	"tabwarden/tray/desktop"
	"tabwarden/tray/screen"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case native.IsHostLaunch(args):
		return native.RunHost(args)
	case profiles.IsKeeperLaunch(args):
		return profiles.RunKeeper(args)
	case installer.IsSetupLaunch(args):
		return installer.RunSetup(args)
	case slices.Equal(args, []string{screen.Flag}):
		return screen.Run()
	case slices.Equal(args, []string{desktop.DialogFlag}):
		return desktop.RunDialog()
	}
	return runTray(args)
}
