package extension

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/sys/windows"

	"tabwarden/broker/home"
)

// folder is in the home, unless that path is not ASCII: Chrome on Windows is reported to refuse those.
func folder(h home.Home) (string, error) {
	if !strings.ContainsFunc(string(h), func(r rune) bool { return r > unicode.MaxASCII }) {
		return h.Path("extension"), nil
	}
	programData, err := windows.KnownFolderPath(windows.FOLDERID_ProgramData, 0)
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256([]byte(strings.ToLower(string(h))))
	annex := home.Home(filepath.Join(programData, fmt.Sprintf("Tabwarden-%x", digest[:6])))
	if err := annex.Create(); err != nil {
		return "", err
	}
	return annex.Path("extension"), checkOwner(string(annex))
}

// checkOwner refuses a folder that another user made first, since its owner could change our code.
func checkOwner(dir string) error {
	descriptor, err := windows.GetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, err := descriptor.Owner()
	if err != nil {
		return err
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	if !owner.Equals(user.User.Sid) && !owner.IsWellKnown(windows.WinBuiltinAdministratorsSid) {
		return fmt.Errorf("%s belongs to another user; have it removed", dir)
	}
	return nil
}
