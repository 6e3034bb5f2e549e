//go:build !windows

package native

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"

	"tabwarden/broker/home"
)

// slot is where one browser looks for the host: a manifest in its data folder.
type slot struct {
	browser string
	place   string
}

func slotIn(browser, dataDir string) slot {
	return slot{browser, filepath.Join(dataDir, "NativeMessagingHosts", manifestFile)}
}

// slots lists the browsers that are installed or have been used.
func slots() []slot {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil
	}
	var found []slot
	for _, b := range []struct{ name, folder, command string }{
		{"Chrome", "google-chrome", "google-chrome"},
		{"Chromium", "chromium", "chromium"},
		{"Edge", "microsoft-edge", "microsoft-edge"},
		{"Brave", "BraveSoftware/Brave-Browser", "brave-browser"},
		{"SunBrowser", "sunbrowser", "sunbrowser"},
	} {
		dataDir := filepath.Join(config, b.folder)
		if _, err := exec.LookPath(b.command); err == nil || exists(dataDir) {
			found = append(found, slotIn(b.name, dataDir))
		}
	}
	return found
}

// RegisterIn registers the host with a browser that runs with --user-data-dir=dataDir.
func RegisterIn(h home.Home, dataDir string) error {
	host, err := placeHost(h)
	if err != nil {
		return err
	}
	return slotIn("", dataDir).pointAt(host)
}

func (s slot) manifestPath() (string, error) {
	_, err := os.Stat(s.place)
	return s.place, err
}

// placeHost returns what registrations point at: a link in the home, since a manifest can pass no arguments.
func placeHost(h home.Home) (link string, err error) {
	program, err := Program()
	if err != nil {
		return "", err
	}
	link = h.Path(hostFolder, "tabwarden-host")
	return link, replaceLink(link, program)
}

func (s slot) pointAt(link string) error { return writeManifest(s.place, link) }

func replaceLink(link, target string) error {
	if present, _ := os.Readlink(link); present == target {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	fresh := link + "-" + rand.Text()
	if err := os.Symlink(target, fresh); err != nil {
		return err
	}
	return os.Rename(fresh, link)
}

func (s slot) release() error { return os.Remove(s.place) }

func homeOf(_ string, m manifest) home.Home { return homeAbove(m.Path) }

// launchingHome is the home whose link this process was started through.
func launchingHome() (home.Home, bool) {
	h := homeAbove(os.Args[0])
	return h, h != ""
}
