// Package link is the browser driver that goes through our extension. The extension's native host
// dials in, and from then on the broker calls and the extension answers.
package link

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"math/big"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"tabwarden/broker/browser"
)

// HeaderLaunchToken is the header in which the native host passes on a managed browser's token.
const HeaderLaunchToken = "X-Tabwarden-Launch-Token"

const (
	handshakeTimeout  = 10 * time.Second
	socketBufferBytes = 64 << 10
	// challengePrefix keeps a signature from being of use anywhere else.
	challengePrefix = "tabwarden-link:"
)

// Handler accepts native hosts, and calls connected for each extension that has proven its identity.
// The Browser is then the callee's to close.
func Handler(connected func(browser.Browser)) http.Handler {
	upgrader := websocket.Upgrader{ReadBufferSize: socketBufferBytes, WriteBufferSize: socketBufferBytes}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := upgrader.Upgrade(w, r, nil)
		if err != nil {
			return // Upgrade has answered.
		}
		d := newDriver(socket)
		if d.info, err = greet(d.conn, r.Header.Get(HeaderLaunchToken)); err != nil {
			slog.Warn("an extension failed its handshake", "error", err)
			d.Close()
			return
		}
		connected(d)
	})
}

// greeting is the extension's answer to "hello".
type greeting struct {
	// PublicKey is an uncompressed P-256 point, and Signature is r followed by s, as WebCrypto has them.
	PublicKey []byte `json:"publicKey"`
	Signature []byte `json:"signature"`

	Run              string `json:"run"`
	Product          string `json:"product"`
	Version          string `json:"version"`
	Platform         string `json:"platform"`
	ExtensionVersion string `json:"extensionVersion"`
}

func greet(c *conn, launchToken string) (browser.Info, error) {
	ctx, cancel := context.WithTimeout(context.Background(), handshakeTimeout)
	defer cancel()
	nonce := rand.Text()
	var g greeting
	if err := c.call(ctx, "hello", args{"nonce": nonce, "managed": launchToken != ""}, &g); err != nil {
		return browser.Info{}, err
	}
	if !g.proves(nonce) {
		return browser.Info{}, errors.New("the signature does not match the key")
	}
	identity := sha256.Sum256(g.PublicKey)
	return browser.Info{
		Identity:         hex.EncodeToString(identity[:]),
		LaunchToken:      launchToken,
		Run:              g.Run,
		Product:          g.Product,
		Version:          g.Version,
		Platform:         g.Platform,
		ExtensionVersion: g.ExtensionVersion,
	}, nil
}

func (g greeting) proves(nonce string) bool {
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), g.PublicKey)
	if err != nil {
		return false
	}
	digest := sha256.Sum256([]byte(challengePrefix + nonce))
	half := len(g.Signature) / 2
	return ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(g.Signature[:half]), new(big.Int).SetBytes(g.Signature[half:]))
}
