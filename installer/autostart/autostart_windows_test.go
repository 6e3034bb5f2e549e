package autostart

import (
	"errors"
	"testing"

	"golang.org/x/sys/windows/registry"
)

func TestStartAtLoginFollowsWindowsOwnSwitch(t *testing.T) {
	valueName = "TabwardenTest"
	command := []string{`C:\张 三 & Co\tabwarden-tray.exe`, "--background"}
	run, _, runErr := registry.CreateKey(registry.CURRENT_USER, runKey, registry.ALL_ACCESS)
	approved, _, approvedErr := registry.CreateKey(registry.CURRENT_USER, approvedKey, registry.ALL_ACCESS)
	step := func(name string, err error, want bool) {
		t.Helper()
		if err != nil || Enabled() != want {
			t.Errorf("after %s: enabled is %v, %v", name, !want, err)
		}
	}
	step("nothing", errors.Join(runErr, approvedErr, disable()), false)
	step("enabling", enable(command), true)
	if got, _, _ := run.GetStringValue(valueName); got != `"C:\张 三 & Co\tabwarden-tray.exe" --background` {
		t.Errorf("the command is %s", got)
	}
	step("switching it off in Settings", approved.SetBinaryValue(valueName, []byte{3, 0, 0, 0}), false)
	step("enabling again", enable(command), true)
	step("disabling", disable(), false)
}
