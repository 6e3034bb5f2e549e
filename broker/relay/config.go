package relay

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"tabwarden/broker/model"
	"tabwarden/broker/remote/wire"
)

// Defaults of a Config.
const (
	DefaultListen         = "127.0.0.1:8787"
	DefaultCallsPerMinute = 1200
)

const minAdminTokenBytes = 24

// Config is how a replica runs. Its errors name the flags of tabwarden-relay serve.
type Config struct {
	// URL is the address by which agents and desktops know the relay. On loopback it may be empty.
	URL string
	// Listen is host:port. Empty means :443 with TLS, :8787 behind a proxy, and else DefaultListen.
	Listen string

	// TLS comes from these two files, or from ACME, or from the proxies in front.
	CertFile, KeyFile string
	ACME              bool
	// ACMEDirectory is the certificate authority. Empty means Let's Encrypt.
	ACMEDirectory string
	// TrustedProxies are the addresses and CIDR ranges whose X-Forwarded headers are believed.
	TrustedProxies []string

	// DataDir holds the embedded store, which is used unless there is a RedisURL.
	DataDir  string
	RedisURL string
	// Cluster is the host:port on which this replica listens for the others, and by which they dial it.
	Cluster string

	// Metrics is the host:port of the Prometheus listener. Empty means none.
	Metrics string
	// AdminToken replaces the stored admin token and cannot be rotated. Empty keeps or makes one.
	AdminToken string
	// CallsPerMinute limits the MCP requests to each device. Zero means DefaultCallsPerMinute.
	CallsPerMinute int
}

func invalid(format string, args ...any) error {
	return model.Fail(model.InvalidArgument, format, args...)
}

func (c *Config) ownTLS() bool { return c.ACME || c.CertFile != "" }

func (c *Config) secure() bool { return c.ownTLS() || len(c.TrustedProxies) > 0 }

// complete fills in the defaults and refuses what is contradictory or unsafe.
func (c *Config) complete() error {
	c.CallsPerMinute = cmp.Or(c.CallsPerMinute, DefaultCallsPerMinute)
	switch {
	case c.CallsPerMinute < 0:
		return invalid("--calls-per-minute is negative. Give a number above zero.")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return invalid("--tls-cert and --tls-key go together. Give both.")
	case c.ACME && c.CertFile != "":
		return invalid("--acme and --tls-cert are two sources of the certificate. Give one.")
	case c.ACMEDirectory != "" && !c.ACME:
		return invalid("--acme-directory does nothing without --acme. Give both.")
	case (c.RedisURL == "") != (c.Cluster == ""):
		return invalid("--redis and --cluster go together. Give both, with --cluster the HOST:PORT by which other replicas reach this one.")
	case c.AdminToken != "" && len(c.AdminToken) < minAdminTokenBytes:
		return invalid("The admin token is shorter than %d characters. Make one with: openssl rand -hex 32", minAdminTokenBytes)
	}
	if host, _, err := net.SplitHostPort(c.Cluster); c.Cluster != "" && (err != nil || host == "" || net.ParseIP(host).IsUnspecified()) {
		return invalid("Other replicas cannot dial --cluster %s. Give this replica's own address, such as 10.0.0.5:7443.", c.Cluster)
	}
	return c.completeAddresses()
}

func (c *Config) completeAddresses() error {
	switch {
	case c.Listen != "":
	case c.ownTLS():
		c.Listen = ":443"
	case c.secure():
		c.Listen = ":8787"
	default:
		c.Listen = DefaultListen
	}
	host, _, err := net.SplitHostPort(c.Listen)
	if err != nil {
		return invalid("--listen %s is not HOST:PORT. Give one like :443.", c.Listen)
	}
	if c.URL != "" {
		if c.URL, err = origin(c.URL); err != nil {
			return err
		}
	}
	switch public := !wire.IsLoopback(host); {
	case !c.secure() && (public || strings.HasPrefix(c.URL, "https:")):
		return invalid("A public address needs TLS. Give --acme, or --tls-cert and --tls-key, or --trusted-proxy with the address of the proxy that ends TLS.")
	case c.URL == "" && (public || c.ACME || len(c.TrustedProxies) > 0):
		return invalid("The relay must know its public address. Give --url https://relay.example.com.")
	case c.secure() && strings.HasPrefix(c.URL, "http:"):
		return invalid("--url %s does not use the TLS that is configured. Start it with https://.", c.URL)
	}
	return nil
}

// origin refuses a path, which it would be wrong to drop: OAuth's metadata lives at a host's root.
func origin(address string) (string, error) {
	origin, err := wire.Origin(address)
	if _, rest, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/"); err == nil && rest != "" {
		return "", invalid("--url %s has a path. Give the relay a host name of its own.", address)
	}
	return origin, err
}

func (c *Config) hostname() string {
	u, _ := url.Parse(c.URL)
	return u.Hostname()
}

func parseProxies(texts []string) (proxies, error) {
	var trusted proxies
	for _, text := range texts {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
		if address, single := netip.ParseAddr(strings.TrimSpace(text)); single == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, invalid("--trusted-proxy %s is not an IP address or a range. Give one like 10.0.0.0/8.", text)
		}
		trusted = append(trusted, prefix)
	}
	return trusted, nil
}
