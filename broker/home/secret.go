package home

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"time"

	"github.com/zalando/go-keyring"

	"tabwarden/broker/model"
)

const credentialService = "Tabwarden"

// credentialPatience bounds the wait for a store that is locked and asks for its password.
var credentialPatience = 10 * time.Second

// Each secret has a file in secrets/. It is empty if the OS's credential store has the value, and
// holds the value otherwise. So a secret that was never set costs no visit to the store, and one
// whose store is out of reach is not mistaken for unset.
func (h Home) secretFile(name string) string { return h.Path("secrets", url.QueryEscape(name)) }

func (h Home) credentialName(name string) string { return name + "@" + string(h) }

// Secret returns a stored secret, or "" if it is not set.
func (h Home) Secret(name string) (string, error) {
	value, err := readFile(h.secretFile(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil || len(value) > 0 {
		return string(value), err
	}
	stored, err := askCredentialStore(func() (string, error) { return keyring.Get(credentialService, h.credentialName(name)) })
	if err != nil {
		return "", model.Fail(model.StorageFailed, "The secret %q cannot be read from the system's credential store: %v. Unlock the store, or enter the secret again.", name, err)
	}
	return stored, nil
}

// SetSecret stores a secret. An empty value deletes it.
func (h Home) SetSecret(name, value string) error {
	path := h.secretFile(name)
	if value == "" {
		if info, err := os.Stat(path); err == nil && info.Size() == 0 {
			// Without its file the secret is gone for us, even if the store is out of reach.
			_, _ = askCredentialStore(func() (string, error) { return "", keyring.Delete(credentialService, h.credentialName(name)) })
		}
		return removeFile(path)
	}
	if err := os.MkdirAll(h.Path("secrets"), 0o700); err != nil {
		return err
	}
	_, err := askCredentialStore(func() (string, error) { return "", keyring.Set(credentialService, h.credentialName(name), value) })
	if err != nil {
		return WriteFile(path, []byte(value), 0o600)
	}
	return WriteFile(path, nil, 0o600)
}

func askCredentialStore(ask func() (string, error)) (string, error) {
	type answer struct {
		value string
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		if !hasCredentialStore() {
			answered <- answer{err: errors.New("it is not running")}
			return
		}
		value, err := ask()
		answered <- answer{value, err}
	}()
	select {
	case a := <-answered:
		return a.value, a.err
	case <-time.After(credentialPatience):
		return "", errors.New("it does not answer")
	}
}
