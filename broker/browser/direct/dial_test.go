package direct_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/browser/direct"
	"tabwarden/broker/model"
)

func TestARunningBrowserIsFoundByEveryFormOfItsAddress(t *testing.T) {
	chromium, err := browsertest.Launch(browsertest.Options{Driver: browsertest.Direct})
	if err != nil {
		t.Fatal(err)
	}
	defer chromium.Close()
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	if _, err := direct.Discover(); !model.HasCode(err, model.EndpointUnavailable) {
		t.Errorf("with no browser: %v", err)
	}
	if err := os.Symlink(chromium.DataDir, filepath.Join(config, "chromium")); err != nil {
		t.Fatal(err)
	}
	discovered, err := direct.Discover()
	if err != nil {
		t.Fatal(err)
	}

	endpoint, _ := url.Parse(chromium.URL)
	host := endpoint.Host
	for _, address := range []string{discovered, host, " http://" + host + "/\n", "http://" + host + "/json/version", "HTTP://localhost:" + endpoint.Port()} {
		b, err := direct.Dial(browsertest.Context(t), address)
		if err != nil {
			t.Errorf("%q: %v", address, err)
			continue
		}
		if b.Info() != chromium.Browser.Info() {
			t.Errorf("%q reached %+v", address, b.Info())
		}
		_ = b.Close()
	}
}

func TestThePortFileOfAnEndedBrowserIsIgnored(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "DevToolsActivePort"), []byte(port+"\r\n/devtools/browser/x"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, _ := direct.Endpoint(folder); got != "ws://127.0.0.1:"+port+"/devtools/browser/x" {
		t.Errorf("while it listens: %q", got)
	}
	_ = listener.Close()
	if got, ok := direct.Endpoint(folder); ok {
		t.Errorf("afterwards: %q", got)
	}
}

func TestAWrongAddressIsExplainedWithoutItsSecret(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	socket := strings.Replace(other.URL, "http", "ws", 1)
	for address, code := range map[string]model.Code{
		"":                             model.InvalidArgument,
		"file:///secret":               model.InvalidArgument,
		socket + "/devtools/page/AB12": model.InvalidArgument,
		other.URL + "?token=secret":    model.EndpointUnavailable,
		socket + "/secret":             model.EndpointUnavailable,
	} {
		if _, err := direct.Dial(t.Context(), address); !model.HasCode(err, code) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", address, err)
		}
	}
}
