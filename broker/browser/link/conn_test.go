package link

import (
	"bufio"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

type pipeResponse struct {
	http.ResponseWriter
	conn net.Conn
}

func (p pipeResponse) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return p.conn, bufio.NewReadWriter(bufio.NewReader(p.conn), bufio.NewWriter(p.conn)), nil
}

// pipedDriver returns a driver and the extension's end of it, joined in memory so that time can be faked.
func pipedDriver(t *testing.T) (*driver, *websocket.Conn) {
	ours, theirs := net.Pipe()
	drivers := make(chan *driver)
	go func() {
		request := must(http.ReadRequest(bufio.NewReader(ours)))
		drivers <- newDriver(must(new(websocket.Upgrader).Upgrade(pipeResponse{httptest.NewRecorder(), ours}, request, nil)))
	}()
	dialer := websocket.Dialer{NetDial: func(_, _ string) (net.Conn, error) { return theirs, nil }}
	socket, response, err := dialer.Dial("ws://broker", nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	t.Cleanup(func() { socket.Close() })
	return <-drivers, socket
}

func TestTheHeartbeatEndsOnlyASilentConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, socket := pipedDriver(t)
		for range 10 {
			_, ping, err := socket.ReadMessage()
			if err != nil {
				t.Fatalf("an extension that answers was cut off: %v", err)
			}
			_ = socket.WriteJSON([]args{{"id": gjson.GetBytes(ping, "0.id").Int()}})
		}
		silentSince := time.Now()
		<-d.Done()
		if waited := time.Since(silentSince); waited != heartbeatEvery+heartbeatTimeout {
			t.Errorf("it ended after %v", waited)
		}
	})
}

func TestABrowserThatStopsReadingCostsBoundedMemoryAndTrueErrors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, _ := pipedDriver(t)
		start := func() browser.Pending { return d.Tab("1").Start(browser.Command{Method: "Page.enable"}) }
		expect := func(which string, p browser.Pending, want error) {
			if _, err := p.Wait(t.Context()); !errors.Is(err, want) {
				t.Errorf("the %s command ended with %v", which, err)
			}
		}
		underWay := start()
		synctest.Wait()
		queued := start()
		for range maxUnanswered - 2 {
			start()
		}
		expect("surplus", start(), browser.ErrNotSent)
		d.Close()
		expect("half-written", underWay, browser.ErrDisconnected)
		expect("queued", queued, browser.ErrNotSent)
	})
}
