package files

import (
	"strings"

	"golang.org/x/sys/windows"
)

// realPath follows junctions too, which anyone can make and filepath.EvalSymlinks passes over.
func realPath(path string) (string, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, 0, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	final := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(handle, &final[0], uint32(len(final)), 0); err != nil {
		return "", err
	}
	return strings.NewReplacer(`\\?\UNC\`, `\\`, `\\?\`, "").Replace(windows.UTF16ToString(final)), nil
}
