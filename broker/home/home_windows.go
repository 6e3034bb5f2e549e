package home

import (
	"errors"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Default returns the home in %LOCALAPPDATA%.
func Default() (Home, error) {
	local, err := os.UserCacheDir()
	if err != nil { // Some agent programs hand their servers almost no variables.
		local, err = windows.KnownFolderPath(windows.FOLDERID_LocalAppData, 0)
	}
	return Home(filepath.Join(local, "Tabwarden")), err
}

func documentsDir() (string, error) {
	return windows.KnownFolderPath(windows.FOLDERID_Documents, 0)
}

func makePrivateDir(dir string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	name, err := windows.UTF16PtrFromString(dir)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	attributes := windows.SecurityAttributes{Length: uint32(unsafe.Sizeof(windows.SecurityAttributes{})), SecurityDescriptor: descriptor}
	if err := windows.CreateDirectory(name, &attributes); !errors.Is(err, windows.ERROR_ALREADY_EXISTS) {
		return err
	}
	// Setting the list walks every file below, which takes minutes with many browser profiles.
	if isClosedToAllBut(user.User.Sid, dir) {
		return nil
	}
	acl, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, acl, nil)
}

// isClosedToAllBut reports whether dir's access list names only the user and the system itself.
func isClosedToAllBut(user *windows.SID, dir string) bool {
	descriptor, err := windows.GetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return false
	}
	acl, _, err := descriptor.DACL()
	if err != nil || acl == nil {
		return false
	}
	for i := range uint32(acl.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if windows.GetAce(acl, i, &entry) != nil {
			return false
		}
		if who := (*windows.SID)(unsafe.Pointer(&entry.SidStart)); !who.Equals(user) && !who.IsWellKnown(windows.WinLocalSystemSid) {
			return false
		}
	}
	return true
}

func isBusy(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

func hasCredentialStore() bool { return true }
