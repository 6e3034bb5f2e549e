package relay

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"tabwarden/broker/relay/kv"
)

// tlsConfig returns nil if the relay does not end TLS itself.
func tlsConfig(config *Config, store kv.Store) (*tls.Config, error) {
	switch {
	case config.ACME:
		manager := autocert.Manager{
			Prompt:     autocert.AcceptTOS,
			HostPolicy: autocert.HostWhitelist(config.hostname()),
			Cache:      acmeCache{kv.NewTable[[]byte](store, "acme", kv.Forever)},
			Client:     &acme.Client{DirectoryURL: config.ACMEDirectory},
		}
		return manager.TLSConfig(), nil
	case config.CertFile != "":
		files := &certificateFiles{certPath: config.CertFile, keyPath: config.KeyFile}
		if err := files.load(); err != nil {
			return nil, invalid("The certificate cannot be loaded (%v). Give PEM files to --tls-cert and --tls-key.", err)
		}
		return &tls.Config{GetCertificate: files.get}, nil
	}
	return nil, nil
}

// certificateFiles picks up a renewed certificate without a restart.
type certificateFiles struct {
	certPath, keyPath string

	mu          sync.Mutex
	certificate *tls.Certificate
	modified    time.Time
}

func (f *certificateFiles) load() error {
	info, err := os.Stat(f.certPath)
	if err != nil || info.ModTime().Equal(f.modified) {
		return err
	}
	certificate, err := tls.LoadX509KeyPair(f.certPath, f.keyPath)
	if err == nil {
		f.certificate, f.modified = &certificate, info.ModTime()
	}
	return err
}

func (f *certificateFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.load(); err != nil {
		slog.Warn("the new certificate cannot be loaded; keeping the old one", "error", err)
	}
	return f.certificate, nil
}

// acmeCache keeps certificates and challenges in the store, where every replica finds them.
type acmeCache struct{ table kv.Table[[]byte] }

func (c acmeCache) Get(ctx context.Context, key string) ([]byte, error) {
	data, err := c.table.Get(ctx, key)
	if errors.Is(err, kv.ErrNotFound) {
		return nil, autocert.ErrCacheMiss
	} else if err != nil {
		return nil, err
	}
	return *data, nil
}

func (c acmeCache) Put(ctx context.Context, key string, data []byte) error {
	return c.table.Put(ctx, key, &data)
}

func (c acmeCache) Delete(ctx context.Context, key string) error { return c.table.Put(ctx, key, nil) }
