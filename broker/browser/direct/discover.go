package direct

import (
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"tabwarden/broker/model"
)

// dataFolders are the default data folders of the browsers that we know, below the user's own.
var dataFolders = map[string][]string{
	"windows": {
		`Google\Chrome\User Data`, `Google\Chrome Beta\User Data`, `Google\Chrome SxS\User Data`,
		`Microsoft\Edge\User Data`, `BraveSoftware\Brave-Browser\User Data`, `Chromium\User Data`,
	},
	"linux": {
		"google-chrome", "google-chrome-beta", "google-chrome-unstable",
		"microsoft-edge", "BraveSoftware/Brave-Browser", "chromium",
	},
}

// Discover returns the endpoint of the first running browser that has remote debugging on.
func Discover() (url string, err error) {
	userFolder := os.UserConfigDir
	if runtime.GOOS == "windows" {
		userFolder = os.UserCacheDir // %LOCALAPPDATA%
	}
	base, err := userFolder()
	if err != nil {
		return "", err
	}
	for _, folder := range dataFolders[runtime.GOOS] {
		if url, ok := Endpoint(filepath.Join(base, folder)); ok {
			return url, nil
		}
	}
	return "", model.Fail(model.EndpointUnavailable,
		"No running browser has remote debugging on. Turn it on at chrome://inspect/#remote-debugging, or give the browser's debugging address.")
}

// Endpoint returns the endpoint of the browser that runs on this data folder, if it has one.
func Endpoint(dataFolder string) (url string, ok bool) {
	content, _ := os.ReadFile(filepath.Join(dataFolder, "DevToolsActivePort"))
	portAndPath := strings.Fields(string(content))
	if len(portAndPath) != 2 || !strings.HasPrefix(portAndPath[1], "/") {
		return "", false
	}
	// The file outlives the browser.
	host := net.JoinHostPort("127.0.0.1", portAndPath[0])
	probe, err := net.DialTimeout("tcp", host, time.Second)
	if err != nil {
		return "", false
	}
	_ = probe.Close()
	return "ws://" + host + portAndPath[1], true
}
