package link

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"tabwarden/broker/browser"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// answerHello plays an extension that claims one key and signs with another, which may be the same.
// It returns the browser, or nil if the connection was closed instead.
func answerHello(t *testing.T, claimed, signer *ecdsa.PrivateKey, alter func(nonce string) string) browser.Browser {
	connected := make(chan browser.Browser, 1)
	server := httptest.NewServer(Handler(func(b browser.Browser) { connected <- b }))
	defer server.Close()
	socket, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(server.URL, "http"), nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	t.Cleanup(func() { socket.Close() })

	_, hello, _ := socket.ReadMessage()
	digest := sha256.Sum256([]byte(challengePrefix + alter(gjson.GetBytes(hello, "0.params.nonce").Str)))
	r, s, _ := ecdsa.Sign(rand.Reader, signer, digest[:])
	g := greeting{PublicKey: must(claimed.PublicKey.Bytes()), Signature: append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)}
	_ = socket.WriteJSON([]args{{"id": gjson.GetBytes(hello, "0.id").Int(), "body": g}})
	go func() {
		if _, _, err := socket.NextReader(); err != nil {
			connected <- nil
		}
	}()
	return <-connected
}

func newKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func TestAnIdentityMustBeProven(t *testing.T) {
	key := newKey()
	if b := answerHello(t, key, key, strings.Clone); b == nil || len(b.Info().Identity) != 64 {
		t.Error("the key's holder was refused")
	}
	if answerHello(t, key, newKey(), strings.Clone) != nil {
		t.Error("a signature by another key was accepted")
	}
	if answerHello(t, key, key, strings.ToLower) != nil {
		t.Error("the answer to another challenge was accepted")
	}
}

func FuzzBatchesNeverPanic(f *testing.F) {
	f.Add(`[{"id":1,"body":{"a":"]}"}},{"tab":"7","method":"Page.x","body":{}},{"id":2,"failure":{"kind":"attach","text":"{}"}}]`)
	f.Add(`[{"id":`)
	f.Fuzz(func(t *testing.T, batch string) {
		eachMessage(batch, func(m message) {
			if !strings.Contains(batch, string(m.body)) {
				t.Errorf("the body %q is not from the batch", m.body)
			}
			if failureError(m.failure.Get("kind").Str, m.failure.Get("text").Str) == nil {
				t.Error("a failure became a success")
			}
		})
	})
}
