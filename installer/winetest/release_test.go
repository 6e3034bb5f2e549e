//go:build wine

package winetest

import (
	"archive/zip"
	"debug/pe"
	"encoding/json"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
)

func TestExecutablesCarryTheirResourcesAndNeedNoOtherFile(t *testing.T) {
	for name, subsystem := range map[string]uint16{"tabwarden.exe": pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, "tabwarden-tray.exe": pe.IMAGE_SUBSYSTEM_WINDOWS_GUI} {
		image := strings.NewReader(contents(t, filepath.Join(*laterRelease, name)))
		file, err := pe.NewFile(image)
		must(t, err)
		if got := file.OptionalHeader.(*pe.OptionalHeader64).Subsystem; got != subsystem {
			t.Errorf("%s has subsystem %d", name, got)
		}
		imports, err := file.ImportedSymbols()
		must(t, err)
		if all := strings.Join(imports, " "); strings.Contains(all, ":lib") {
			t.Errorf("%s needs one of the compiler's libraries: %s", name, all)
		}
		resources, err := winres.LoadFromEXE(image)
		must(t, err)
		byType := map[winres.Identifier][]byte{}
		resources.Walk(func(kind, _ winres.Identifier, _ uint16, data []byte) bool { byType[kind] = data; return true })
		info, err := version.FromBytes(byType[winres.RT_VERSION])
		must(t, err)
		if info.FileVersion != [4]uint16{99} || byType[winres.RT_GROUP_ICON] == nil || !strings.Contains(string(byType[winres.RT_MANIFEST]), "asInvoker") {
			t.Errorf("%s has version %v, and its icon or manifest is missing: %s", name, info.FileVersion, byType[winres.RT_MANIFEST])
		}
	}
}

func TestZIPsAndChecksums(t *testing.T) {
	member := func(archive, name string) []byte {
		reader, err := zip.OpenReader(only(t, *laterRelease, archive))
		must(t, err)
		defer reader.Close()
		data, err := fs.ReadFile(reader, name)
		must(t, err)
		return data
	}
	for _, name := range []string{"tabwarden.exe", "tabwarden-tray.exe"} {
		if string(member("*-portable.zip", "Tabwarden/"+name)) != contents(t, filepath.Join(*laterRelease, name)) {
			t.Errorf("the portable ZIP holds another %s", name)
		}
	}
	var manifest struct{ Key, Version string }
	must(t, json.Unmarshal(member("*-extension.zip", "manifest.json"), &manifest))
	if manifest.Key != "" || manifest.Version != laterVersion {
		t.Errorf("a store would refuse %+v", manifest)
	}
	check := exec.Command("sha256sum", "--check", "SHA256SUMS.txt")
	check.Dir = *laterRelease
	if output, err := check.CombinedOutput(); err != nil || strings.Count(string(output), ": OK") != 5 {
		t.Errorf("%v: %s", err, output)
	}
}
