//go:build !windows

package doctor_test

import (
	"syscall"
	"testing"

	"tabwarden/app/apptest"
	"tabwarden/extension"
)

func TestAProfileThatIsConnectedButSilentIsNamed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Options{})
	app.Run(t, "profiles", "create", "work")
	app.Run(t, "profiles", "open", "work")
	for _, host := range app.Processes(extension.Origin) {
		if err := syscall.Kill(host.ID, syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
	}
	expectBroken(t, app, "profile work", "")
}
