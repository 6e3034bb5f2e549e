package broker

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"tabwarden/broker/model"
	"tabwarden/broker/store"
)

const maxNameLength = 100

// client is one agent program.
type client struct {
	store.Client
	// sessions are its conversations, by name.
	sessions map[string]*session
	chat     chat
}

func (b *Broker) holdClient(row store.Client) *client {
	c := &client{Client: row, sessions: map[string]*session{}}
	b.clients[row.Name] = c
	return c
}

// clientNamed returns a client, registering it at first sight. Locked.
func (b *Broker) clientNamed(name string, remote bool) (*client, error) {
	if c := b.clients[name]; c != nil {
		return c, nil
	}
	if err := checkName("client", name); err != nil {
		return nil, err
	}
	if len(b.clients) >= maxClients {
		return nil, model.Fail(model.BrokerBusy, "There are %d clients already. Use one of their names with --client.", maxClients)
	}
	c := b.holdClient(store.Client{Name: name, Remote: remote})
	b.note(c.Client)
	return c, nil
}

// knownClient finds a client that the person names. Locked.
func (b *Broker) knownClient(name string) (*client, error) {
	if c := b.clients[name]; c != nil {
		return c, nil
	}
	return nil, model.Fail(model.NotFound, "No agent is called %q. List them with tabwarden clients.", name)
}

// checkName refuses a name that could not be shown on one line.
func checkName(what, name string) error {
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > maxNameLength ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return model.Fail(model.InvalidArgument, "A %s's name is 1 to %d printable characters, unlike %.100q. Choose another.", what, maxNameLength, name)
	}
	return nil
}

// AddClient registers a client, or admits a revoked one again.
func (b *Broker) AddClient(name string) error {
	return b.locked(func() error {
		c, err := b.clientNamed(name, false)
		if err != nil {
			return err
		}
		c.Revoked = false
		b.auditPerson("", "admitted "+name)
		return b.save(c.Client)
	})
}

// IsRevoked reports whether the person has revoked a client.
func (b *Broker) IsRevoked(name string) bool {
	return get(b, func() bool { return b.clients[name] != nil && b.clients[name].Revoked })
}

// IssueToken admits a client and returns a new bearer token for it. Only its digest is kept.
func (b *Broker) IssueToken(name string) (string, error) {
	if err := b.AddClient(name); err != nil {
		return "", err
	}
	token := "tw_" + rand.Text()
	row := store.Token{Digest: tokenDigest(token), Client: name}
	return try(b, func() (string, error) {
		held := 0
		for _, other := range b.tokens {
			if other.Client == name {
				held++
			}
		}
		if held >= maxTokensByClient {
			return "", model.Fail(model.BrokerBusy, "%s has %d tokens already. Use one of them, or revoke it to void them all.", name, held)
		}
		if err := b.save(row); err != nil {
			return "", err
		}
		b.tokens[row.Digest] = row
		return token, nil
	})
}

// ClientOfToken returns the client that holds a bearer token, or "".
func (b *Broker) ClientOfToken(token string) string {
	digest := tokenDigest(token)
	return get(b, func() string { return b.tokens[digest].Client })
}

func tokenDigest(token string) string {
	digest := sha256.Sum256([]byte(token))
	return hex.EncodeToString(digest[:])
}

// RevokeClient voids a client's tokens, grants and leases, and refuses it until it is added again.
func (b *Broker) RevokeClient(name string) error {
	return b.locked(func() error {
		c, err := b.knownClient(name)
		if err != nil {
			return err
		}
		c.Revoked = true
		b.auditPerson("", "revoked "+name)
		failures := []error{b.save(c.Client)}
		for digest, token := range b.tokens {
			if token.Client == name {
				delete(b.tokens, digest)
				failures = append(failures, b.erase(token))
			}
		}
		for _, s := range c.sessions {
			b.lapse(s)
		}
		for _, t := range b.tickets {
			if t.session.client == c {
				t.cancel(errRevoked(c))
			}
		}
		return errors.Join(append(failures,
			b.dropGrants(func(g store.Grant) bool { return g.Client == name }),
			b.dropAllowances(func(a store.Allowance) bool { return a.Client == name }))...)
	})
}

func errRevoked(c *client) error {
	return model.Fail(model.Unauthorized, "The person revoked %s. Ask them to connect it again in Tabwarden.", c.Name)
}
