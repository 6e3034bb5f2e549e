package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// writeMSI builds product.wxs with WiX v3 on Windows, and with wixl elsewhere.
func writeMSI(version, dir string) error {
	msi, err := filepath.Abs(filepath.Join(dir, "Tabwarden-"+version+"-x64.msi"))
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "tabwarden-msi-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := stage(work, dir); err != nil {
		return err
	}
	commands := [][]string{
		{"wixl", "--ext", "ui", "-a", "x64", "-D", "Tool=wixl", "-D", "Version=" + version, "-o", msi, "product.wxs"},
		// wixl has no WixVariable, so its stock pictures are replaced afterwards.
		{"msibuild", msi, "-a", "Binary.WixUI_Bmp_Dialog", "dialog.bmp", "-a", "Binary.WixUI_Bmp_Banner", "banner.bmp"},
	}
	if runtime.GOOS == "windows" {
		commands = [][]string{
			{"candle", "-nologo", "-arch", "x64", "-dTool=wix", "-dVersion=" + version, "product.wxs"},
			// Validation (which -sval turns off) needs an administrator on many machines.
			{"light", "-nologo", "-ext", "WixUIExtension", "-sval", "-spdb", "-out", msi, "product.wixobj"},
		}
	}
	for _, command := range commands {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = work
		// wixl reports some faults only in its output.
		if output, err := cmd.CombinedOutput(); err != nil || bytes.Contains(output, []byte("CRITICAL")) {
			return errors.Join(fmt.Errorf("%s failed: %s", command[0], output), err)
		}
	}
	return nil
}

// stage gathers all that product.wxs names into one folder.
func stage(work, dir string) error {
	files := map[string][]byte{}
	for _, source := range append(shippedFiles(dir), iconFile, "installer/product.wxs") {
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		files[filepath.Base(source)] = data
	}
	files["License.rtf"] = richText(string(files["LICENSE"]))
	var err error
	if files["dialog.bmp"], files["banner.bmp"], err = dialogPictures(); err != nil {
		return err
	}
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(work, name), data, 0o644))
	}
	return err
}

// richText sets the licence's paragraphs so that they wrap to the dialog's width.
func richText(plain string) []byte {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(plain, "\r", ""), "\n\n") {
		paragraphs = append(paragraphs, strings.Join(strings.Fields(paragraph), " "))
	}
	return []byte(`{\rtf1\ansi{\fonttbl{\f0 Segoe UI;}}\f0\fs16\sa100 ` + strings.Join(paragraphs, `\par `) + "}")
}
