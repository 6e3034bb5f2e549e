package native

import (
	"golang.org/x/sys/windows/registry"

	"tabwarden/broker/home"
)

// slot is where one browser looks for the host: a key in HKEY_CURRENT_USER that names a manifest.
type slot struct {
	browser string
	place   string
}

// softwareKey is a variable so that tests stay away from the real keys.
var softwareKey = "Software"

func slots() []slot {
	const hosts = `\NativeMessagingHosts\` + HostName
	return []slot{
		{"Chrome", softwareKey + `\Google\Chrome` + hosts},
		{"Chromium", softwareKey + `\Chromium` + hosts},
		{"Edge", softwareKey + `\Microsoft\Edge` + hosts},
		{"Brave", softwareKey + `\BraveSoftware\Brave-Browser` + hosts},
		{"SunBrowser", softwareKey + `\AdsPower\SunBrowser` + hosts},
	}
}

// RegisterIn registers the host with a browser that runs with --user-data-dir=dataDir. On Windows that
// is the registry too. Another home's registration serves as well, if the browser has TABWARDEN_HOME.
func RegisterIn(h home.Home, _ string) error { return Register(h) }

func (s slot) manifestPath() (string, error) {
	key, err := registry.OpenKey(registry.CURRENT_USER, s.place, registry.QUERY_VALUE)
	if err != nil {
		return "", err
	}
	defer key.Close()
	path, _, err := key.GetStringValue("")
	return path, err
}

// placeHost returns what registrations point at: a manifest in the home.
func placeHost(h home.Home) (path string, err error) {
	program, err := Program()
	if err != nil {
		return "", err
	}
	path = h.Path(hostFolder, manifestFile)
	return path, writeManifest(path, program)
}

func (s slot) pointAt(path string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, s.place, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue("", path)
}

func (s slot) release() error { return registry.DeleteKey(registry.CURRENT_USER, s.place) }

func homeOf(manifestPath string, _ manifest) home.Home { return homeAbove(manifestPath) }

// launchingHome is the home that holds the registration. A home claims all browsers' keys together.
func launchingHome() (home.Home, bool) {
	for _, s := range slots() {
		if h, works := s.owner(); works && h != "" {
			return h, true
		}
	}
	return "", false
}
