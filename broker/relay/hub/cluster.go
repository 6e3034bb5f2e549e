package hub

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"tabwarden/broker/relay/kv"
	"tabwarden/broker/relay/registry"
)

// cluster is a replica's credential and its connections to the others.
//
// The credential is a key pair that is made at start and never leaves memory. The store holds the
// digest of its certificate, and replicas accept each other, over mutual TLS, by those digests alone.
type cluster struct {
	address string
	id      string
	// replicas holds the number of each live replica's latest heartbeat, by digest.
	replicas  kv.Table[int]
	beats     int
	server    *http.Server
	transport *http.Transport
}

func newCluster(store kv.Store, address string, routes http.Handler) (*cluster, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	if err != nil {
		return nil, err
	}
	c := &cluster{address: address, id: replicaID(certificate), replicas: kv.NewTable[int](store, "replica", presenceLifetime)}
	config := &tls.Config{
		MinVersion:         tls.VersionTLS13,
		Certificates:       []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		ClientAuth:         tls.RequireAnyClientCert,
		InsecureSkipVerify: true, // VerifyConnection takes the place of a certificate authority
		VerifyConnection:   c.verify,
	}
	http2 := &http.HTTP2Config{MaxReceiveBufferPerStream: 1 << 20, SendPingTimeout: 5 * time.Second, PingTimeout: 5 * time.Second}
	var protocols http.Protocols
	protocols.SetHTTP2(true)
	c.server = &http.Server{Handler: routes, TLSConfig: config, Protocols: &protocols, HTTP2: http2, ReadHeaderTimeout: storeTimeout}
	c.transport = &http.Transport{
		TLSClientConfig:     config.Clone(),
		Protocols:           &protocols,
		HTTP2:               http2,
		DisableCompression:  true,
		DialContext:         (&net.Dialer{Timeout: time.Second}).DialContext,
		TLSHandshakeTimeout: storeTimeout,
	}
	return c, nil
}

func replicaID(certificate []byte) string { return string(registry.DigestOf(string(certificate))) }

func (c *cluster) verify(state tls.ConnectionState) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	if _, err := c.replicas.Get(ctx, replicaID(state.PeerCertificates[0].Raw)); err != nil {
		return fmt.Errorf("the peer is not a known replica: %w", err)
	}
	return nil
}

// beat renews the replica's record, and reports whether the store still had the beat before.
func (c *cluster) beat(ctx context.Context) (intact bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	c.beats++
	err = c.replicas.Update(ctx, c.id, func(last *int) (*int, error) {
		intact = last != nil && *last == c.beats-1
		return &c.beats, nil
	})
	return intact, err
}

func (c *cluster) serve(listener net.Listener) {
	if err := c.server.ServeTLS(listener, "", ""); !errors.Is(err, http.ErrServerClosed) {
		slog.Error("the cluster listener failed", "error", err)
	}
}

func (c *cluster) stop(ctx context.Context) {
	c.transport.CloseIdleConnections()
	if c.server.Shutdown(ctx) != nil {
		c.server.Close()
	}
}

func (c *cluster) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	_ = c.replicas.Put(ctx, c.id, nil) // if the store is away, the record expires
}
