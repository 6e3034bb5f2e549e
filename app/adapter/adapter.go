// Package adapter is the stdio MCP server that agents launch: a pump between their pipes and one
// WebSocket to the broker, which outlasts any one run of the broker.
package adapter

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"tabwarden/broker/client"
	"tabwarden/broker/gateway"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

const (
	// greetingTimeout is under the ten seconds that some clients give a server to start.
	greetingTimeout = 8 * time.Second
	// drainTimeout is over the 45 seconds within which the broker answers every call.
	drainTimeout = time.Minute
)

// Options set up an adapter.
type Options struct {
	Home home.Home
	// Program is the tabwarden executable, which starts the broker.
	Program string
	// Client names the agent program. Empty means the name that it announces.
	Client string
	// Tools are the tool sets, separated by commas.
	Tools string
}

type adapter struct {
	Options
	caller model.Caller

	writing sync.Mutex
	out     io.Writer

	mu     sync.Mutex
	socket *websocket.Conn
	// open holds the requests that were sent on socket and await their answers.
	open map[requestID][]byte
	// owed counts the answers that have not been written yet.
	owed sync.WaitGroup
}

// Run serves one client until ctx ends, or until in ends and all that was asked is answered.
func Run(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	if _, err := gateway.Tools(options.Tools); err != nil {
		return err
	}
	a := &adapter{Options: options, out: out, open: map[requestID][]byte{}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() {
		err := a.pump(ctx, in)
		defer time.AfterFunc(drainTimeout, stop).Stop()
		a.owed.Wait()
		ended <- err
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (a *adapter) pump(ctx context.Context, in io.Reader) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := readLine(lines)
		if len(line) > 0 {
			a.handle(ctx, line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (a *adapter) handle(ctx context.Context, line []byte) {
	m, refusal := parse(line)
	switch {
	case refusal != nil:
		a.write(refusal)
	case !m.awaitsAnswer():
		if m.method == mcp.MethodNotificationCancelled && a.forget(idOf(gjson.GetBytes(line, "params.requestId"))) {
			a.owed.Done()
		}
		a.send(m)
	default:
		for !a.send(m) {
			if err := a.connect(ctx, m); err != nil {
				a.write(answerOffline(ctx, a.Tools, line, err))
				return
			}
		}
	}
}

// send reports whether there was a socket. If so the message counts as sent, whatever comes of it.
func (a *adapter) send(m message) bool {
	a.mu.Lock()
	socket := a.socket
	if _, reused := a.open[idOf(m.id)]; socket != nil && m.awaitsAnswer() && !reused {
		a.open[idOf(m.id)] = m.raw
		a.owed.Add(1)
	}
	a.mu.Unlock()
	if socket != nil && socket.WriteMessage(websocket.TextMessage, m.raw) != nil {
		socket.Close()
	}
	return socket != nil
}

// connect opens the socket. Only a client's arrival or a tool call starts the broker, so that
// keep-alive pings do not undo "tabwarden quit".
func (a *adapter) connect(ctx context.Context, m message) error {
	arriving := a.caller.Client == ""
	if arriving {
		a.caller = identify(a.Client, m.raw)
	}
	header, err := client.CallerHeader(a.caller)
	if err != nil {
		return err
	}
	dialing := ctx
	if m.method != mcp.MethodToolsCall {
		var cancel context.CancelFunc
		dialing, cancel = context.WithTimeout(ctx, greetingTimeout)
		defer cancel()
	}
	var broker *client.Client
	if arriving || m.method == mcp.MethodToolsCall {
		broker, err = client.ConnectOrStart(dialing, a.Home, a.Program)
	} else {
		broker, err = client.Connect(dialing, a.Home)
	}
	if err != nil {
		return err
	}
	defer broker.Close()
	socket, err := broker.Socket(dialing, model.RouteAgent+"?tools="+url.QueryEscape(a.Tools), header)
	if err != nil {
		return err
	}
	a.mu.Lock()
	a.socket = socket
	a.mu.Unlock()
	go a.receive(ctx, socket)
	return nil
}

// receive passes the broker's messages on, and when it goes answers for it.
func (a *adapter) receive(ctx context.Context, socket *websocket.Conn) {
	for {
		_, data, err := socket.ReadMessage()
		if err != nil {
			break
		}
		id := idOf(gjson.GetBytes(data, "id"))
		open := a.forget(id)
		a.write(bytes.TrimSpace(data))
		if open {
			a.owed.Done()
		}
	}
	socket.Close()
	a.mu.Lock()
	orphans := a.open
	a.socket, a.open = nil, map[requestID][]byte{}
	a.mu.Unlock()
	for _, request := range orphans {
		a.write(answerOffline(ctx, a.Tools, request, client.ErrCutOff))
		a.owed.Done()
	}
}

// forget takes a request off the open ones, and reports whether it was there.
func (a *adapter) forget(id requestID) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, open := a.open[id]
	delete(a.open, id)
	return open
}

func (a *adapter) write(message []byte) {
	a.writing.Lock()
	defer a.writing.Unlock()
	// A client that has closed its end is leaving, and its EOF or its exit ends this process.
	_, _ = a.out.Write(append(message, '\n'))
}
