// Package secret stores values that agents may type into certain sites, but never read.
package secret

import (
	"maps"
	"slices"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

// Prefix marks a value as the name of a secret.
const Prefix = "secret:"

const (
	fileName      = "secrets.json"
	formatVersion = 1
)

// IsName reports whether text could name a secret. Other text after the prefix is an ordinary value.
func IsName(text string) bool { return config.CheckName(text) == nil }

// A Secret is a value with the domains whose frames may get it.
type Secret struct {
	Value   string   `json:"value"`
	Domains []string `json:"domains"`
}

type file struct {
	Version int               `json:"version"`
	Secrets map[string]Secret `json:"secrets"`
}

// A Store reads its file at each use, since the command that changes it runs in another process.
type Store struct {
	Home     store.Home
	Redactor *redact.Redactor
}

// Load returns every secret, and has them masked from then on.
func (s Store) Load() (map[string]Secret, error) {
	stored := file{Secrets: map[string]Secret{}}
	if _, err := store.ReadJSON(s.Home.Path(fileName), formatVersion, &stored); err != nil {
		return nil, err
	}
	for _, secret := range stored.Secrets {
		s.Redactor.Add(secret.Value)
	}
	return stored.Secrets, nil
}

// Get returns one secret.
func (s Store) Get(name string) (Secret, error) {
	secrets, err := s.Load()
	secret, found := secrets[name]
	if err == nil && !found {
		err = errcode.Errorf(errcode.NotFound, "there is no secret %q among %q; a person can add it with %s", name, slices.Sorted(maps.Keys(secrets)), command.Mention("secret set"))
	}
	return secret, err
}

// Edit changes the secrets under a lock.
func (s Store) Edit(change func(map[string]Secret) error) error {
	return s.Home.Locked(fileName, func() error {
		secrets, err := s.Load()
		if err == nil {
			err = change(secrets)
		}
		if err != nil {
			return err
		}
		return store.WriteJSON(s.Home.Path(fileName), file{formatVersion, secrets})
	})
}
