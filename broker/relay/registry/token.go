package registry

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"strings"
)

// The kinds of token. A token reads KIND_DEVICE_SECRET, so that it leads to the record that holds its digest.
const (
	deviceKind  = "twdevice"
	mcpKind     = "twmcp"
	accessKind  = "twaccess"
	refreshKind = "twrefresh"
	adminKind   = "twadmin"
)

// codeAlphabet has 32 characters, and none of 0, O, 1 and I.
const codeAlphabet = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"

// Digest is the SHA-256 of a secret. Secrets are random, so they need neither salt nor a slow hash.
type Digest string

// DigestOf returns a secret's digest.
func DigestOf(secret string) Digest {
	sum := sha256.Sum256([]byte(secret))
	return Digest(hex.EncodeToString(sum[:]))
}

// Matches reports whether this is the secret's digest.
func (d Digest) Matches(secret string) bool {
	return subtle.ConstantTimeCompare([]byte(d), []byte(DigestOf(secret))) == 1
}

// NewID returns a name that nobody can guess.
func NewID() string { return strings.ToLower(rand.Text()) }

// NewCode returns a code for people to read: groups of four characters, 20 bits to a group.
func NewCode(groups int) string {
	parts := make([]string, groups)
	for i := range parts {
		group := make([]byte, 4)
		rand.Read(group)
		for j, b := range group {
			group[j] = codeAlphabet[int(b)%len(codeAlphabet)]
		}
		parts[i] = string(group)
	}
	return strings.Join(parts, "-")
}

// codeKey is the same for every way of typing a code.
func codeKey(code string) string {
	return string(DigestOf(strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToUpper(code))))
}

func newToken(kind, device string) (string, Digest) {
	token := kind + "_" + device + "_" + NewID()
	return token, DigestOf(token)
}

// DeviceOf returns the ID of the device that a token claims to belong to.
func DeviceOf(token string) string {
	_, rest, _ := strings.Cut(token, "_")
	device, _, _ := strings.Cut(rest, "_")
	return device
}
