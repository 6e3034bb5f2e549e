package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"tabwarden/broker/process"
)

const iconFile = "assets/icon.ico"

// programs gives each shipped executable the name that Task Manager shows for it.
var programs = map[string]string{process.Tray: "Tabwarden", process.Console: "Tabwarden command line"}

// writeResources puts an object file beside each program's source, where go build links it in.
func writeResources(number string) error {
	ico, err := os.ReadFile(iconFile)
	if err != nil {
		return err
	}
	icon, err := winres.LoadICO(bytes.NewReader(ico))
	if err != nil {
		return err
	}
	for program, description := range programs {
		var resources winres.ResourceSet
		var info version.Info
		var object bytes.Buffer
		info.SetFileVersion(number)
		info.SetProductVersion(number)
		for key, value := range map[string]string{
			version.ProductName: "Tabwarden", version.CompanyName: "Tabwarden", version.LegalCopyright: "MIT License",
			version.FileDescription: description, version.OriginalFilename: program + ".exe",
		} {
			err = errors.Join(err, info.Set(version.LangDefault, key, value))
		}
		resources.SetVersionInfo(info)
		resources.SetManifest(winres.AppManifest{
			ExecutionLevel: winres.AsInvoker, Compatibility: winres.Win10AndAbove, DPIAwareness: winres.DPIPerMonitorV2,
			LongPathAware: true, UseCommonControlsV6: true,
		})
		// The window library takes its default icon from a resource of this name.
		err = errors.Join(err, resources.SetIcon(winres.Name("GLFW_ICON"), icon), resources.WriteObject(&object, winres.ArchAMD64))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join("app", program, "resources_windows_amd64.syso"), object.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
