package gateway

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/mark3labs/mcp-go/mcp"

	"tabwarden/broker/model"
)

const (
	// maxOpenRequests bounds the replies that a client that stops reading can make us hold.
	maxOpenRequests = 64
	writeTimeout    = time.Minute
)

// agentSocket is one stdio adapter's connection. It is an MCP session only so that its request IDs
// are its own.
type agentSocket struct {
	g    *Gateway
	id   string
	conn *websocket.Conn

	writing sync.Mutex
	mu      sync.Mutex
	// sessions holds the way to disconnect each session that has called through it.
	sessions map[string]func()
}

func (a *agentSocket) Initialize()                                         {}
func (a *agentSocket) Initialized() bool                                   { return true }
func (a *agentSocket) NotificationChannel() chan<- mcp.JSONRPCNotification { return nil }
func (a *agentSocket) SessionID() string                                   { return a.id }

// serveAgent speaks MCP with a stdio adapter until it hangs up.
func (g *Gateway) serveAgent(w http.ResponseWriter, r *http.Request, caller model.Caller) {
	f, err := g.faceFor(r)
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	conn, ctx, hangUp := g.upgrade(w, r)
	if conn == nil {
		return
	}
	a := &agentSocket{g: g, id: rand.Text(), conn: conn, sessions: map[string]func(){}}
	var requests sync.WaitGroup
	defer func() {
		hangUp()
		requests.Wait()
		for _, disconnect := range a.sessions {
			disconnect()
		}
	}()
	conn.SetReadLimit(model.MaxMessageBytes)
	// A connection without a name, such as the doctor's, is no client until it calls a tool.
	if r.Header.Get(model.HeaderClient) != "" {
		g.broker.Introduce(caller, f.sets)
		a.keepAlive(caller)
	}
	ctx = f.mcp.WithContext(ctx, a)
	open := make(chan struct{}, maxOpenRequests)
	for {
		_, message, err := conn.ReadMessage()
		if err != nil {
			return
		}
		open <- struct{}{}
		// Waiting for the admission keeps a tab's lane in the order in which the calls were sent.
		admitted := make(chan struct{})
		e := &exchange{caller: caller, keepAlive: a.keepAlive, onAdmitted: sync.OnceFunc(func() { close(admitted) })}
		requests.Go(func() {
			defer func() { <-open }()
			g.replying.RLock()
			defer g.replying.RUnlock()
			response := f.mcp.HandleMessage(context.WithValue(ctx, exchangeKey{}, e), message)
			e.admitted()
			e.replied(response != nil && a.send(response) == nil)
		})
		<-admitted
	}
}

func (a *agentSocket) keepAlive(caller model.Caller) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sessions[caller.Session] != nil {
		return
	}
	if disconnect := a.g.broker.Connect(caller); disconnect != nil {
		a.sessions[caller.Session] = disconnect
	}
}

func (a *agentSocket) send(response mcp.JSONRPCMessage) error {
	data, err := json.Marshal(response)
	if err != nil {
		return err
	}
	a.writing.Lock()
	defer a.writing.Unlock()
	_ = a.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err = a.conn.WriteMessage(websocket.TextMessage, data); err != nil {
		_ = a.conn.Close()
	}
	return err
}
