package wire

import (
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// Conn is a WebSocket as a stream of bytes.
type Conn struct {
	net.Conn
	socket    *websocket.Conn
	message   io.Reader
	closeCode atomic.Int32
	closeOnce sync.Once
	done      chan struct{}
}

// NewConn takes over a WebSocket.
func NewConn(socket *websocket.Conn) *Conn {
	return &Conn{Conn: socket.NetConn(), socket: socket, done: make(chan struct{})}
}

func (c *Conn) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil {
		if c.message == nil {
			_, c.message, err = c.socket.NextReader()
		} else if n, err = c.message.Read(p); errors.Is(err, io.EOF) {
			c.message, err = nil, nil
		}
	}
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		c.closeCode.Store(int32(closed.Code))
	}
	return n, err
}

func (c *Conn) Write(p []byte) (int, error) {
	if err := c.socket.WriteMessage(websocket.BinaryMessage, p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Close drops the connection. It may be called more than once.
func (c *Conn) Close() error {
	defer c.closeOnce.Do(func() { close(c.done) })
	return c.socket.Close()
}

// CloseWith tells the other end why, if it is still listening, and closes.
func (c *Conn) CloseWith(code int) {
	_ = c.socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(time.Second))
	c.Close()
}

// Done is closed once the connection is.
func (c *Conn) Done() <-chan struct{} { return c.done }

// CloseCode is the code with which the other end closed, or zero.
func (c *Conn) CloseCode() int { return int(c.closeCode.Load()) }

// Protocols is what both ends speak inside the WebSocket, which is already encrypted.
func Protocols() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}

// HTTP2 tunes both ends. The pings keep proxies from closing an idle tunnel and find a dead one.
func HTTP2() *http.HTTP2Config {
	return &http.HTTP2Config{
		MaxReceiveBufferPerStream: 1 << 20,
		MaxReadFrameSize:          64 << 10,
		SendPingTimeout:           20 * time.Second,
		PingTimeout:               15 * time.Second,
	}
}
