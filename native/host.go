// Package native is the Native Messaging host, which carries messages between the extension and the
// broker, and its registration with browsers.
package native

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"tabwarden/broker/browser/link"
	"tabwarden/broker/client"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/process"
)

// EnvLaunchToken names the variable through which a managed browser's host inherits its launch token.
const EnvLaunchToken = "TABWARDEN_LAUNCH_TOKEN"

const (
	// A broker that has just gone is likely to be back soon, so the host looks often at first.
	eagerInterval = 50 * time.Millisecond
	eagerFor      = 30 * time.Second
	calmInterval  = 250 * time.Millisecond
	dialTimeout   = 5 * time.Second
)

// IsHostLaunch reports whether a browser started this program, which it does with an extension's origin.
func IsHostLaunch(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://")
}

// RunHost serves one connection to the broker, waiting for a broker if there is none. It returns when
// either side has gone, and the extension then starts a new host, which after an upgrade is the new one.
func RunHost(_ []string) error {
	process.RunAsPump()
	h, err := hostHome()
	if err != nil {
		return err
	}
	frames := os.Stdout
	os.Stdout = os.Stderr // Chrome would read any stray text as the length of a frame.

	ended, parentGone := make(chan error, 1), process.ParentGone()
	go func() { ended <- serve(h, os.Getenv(EnvLaunchToken), os.Stdin, frames) }()
	select {
	case err := <-ended:
		return err
	case <-parentGone:
		return nil
	}
}

// hostHome prefers the environment, which a managed browser passes on. A person's browser has none,
// and there the registration tells the home.
func hostHome() (home.Home, error) {
	if h, ok := launchingHome(); ok && os.Getenv(home.EnvHome) == "" {
		return h, nil
	}
	return home.Find()
}

func serve(h home.Home, launchToken string, in io.Reader, out io.Writer) error {
	ctx, end := context.WithCancelCause(context.Background())
	defer end(nil)
	// Reading starts at once, because the end of the input is how a waiting host learns to exit.
	frames := make(chan []byte)
	go func() { end(readFrames(ctx, bufio.NewReaderSize(in, 64<<10), frames)) }()

	if socket := awaitBroker(ctx, h, launchToken, out); socket != nil {
		defer socket.Close()
		go func() { end(toExtension(socket, out)) }()
		toBroker(ctx, frames, socket)
	}
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func readFrames(ctx context.Context, in io.Reader, frames chan<- []byte) error {
	for {
		frame, err := readFrame(in)
		if err != nil {
			return err
		}
		select {
		case frames <- frame:
		case <-ctx.Done():
			return nil
		}
	}
}

func toBroker(ctx context.Context, frames <-chan []byte, socket *websocket.Conn) {
	for {
		select {
		case frame := <-frames:
			// A failed write is left for the reading side to notice, once it has passed on what it holds.
			_ = socket.WriteMessage(websocket.TextMessage, frame)
		case <-ctx.Done():
			return
		}
	}
}

func toExtension(socket *websocket.Conn, out io.Writer) error {
	for {
		_, message, err := socket.ReadMessage()
		if err != nil {
			return io.EOF // However the broker went, it is the ordinary end of a host.
		}
		if err := writeMessage(out, message); err != nil {
			return err
		}
	}
}

// awaitBroker dials until a broker answers, or returns nil when ctx ends. It tells the extension why
// it has to wait.
func awaitBroker(ctx context.Context, h home.Home, launchToken string, out io.Writer) *websocket.Conn {
	for began, told := time.Now(), false; ; told = true {
		socket, err := dial(ctx, h, launchToken)
		if err == nil {
			return socket
		}
		if !told && writeJSON(out, map[string]string{"trouble": "no-broker"}) != nil {
			return nil
		}
		interval := eagerInterval
		if time.Since(began) > eagerFor {
			interval = calmInterval
		}
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return nil
		}
	}
}

func dial(ctx context.Context, h home.Home, launchToken string) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	broker, err := client.Connect(ctx, h)
	if err != nil {
		return nil, err
	}
	defer broker.Close()
	return broker.Socket(ctx, model.RouteExtension, http.Header{link.HeaderLaunchToken: {launchToken}})
}
