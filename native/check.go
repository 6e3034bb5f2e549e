package native

import (
	"fmt"
	"slices"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/extension"
)

const registerAgain = "Quit Tabwarden and start it again, which registers it anew."

// Check follows each browser's registration (key or file, manifest, program, extension ID, home) and
// reports the first hop that is broken.
func Check(h home.Home) []control.Check {
	var checks []control.Check
	for _, s := range slots() {
		check := s.check(h)
		check.Hop = "native host for " + s.browser
		checks = append(checks, check)
	}
	return checks
}

func (s slot) check(h home.Home) control.Check {
	path, err := s.manifestPath()
	if err != nil {
		return broken(model.HostNotRegistered, "There is no registration at %s.", s.place)
	}
	m, err := readManifest(path)
	switch {
	case err != nil:
		return broken(model.HostManifestInvalid, "The manifest %s cannot be read: %v.", path, err)
	case m.Name != HostName || m.Type != "stdio":
		return broken(model.HostManifestInvalid, "The manifest %s does not describe %s.", path, HostName)
	case !exists(m.Path):
		return broken(model.HostMissing, "The manifest %s names the program %s, which is not there.", path, m.Path)
	case !slices.Contains(m.AllowedOrigins, extension.Origin):
		return broken(model.HostWrongExtension, "The manifest %s does not admit the extension %s.", path, extension.ID)
	case homeOf(path, m) != h:
		check := broken(model.HostOtherHome, "Your own %s connects to the Tabwarden home %q, not to this one. Managed profiles are not affected.", s.browser, homeOf(path, m))
		check.Fix = fmt.Sprintf("Start the browser with %s set to %s, or remove %s and start Tabwarden again.", home.EnvHome, h, s.place)
		return check
	}
	return control.Check{OK: true, Detail: path}
}

func broken(code model.Code, format string, args ...any) control.Check {
	return control.Check{Code: code, Detail: fmt.Sprintf(format, args...), Fix: registerAgain}
}
