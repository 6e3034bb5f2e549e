package main

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tabwarden/broker/model"
	"tabwarden/broker/process"
	"tabwarden/extension"
)

// shippedFiles are what the MSI installs and the portable ZIP holds.
func shippedFiles(dir string) []string {
	return []string{filepath.Join(dir, process.Console+".exe"), filepath.Join(dir, process.Tray+".exe"), "LICENSE"}
}

func writePortableZIP(version, dir string) error {
	files := map[string][]byte{}
	for _, source := range shippedFiles(dir) {
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		files["Tabwarden/"+filepath.Base(source)] = data
	}
	return writeZIP(filepath.Join(dir, "Tabwarden-"+version+"-x64-portable.zip"), files)
}

func writeExtensionZIP(version, dir string) error {
	model.Version = version
	files, err := extension.StoreFiles()
	if err != nil {
		return err
	}
	return writeZIP(filepath.Join(dir, "Tabwarden-"+version+"-extension.zip"), files)
}

func writeZIP(path string, files map[string][]byte) error {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, err := writer.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		if _, err := member.Write(files[name]); err != nil {
			return err
		}
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, archive.Bytes(), 0o644)
}
