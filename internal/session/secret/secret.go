// Package secret stores values that agents may type into certain sites, but never read.
package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/keychain"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

// Prefix marks a value as the name of a secret.
const Prefix = "secret:"

const (
	fileName      = "secrets.json"
	formatVersion = 2
)

// Path is the file that holds them.
func Path(home store.Home) string { return home.Path(fileName) }

// IsName reports whether text could name a secret. Other text after the prefix is an ordinary value.
func IsName(text string) bool { return config.CheckName(text) == nil }

// Split takes apart a header's value that ends with a secret, such as "Bearer secret:shop". Otherwise name is "".
func Split(value string) (before, name string) {
	at := strings.LastIndexByte(value, ' ') + 1
	if name, is := strings.CutPrefix(value[at:], Prefix); is && IsName(name) {
		return value[:at], name
	}
	return value, ""
}

// A Secret is a value with the domains whose frames may get it. Use [Store.Resolve] for the value that a site gets.
type Secret struct {
	Value   string   `json:"value,omitempty"`
	Domains []string `json:"domains"`
	// Command takes the place of Value.
	Command *Command `json:"command,omitempty"`
	// TOTP marks a bare base32 seed.
	TOTP bool `json:"totp,omitempty"`
	// Username makes it the answer to its domains' HTTP authentication challenges.
	Username string `json:"username,omitempty"`
}

// Traits lists what sets it apart from a plain value.
func (s Secret) Traits() (traits []string) {
	if s.IsTOTP() {
		traits = append(traits, "one-time codes")
	}
	if s.Command != nil {
		traits = append(traits, "from a command")
	}
	if s.Username != "" {
		traits = append(traits, "HTTP login of "+s.Username)
	}
	return traits
}

// sensitive lists what must be masked.
func (s Secret) sensitive() []string {
	if s.Value == "" {
		return nil
	}
	values := []string{s.Value}
	if s.Username != "" {
		values = append(values, base64.RawStdEncoding.EncodeToString([]byte(s.Username+":"+s.Value)))
	}
	if g, err := s.generator(); s.IsTOTP() && err == nil {
		values = append(values, g.seed, strings.ToUpper(g.seed))
	}
	return values
}

type file struct {
	Version int               `json:"version"`
	Secrets map[string]Secret `json:"secrets"`
}

// A Store reads its file at each use, since the command that changes it runs in another process.
type Store struct {
	vault    *keychain.Vault
	redactor *redact.Redactor

	// mu also keeps an older reading of the file from reaching the redactor after a newer one.
	mu   sync.Mutex
	last map[string]Secret
	// resolved holds, by name, the latest values that are not in the file.
	resolved map[string][]string
}

// NewStore makes a store that keeps the redactor's stored values in step with the file.
func NewStore(vault *keychain.Vault, redactor *redact.Redactor) *Store {
	return &Store{vault: vault, redactor: redactor, resolved: map[string][]string{}}
}

// Load returns every secret. From then on those are masked, and none that has been deleted.
// A file from before there was a keychain is encrypted.
func (s *Store) Load() (map[string]Secret, error) {
	secrets, isPlain, err := s.read()
	if isPlain {
		if encrypts, _ := s.vault.Encrypts(); encrypts {
			_ = s.Edit(func(map[string]Secret) error { return nil }) // the next load tries again
		}
	}
	return secrets, err
}

func (s *Store) read() (_ map[string]Secret, isPlain bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored := file{}
	found, encrypted, err := s.vault.Read(s.vault.Home.Path(fileName), formatVersion, &stored)
	if errcode.Of(err) == errcode.Unsupported { // the keychain's fault, and not the file's
		return nil, false, fmt.Errorf("the secrets cannot be read: %w", err)
	}
	if err != nil {
		return nil, false, errcode.Suggest(errcode.RepairSecrets, errcode.Errorf(errcode.Unsupported,
			"the secrets cannot be read, so they could not be masked: %v. A person can repair %s in deckhand's home",
			textfile.Cause(err), fileName))
	}
	s.last = stored.Secrets
	s.mask()
	secrets := map[string]Secret{}
	maps.Copy(secrets, stored.Secrets)
	return secrets, found && !encrypted, nil
}

// mask runs under the lock.
func (s *Store) mask() {
	var values []string
	for name, secret := range s.last {
		values = slices.Concat(values, secret.sensitive(), s.resolved[name])
	}
	s.redactor.SetStored(values...)
}

func (s *Store) noteResolved(name string, values []string) {
	const maxResolved = 20
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := append(slices.DeleteFunc(s.resolved[name], func(old string) bool { return slices.Contains(values, old) }), values...)
	s.resolved[name] = kept[max(len(kept)-maxResolved, 0):]
	s.mask()
}

// Logins names, for each domain, the secret that answers its HTTP challenges, as of the last load.
func (s *Store) Logins() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	logins := map[string]string{}
	for name, secret := range s.last {
		for _, domain := range secret.Domains {
			if secret.Username != "" {
				logins[domain] = max(logins[domain], name)
			}
		}
	}
	return logins
}

// Protection says whether the secrets and the profiles' files are encrypted.
func (s *Store) Protection() (string, error) { return s.vault.Status() }

// Refresh brings the redactor up to date. If the file cannot be read, what was masked stays so.
func (s *Store) Refresh() { _, _ = s.Load() }

// Get returns one secret.
func (s *Store) Get(name string) (Secret, error) {
	secrets, err := s.Load()
	secret, found := secrets[name]
	if err == nil && !found {
		err = errcode.Suggest(errcode.AddSecret,
			errcode.Errorf(errcode.NotFound, "there is no secret %q among %q", name, slices.Sorted(maps.Keys(secrets))))
	}
	return secret, err
}

// Edit changes the secrets under a lock.
func (s *Store) Edit(change func(map[string]Secret) error) error {
	return s.vault.Home.Locked(fileName, func() error {
		secrets, _, err := s.read()
		if err == nil {
			err = change(secrets)
		}
		if err != nil {
			return err
		}
		data, _ := json.Marshal(file{formatVersion, secrets}) // strings
		return s.vault.Write(s.vault.Home.Path(fileName), formatVersion, append(data, '\n'))
	})
}
