//go:build darwin || windows

package keychain

import (
	"errors"
	"fmt"

	"github.com/zalando/go-keyring"
)

const (
	systemName  = "the system's keychain"
	reachRemedy = "unlock it, or run deckhand in your desktop session"
)

// A system is the macOS Keychain or the Windows Credential Manager, which need no address.
type system struct{ address string }

func connect(string) (*system, error) { return &system{}, nil }

func (*system) close() {}

func (*system) get(id string) (string, error) {
	key, err := keyring.Get(service, id)
	return key, explain(err)
}

func (*system) set(id, key string) error { return explain(keyring.Set(service, id, key)) }

func explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, keyring.ErrNotFound):
		return errNoKey
	}
	return fmt.Errorf("%w (%w)", errNone, err)
}
