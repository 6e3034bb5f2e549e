package link

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

const (
	// batchBytes is how much is joined into one message; it keeps a batch within one native frame.
	batchBytes = 512 << 10
	// maxQueuedBytes and maxUnanswered bound what a browser that has stopped listening can cost us.
	maxQueuedBytes = 2 * model.MaxMessageBytes
	maxUnanswered  = 1 << 16

	heartbeatEvery   = 20 * time.Second
	heartbeatTimeout = 45 * time.Second
)

// conn pipelines calls to the extension over one WebSocket and matches the replies to them.
type conn struct {
	socket *websocket.Conn
	lastID atomic.Int64
	wake   chan struct{}
	done   chan struct{}

	mu          sync.Mutex
	closed      bool
	queue       []*pending
	queuedBytes int
	unanswered  map[int64]*pending
}

func newConn(socket *websocket.Conn) *conn {
	socket.SetReadLimit(model.MaxMessageBytes)
	return &conn{socket: socket, wake: make(chan struct{}, 1), done: make(chan struct{}), unanswered: map[int64]*pending{}}
}

// pending is a call under way.
type pending struct {
	*browser.Reply
	// encoded is the request, until it is written.
	encoded []byte
}

// start queues a call. It never waits for the browser.
func (c *conn) start(call string, params any) browser.Pending {
	reply := browser.NewReply()
	if err := c.enqueue(request{ID: c.lastID.Add(1), Call: call, Params: params}, reply); err != nil {
		reply.Settle(nil, err)
	}
	return reply
}

func (c *conn) enqueue(r request, reply *browser.Reply) error {
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if len(encoded)+len("[]") > model.MaxMessageBytes {
		return tooLarge("The command")
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return browser.ErrNotSent
	}
	if c.queuedBytes+len(encoded) > maxQueuedBytes || len(c.unanswered) >= maxUnanswered {
		return fmt.Errorf("%w: it has stopped answering", browser.ErrNotSent)
	}
	p := &pending{reply, encoded}
	c.queue = append(c.queue, p)
	c.queuedBytes += len(encoded)
	c.unanswered[r.ID] = p
	signal(c.wake)
	return nil
}

// call runs a call and decodes its result into out, unless out is nil.
func (c *conn) call(ctx context.Context, call string, params, out any) error {
	result, err := c.start(call, params).Wait(ctx)
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(result, out)
}

// signal wakes the receiver of a channel that has room for one signal.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (c *conn) writeLoop() {
	defer c.Close()
	for {
		select {
		case <-c.wake:
		case <-c.done:
			return
		}
		for batch := c.nextBatch(); batch != nil; batch = c.nextBatch() {
			if c.socket.WriteMessage(websocket.TextMessage, batch) != nil {
				return
			}
		}
	}
}

// nextBatch takes the calls that have queued up since the last write, as one JSON array.
func (c *conn) nextBatch() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) == 0 {
		return nil
	}
	batch := []byte{'['}
	for len(c.queue) > 0 && (len(batch) == 1 || len(batch)+len(c.queue[0].encoded) < batchBytes) {
		next := c.queue[0]
		batch = append(append(batch, next.encoded...), ',')
		c.queuedBytes -= len(next.encoded)
		next.encoded, c.queue[0], c.queue = nil, nil, c.queue[1:]
	}
	batch[len(batch)-1] = ']'
	return batch
}

// readLoop delivers replies, and hands all else to hear. It queues nothing, so no flood grows it.
func (c *conn) readLoop(hear func(message)) {
	defer c.Close()
	buffer := make([]byte, socketBufferBytes)
	for {
		_, reader, err := c.socket.NextReader()
		if err != nil {
			return
		}
		var batch strings.Builder
		if _, err := io.CopyBuffer(&batch, reader, buffer); err != nil {
			return
		}
		eachMessage(batch.String(), func(m message) {
			if m.id == 0 {
				hear(m)
			} else {
				c.deliver(m)
			}
		})
	}
}

func (c *conn) deliver(reply message) {
	c.mu.Lock()
	p := c.unanswered[reply.id]
	delete(c.unanswered, reply.id)
	c.mu.Unlock()
	switch {
	case p == nil:
	case reply.failure.Exists():
		p.Settle(nil, failureError(reply.failure.Get("kind").Str, reply.failure.Get("text").Str))
	default:
		p.Settle(reply.body, nil)
	}
}

// heartbeat ends a connection whose socket is open but whose extension no longer answers.
func (c *conn) heartbeat() {
	defer c.Close()
	for {
		select {
		case <-time.After(heartbeatEvery):
		case <-c.done:
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), heartbeatTimeout)
		err := c.call(ctx, "ping", nil, nil)
		cancel()
		if err != nil {
			return
		}
	}
}

func (c *conn) Done() <-chan struct{} { return c.done }

func (c *conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil
	}
	c.closed = true
	close(c.done)
	for _, p := range c.unanswered {
		if p.encoded != nil {
			p.Settle(nil, browser.ErrNotSent)
		} else {
			p.Settle(nil, browser.ErrDisconnected)
		}
	}
	c.queue, c.unanswered = nil, nil
	return c.socket.Close()
}
