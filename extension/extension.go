// Package extension holds the browser extension and unpacks it for browsers to load.
package extension

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"

	"tabwarden/broker/model"
)

// ID is the extension's ID in every browser. It follows from the key in the manifest.
const ID = "jfligcflnokkkplfjpfgecbpjcfifikd"

// Origin is the origin of the extension's pages, as browsers name it to a native host.
const Origin = "chrome-extension://" + ID + "/"

// ManifestFile is the file that is written last, so a change in it means that a new build is complete.
const ManifestFile = "manifest.json"

const workerFile = "worker.js"

//go:embed manifest.json worker.js worker ui icons _locales
var source embed.FS

// StoreFiles returns the files to upload to a web store, by slash-separated path. A store assigns
// the key itself, and refuses a manifest that has one.
func StoreFiles() (map[string][]byte, error) {
	return build(func(manifest map[string]any) { delete(manifest, "key") })
}

// build returns the files of the extension, with the product's version in the manifest.
func build(adjust func(manifest map[string]any)) (map[string][]byte, error) {
	files := map[string][]byte{}
	digest := sha256.New()
	digest.Write([]byte(model.Version))
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[name], err = source.ReadFile(name)
		digest.Write(files[name])
		return err
	})
	if err != nil {
		return nil, err
	}

	// Chrome goes on running its cached copy of a worker for as long as the file has the same name.
	worker := fmt.Sprintf("worker-%x.js", digest.Sum(nil)[:6])
	files[worker] = files[workerFile]
	delete(files, workerFile)

	var manifest map[string]any
	if err := json.Unmarshal(files[ManifestFile], &manifest); err != nil {
		return nil, err
	}
	manifest["background"] = map[string]string{"service_worker": worker, "type": "module"}
	manifest["version"] = numericVersion(model.Version)
	manifest["version_name"] = model.Version
	adjust(manifest)
	files[ManifestFile], err = json.MarshalIndent(manifest, "", "  ")
	return files, err
}

// numericVersion cuts "v1.2.0-rc1" down to the digits and dots that a manifest allows.
func numericVersion(version string) string {
	version = strings.TrimPrefix(version, "v")
	if end := strings.IndexAny(version, "-+"); end >= 0 {
		return version[:end]
	}
	return version
}
