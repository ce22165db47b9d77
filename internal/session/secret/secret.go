// Package secret stores values that agents may type into certain sites, but never read.
package secret

import (
	"maps"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
)

// Prefix marks a value as the name of a secret.
const Prefix = "secret:"

const (
	fileName      = "secrets.json"
	formatVersion = 1
)

// Path is the file that holds them.
func Path(home store.Home) string { return home.Path(fileName) }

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
	home     store.Home
	redactor *redact.Redactor
	// loading keeps an older reading of the file from reaching the redactor after a newer one.
	loading *sync.Mutex
}

// NewStore makes a store that keeps the redactor's stored values in step with the file.
func NewStore(home store.Home, redactor *redact.Redactor) Store {
	return Store{home, redactor, &sync.Mutex{}}
}

// Load returns every secret. From then on those are masked, and none that has been deleted.
func (s Store) Load() (map[string]Secret, error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	stored, path := file{}, s.home.Path(fileName)
	if _, err := store.ReadJSON(path, formatVersion, &stored); err != nil {
		return nil, errcode.Errorf(errcode.Unsupported,
			"the secrets cannot be read, so they could not be masked: %v. "+
				"A person can repair %s in deckhand's home, or delete it and use %s again",
			textfile.Cause(err), fileName, command.Mention("secret set"))
	}
	secrets, values := map[string]Secret{}, []string{}
	for name, secret := range stored.Secrets {
		secrets[name], values = secret, append(values, secret.Value)
	}
	s.redactor.SetStored(values...)
	return secrets, nil
}

// Refresh brings the redactor up to date. If the file cannot be read, what was masked stays so.
func (s Store) Refresh() { _, _ = s.Load() }

// Get returns one secret.
func (s Store) Get(name string) (Secret, error) {
	secrets, err := s.Load()
	secret, found := secrets[name]
	if err == nil && !found {
		err = errcode.Errorf(errcode.NotFound, "there is no secret %q among %q; a person can add it with %s", name,
			slices.Sorted(maps.Keys(secrets)), command.Mention("secret set"))
	}
	return secret, err
}

// Edit changes the secrets under a lock.
func (s Store) Edit(change func(map[string]Secret) error) error {
	return s.home.Locked(fileName, func() error {
		secrets, err := s.Load()
		if err == nil {
			err = change(secrets)
		}
		if err != nil {
			return err
		}
		return store.WriteJSON(s.home.Path(fileName), file{formatVersion, secrets})
	})
}
