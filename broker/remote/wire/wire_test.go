package wire

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"tabwarden/broker/model"
)

func TestOrigin(t *testing.T) {
	for address, want := range map[string]string{
		"relay.example.com":                       "https://relay.example.com",
		" HTTPS://Relay.Example.com:443/mcp/a \n": "https://relay.example.com",
		"relay.example.com:8443":                  "https://relay.example.com:8443",
		"http://localhost:8787/":                  "http://localhost:8787",
		"http://[::1]:8787":                       "http://[::1]:8787",
		"http://relay.example.com":                "",
		"http://127.0.0.1.example.com":            "",
		"https://name:word@relay.example.com":     "",
		"ftp://relay.example.com":                 "",
		"":                                        "",
	} {
		if got, err := Origin(address); got != want || model.HasCode(err, model.InvalidArgument) != (want == "") {
			t.Errorf("Origin(%q) = %q, %v, want %q", address, got, err, want)
		}
	}
}

func TestLabel(t *testing.T) {
	for text, want := range map[string]string{
		" a\r\n\tb\u202ec ": "a b c",
		"浏览器助手浏览器助手":        "浏览器助手浏",
		"abcde fgh":         "abcde",
	} {
		if got := Label(text, 6); got != want {
			t.Errorf("Label(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWhatIsNotARelayIsNamedAndNotFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/followed", http.StatusTemporaryRedirect)
		case "/followed":
			t.Error("a redirect was followed")
		case "/missing":
			http.NotFound(w, r)
		}
	}))
	defer other.Close()
	for _, route := range []string{"/moved", "/missing", "/empty"} {
		if err := (API{Origin: other.URL}).Do(t.Context(), http.MethodPost, route, nil, &Pairing{}); !model.HasCode(err, model.RelayUnreachable) {
			t.Errorf("%s gave %v", route, err)
		}
	}
}
