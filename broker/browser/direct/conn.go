package direct

import (
	"encoding/json"
	"strconv"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

const (
	// maxMessage is the size of Chrome's own send buffer.
	maxMessage = 256 << 20
	// writeTimeout ends the connection to a browser that has stopped reading.
	writeTimeout = 30 * time.Second
)

// settle takes the outcome of a command. It runs on the read loop, so it must not wait for a reply.
type settle func(result json.RawMessage, err error)

// conn carries CDP over one WebSocket and matches replies to commands.
type conn struct {
	socket *websocket.Conn
	wake   chan struct{}

	mu      sync.Mutex
	lastID  int64
	pending map[int64]call // nil once the connection has ended
	outbox  [][]byte
}

type call struct {
	session string
	settle  settle
}

func newConn(socket *websocket.Conn) *conn {
	socket.SetReadLimit(maxMessage)
	return &conn{socket: socket, wake: make(chan struct{}, 1), pending: map[int64]call{}}
}

// encode makes the part of a message that is known before its ID and session are.
func encode(method string, params any) ([]byte, error) {
	return json.Marshal(struct {
		Method string `json:"method"`
		Params any    `json:"params,omitempty"`
	}{method, params})
}

// send queues an encoded command and never blocks. After an error, then is not called.
func (c *conn) send(session string, command []byte, then settle) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pending == nil {
		return browser.ErrNotSent
	}
	c.lastID++
	c.pending[c.lastID] = call{session, then}

	message := append(make([]byte, 0, len(command)+80), `{"id":`...)
	message = strconv.AppendInt(message, c.lastID, 10)
	if session != "" {
		message = gjson.AppendJSONString(append(message, `,"sessionId":`...), session)
	}
	c.outbox = append(c.outbox, append(append(message, ','), command[1:]...))
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return nil
}

// run passes on replies and events until the connection ends, and then fails what is pending.
func (c *conn) run(hear func(browser.Event)) {
	go c.write()
	for {
		_, message, err := c.socket.ReadMessage()
		if err != nil {
			break
		}
		c.dispatch(message, hear)
	}
	_ = c.socket.Close()

	c.mu.Lock()
	lost := c.pending
	c.pending, c.outbox = nil, nil
	close(c.wake)
	c.mu.Unlock()
	for _, call := range lost {
		call.settle(nil, browser.ErrDisconnected)
	}
}

func (c *conn) write() {
	for range c.wake {
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		_ = c.socket.SetWriteDeadline(time.Now().Add(writeTimeout))
		for _, message := range batch {
			if c.socket.WriteMessage(websocket.TextMessage, message) != nil {
				_ = c.socket.Close()
				return
			}
		}
	}
}

// dispatch splits the envelope in one pass and leaves the payload for its user to parse.
func (c *conn) dispatch(message []byte, hear func(browser.Event)) {
	var (
		id      int64
		event   browser.Event
		refusal error
	)
	gjson.ParseBytes(message).ForEach(func(key, value gjson.Result) bool {
		raw := message[value.Index:][:len(value.Raw):len(value.Raw)]
		switch key.Str {
		case "id":
			id = value.Int()
		case "method":
			event.Method = value.Str
		case "sessionId":
			event.Session = value.Str
		case "params", "result":
			event.Params = raw
		case "error":
			refusal = &browser.CDPError{
				Code: int(value.Get("code").Int()), Message: value.Get("message").Str, Data: value.Get("data").Str,
			}
		}
		return true
	})
	if event.Method != "" {
		hear(event)
		return
	}
	c.mu.Lock()
	call, waiting := c.pending[id]
	delete(c.pending, id)
	c.mu.Unlock()
	if waiting {
		call.settle(event.Params, refusal)
	}
}

// abandon fails the commands of a session that has ended, which Chrome will never answer.
func (c *conn) abandon(session string) {
	var lost []call
	c.mu.Lock()
	for id, call := range c.pending {
		if call.session == session {
			lost = append(lost, call)
			delete(c.pending, id)
		}
	}
	c.mu.Unlock()
	for _, call := range lost {
		call.settle(nil, browser.ErrDetached)
	}
}
