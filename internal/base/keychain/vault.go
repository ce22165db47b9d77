// Package keychain encrypts deckhand's files with a key that the system's keychain holds.
package keychain

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
)

const (
	recordName    = "keychain.json"
	recordVersion = 1
	service       = "deckhand"
	keySize       = 32
	// A system without a keychain is not asked again at every save.
	retryInterval = time.Minute
)

var (
	errNone   = errors.New("no keychain answers")
	errLocked = errors.New("the keychain is locked")
	errNoKey  = errors.New("the keychain has no such key")
)

// A record names a home's key. Once there is one, no other key is ever made.
type record struct {
	Version int    `json:"version"`
	Key     string `json:"key"`
	// Bus is where the Secret Service was, for a process whose environment has been stripped.
	Bus string `json:"bus,omitempty"`
}

// An envelope is an encrypted file.
type envelope struct {
	Version   int    `json:"version"`
	Key       string `json:"key"`
	Encrypted []byte `json:"encrypted"`
}

// A Vault reads and writes the files of one home that hold credentials. Without a keychain they are only private.
type Vault struct {
	Home store.Home

	mu      sync.Mutex
	ciphers map[string]cipher.AEAD // by key id
	current string
	// absence is why no key could be made, when that was last tried.
	absence error
	triedAt time.Time
}

// Read is [store.ReadJSON] for a file that may be encrypted.
func (v *Vault) Read(path string, newest int, value any) (found, encrypted bool, err error) {
	var raw json.RawMessage
	found, err = store.ReadJSON(path, newest, &raw)
	if !found || err != nil {
		return found, false, err
	}
	var outer envelope
	err = json.Unmarshal(raw, &outer)
	if err == nil && outer.Key != "" {
		aead, unreachable := v.cipherFor(outer.Key)
		if unreachable != nil {
			return true, true, unreachable
		}
		raw, err = aead.Open(nil, nil, outer.Encrypted, nil)
	}
	if err == nil {
		err = json.Unmarshal(raw, value)
	}
	if err != nil {
		err = fmt.Errorf("%s is damaged: %w", filepath.Base(path), err)
	}
	return true, outer.Key != "", err
}

// IsEncrypted tells that from a file's first bytes.
func IsEncrypted(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 100)) // too few bytes are an answer too
	return bytes.Contains(head, []byte(`,"encrypted":"`))
}

// Write stores the JSON of a file with that version, encrypted if there is a keychain.
func (v *Vault) Write(path string, version int, data []byte) error {
	id, aead, err := v.key()
	if err != nil {
		return err
	}
	if aead == nil {
		return store.WriteFile(path, data)
	}
	return store.WriteJSON(path, envelope{version, id, aead.Seal(nil, nil, data, nil)})
}

// Encrypts reports whether Write does. It makes the home's key if need be, and fails if that exists but is out of reach.
func (v *Vault) Encrypts() (bool, error) {
	_, aead, err := v.key()
	return aead != nil, err
}

// Status says how the files are protected.
func (v *Vault) Status() (string, error) {
	encrypts, err := v.Encrypts()
	if encrypts || err != nil {
		return "encrypted with a key in " + systemName, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return fmt.Sprintf("in a private file, not encrypted, since %v", v.absence), nil
}

// key returns no cipher if the home has no key, and no keychain takes one.
func (v *Vault) key() (id string, _ cipher.AEAD, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.current != "" {
		return v.current, v.ciphers[v.current], nil
	}
	known, err := v.readRecord()
	if err == nil && known.Key == "" && time.Since(v.triedAt) > retryInterval {
		known, err = v.create()
	}
	if err != nil || known.Key == "" {
		return "", nil, err
	}
	aead, err := v.fetch(known)
	if err == nil {
		v.current = known.Key
	}
	return known.Key, aead, err
}

func (v *Vault) readRecord() (known record, err error) {
	_, err = store.ReadJSON(v.Home.Path(recordName), recordVersion, &known)
	return known, err
}

// create makes the home's key, unless another process just has. It runs under the lock.
func (v *Vault) create() (made record, err error) {
	system, absence := connect("")
	v.absence, v.triedAt = absence, time.Now()
	if system == nil {
		return made, nil
	}
	defer system.close()
	err = v.Home.Locked(recordName, func() error {
		made, err = v.readRecord()
		if err != nil || made.Key != "" {
			return err
		}
		id, key := rand.Text(), make([]byte, keySize)
		_, _ = rand.Read(key) // never fails
		v.absence = system.set(id, hex.EncodeToString(key))
		if v.absence == nil {
			made = record{recordVersion, id, system.address}
			return store.WriteJSON(v.Home.Path(recordName), made)
		}
		return nil
	})
	return made, err
}

// cipherFor is for the key that a file names. If the home has lost its record, that key becomes the home's again.
func (v *Vault) cipherFor(id string) (cipher.AEAD, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if aead := v.ciphers[id]; aead != nil {
		return aead, nil
	}
	known, err := v.readRecord()
	if err != nil {
		return nil, err
	}
	named := record{recordVersion, id, known.Bus}
	aead, err := v.fetch(named)
	if err == nil && known.Key == "" {
		err = store.WriteJSON(v.Home.Path(recordName), named)
	}
	return aead, err
}

// fetch runs under the lock.
func (v *Vault) fetch(known record) (cipher.AEAD, error) {
	if aead := v.ciphers[known.Key]; aead != nil {
		return aead, nil
	}
	system, err := connect(known.Bus)
	if err != nil {
		return nil, unreachable(err)
	}
	defer system.close()
	text, err := system.get(known.Key)
	if err != nil {
		return nil, unreachable(err)
	}
	key, err := hex.DecodeString(text)
	if err != nil || len(key) != keySize {
		return nil, unreachable(errNoKey)
	}
	block, _ := aes.NewCipher(key)                 // the size is right
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and so is the cipher
	if v.ciphers == nil {
		v.ciphers = map[string]cipher.AEAD{}
	}
	v.ciphers[known.Key] = aead
	return aead, nil
}

func unreachable(cause error) error {
	remedy := reachRemedy
	switch {
	case errors.Is(cause, errLocked):
		remedy = "unlock it, and try again"
	case errors.Is(cause, errNoKey):
		remedy = "restore that keychain, or start afresh by deleting " + recordName + ", secrets.json and profiles/ in deckhand's home"
	}
	return errcode.Errorf(errcode.Unsupported, "deckhand's key is in %s, but %v; %s", systemName, cause, remedy)
}
