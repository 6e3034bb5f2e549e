// Package remote is the broker's outbound link to a relay, through which cloud agents reach it.
// Nothing is dialled until the person pairs.
package remote

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/remote/wire"
)

const secretName = "relay"

// Options connect the link to the broker. The functions may be called from many goroutines.
type Options struct {
	Home home.Home
	// Serve gives the MCP handler for a remote client, at each of its requests. The name is readable
	// and unique to one approval, such as "Claude via claude.ai #3f9a2c1d".
	Serve func(app string) http.Handler
	// Approve asks the person whether the app may connect, showing the code that its sign-in page
	// shows. The question is withdrawn when ctx ends.
	Approve func(ctx context.Context, app, code string) bool
	// Changed reports the link's state, in order. It must not call the Link.
	Changed func(control.Remote)
}

// pairing is what a paired desktop stores.
type pairing struct {
	Origin string `json:"origin"`
	Token  string `json:"token"`
	MCPURL string `json:"mcp_url"`
}

func (p pairing) api() wire.API { return wire.API{Origin: p.Origin, Token: p.Token} }

// Link keeps a paired desktop connected to its relay. It is safe for concurrent use.
type Link struct {
	options Options
	// asking is set while the person has a sign-in to answer.
	asking atomic.Bool

	mu     sync.Mutex
	dialer *dialer // nil unless paired
	closed bool
}

// Start resumes the stored pairing, if there is one. It does not block.
func Start(options Options) *Link {
	l := &Link{options: options}
	// The credential store can be slow. The lock makes Pair, Unpair and Close wait for it instead.
	l.mu.Lock()
	go func() {
		defer l.mu.Unlock()
		if err := l.resume(); err != nil {
			options.Changed(control.Remote{Problem: "The pairing with the relay cannot be read (" + err.Error() + "). Restart Tabwarden, or pair again."})
		}
	}()
	return l
}

func (l *Link) resume() error {
	stored, err := l.options.Home.Secret(secretName)
	if err != nil || stored == "" {
		return err
	}
	var paired pairing
	if err := json.Unmarshal([]byte(stored), &paired); err != nil {
		return err
	}
	l.dialer = l.startDialer(paired)
	return nil
}

// Pair redeems a pairing code and connects. It replaces only a pairing that its relay has revoked.
func (l *Link) Pair(ctx context.Context, request control.Pairing) (control.Paired, error) {
	origin, err := wire.Origin(request.URL)
	if err != nil {
		return control.Paired{}, err
	}
	if strings.TrimSpace(request.Code) == "" {
		return control.Paired{}, model.Fail(model.InvalidArgument, "The pairing code is missing. Get one with tabwarden-relay pair.")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return control.Paired{}, model.Fail(model.BrokerNotRunning, "Tabwarden is shutting down. Start it and pair again.")
	}
	if l.dialer != nil && !l.dialer.revoked.Load() {
		return control.Paired{}, model.Fail(model.AlreadyPaired, "This computer is already paired with %s. Unpair it first.", l.dialer.pairing.Origin)
	}
	name, _ := os.Hostname()
	var granted wire.Pairing
	if err := (wire.API{Origin: origin}).Do(ctx, http.MethodPost, wire.RoutePair, wire.Claim{Code: request.Code, Name: name}, &granted); err != nil {
		return control.Paired{}, err
	}
	if granted.DeviceToken == "" {
		return control.Paired{}, model.Fail(model.RelayUnreachable, "%s is not a Tabwarden relay. Check the address.", origin)
	}
	paired := pairing{Origin: origin, Token: granted.DeviceToken, MCPURL: granted.MCPURL}
	stored, _ := json.Marshal(paired)
	if err := l.options.Home.SetSecret(secretName, string(stored)); err != nil {
		leave(ctx, paired)
		return control.Paired{}, model.Fail(model.StorageFailed, "The pairing cannot be saved (%v). Fix that, and pair with a new code.", err)
	}
	l.stopDialer()
	l.dialer = l.startDialer(paired)
	l.dialer.awaitFirstTry(ctx)
	return control.Paired{URL: granted.MCPURL, Token: granted.MCPToken}, nil
}

// Unpair disconnects and forgets the relay, whether or not the relay can be told.
func (l *Link) Unpair(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.options.Home.SetSecret(secretName, ""); err != nil {
		return model.Fail(model.StorageFailed, "The pairing cannot be removed (%v). Fix that and try again.", err)
	}
	old := l.dialer
	l.stopDialer()
	l.options.Changed(control.Remote{})
	if old != nil {
		leave(ctx, old.pairing)
	}
	return nil
}

// leave has the relay void the device's tokens. Without its desktop they reach nothing anyway.
func leave(ctx context.Context, paired pairing) {
	if err := paired.api().Do(ctx, http.MethodDelete, wire.RouteDevice, nil, nil); err != nil {
		slog.Warn("the relay was not told of the unpairing", "error", err)
	}
}

// Close disconnects and keeps the pairing.
func (l *Link) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.stopDialer()
}

func (l *Link) stopDialer() {
	if l.dialer != nil {
		l.dialer.stop()
		l.dialer = nil
	}
}
