package native

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"tabwarden/broker/browser/link"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

// startHost runs a host on pipes, and returns the extension's ends and how the host ended.
func startHost(t *testing.T, h home.Home) (toHost io.WriteCloser, fromHost io.Reader, ended <-chan error) {
	in, toHost := io.Pipe()
	fromHost, out := io.Pipe()
	t.Cleanup(func() { toHost.Close() })
	result := make(chan error, 1)
	go func() { result <- serve(h, "launch", in, out) }()
	return toHost, fromHost, result
}

func TestAWaitingHostSaysSoAndExitsWithItsInput(t *testing.T) {
	toHost, fromHost, ended := startHost(t, newHome(t))
	if got := readMessage(t, fromHost); got != `{"trouble":"no-broker"}` {
		t.Errorf("the host said %s", got)
	}
	toHost.Close()
	must(t, <-ended)
}

func TestAHostPumpsForABrokerThatComesLaterAndExitsWithIt(t *testing.T) {
	h := newHome(t)
	must(t, h.Create())
	toHost, fromHost, ended := startHost(t, h)
	readMessage(t, fromHost)

	routes, sockets := http.NewServeMux(), make(chan *websocket.Conn, 1)
	server := httptest.NewServer(routes)
	defer server.Close()
	runtime := home.Runtime{Address: server.Listener.Addr().String(), Token: "secret"}
	routes.HandleFunc(model.RouteHealth, func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(home.Health{Proof: runtime.Proof(r.FormValue("nonce"))})
	})
	routes.HandleFunc(model.RouteExtension, func(w http.ResponseWriter, r *http.Request) {
		if token := r.Header.Get(link.HeaderLaunchToken); token != "launch" {
			t.Errorf("the launch token is %q", token)
		}
		socket, _ := new(websocket.Upgrader).Upgrade(w, r, nil)
		sockets <- socket
	})
	must(t, h.WriteRuntime(runtime))
	socket := <-sockets

	message := []byte(`["` + strings.Repeat("漢", 2<<20) + `"]`)
	must(t, writeFrame(toHost, message))
	if _, got, err := socket.ReadMessage(); !bytes.Equal(got, message) {
		t.Errorf("the broker got %d bytes, %v", len(got), err)
	}
	must(t, socket.WriteMessage(websocket.TextMessage, message))
	socket.Close()
	if got := readMessage(t, fromHost); got != string(message) {
		t.Errorf("the extension got %d bytes", len(got))
	}
	must(t, <-ended)
}
