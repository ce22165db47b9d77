// Package profile stores logins. A profile is a browser's own folder, and a file with its cookies, local storage and IndexedDB
// in the form of Playwright's storage state. The file outlasts a kill, and serves the browsers that cannot have the folder.
package profile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/keychain"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

const (
	formatVersion = 2
	folder        = "profiles"
)

// State is what a profile holds.
type State struct {
	Cookies []browser.Cookie `json:"cookies"`
	Origins []Origin         `json:"origins"`
}

// An Origin is what one site has stored.
type Origin struct {
	Origin       string          `json:"origin"`
	LocalStorage []Item          `json:"localStorage"`
	IndexedDB    json.RawMessage `json:"indexedDB,omitempty"`
}

// An Item is an entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type file struct {
	Version int `json:"version"`
	State
	Backlogs   map[string]*backlog `json:"backlogs,omitempty"`
	WindowUsed bool                `json:"windowUsed,omitempty"`
}

// A Profile is open in one process at a time.
type Profile struct {
	Folder browser.Folder

	path  string
	vault *keychain.Vault
	lock  *flock.Flock

	writing sync.Mutex // keeps the events that change the state from waiting for the disk
	mu      sync.Mutex
	state   State
	unsaved bool
	// backlogs are by origin, and only kept once there is a folder.
	backlogs   map[string]*backlog
	hasFolder  bool
	windowUsed bool
}

// A Store is the profiles of one home.
type Store struct{ Vault *keychain.Vault }

func (s Store) path(name string) string { return s.Vault.Home.Path(folder, name) }

// Open takes a profile's lock and loads it. One that does not exist starts empty.
func (s Store) Open(name string) (*Profile, error) {
	p, err := s.Lock(name)
	if err != nil {
		return nil, err
	}
	if err := s.load(p, name); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (s Store) load(p *Profile, name string) error {
	stored, found, encrypted, err := s.read(name)
	if err != nil {
		return err
	}
	encrypts, err := s.Vault.Encrypts()
	if err != nil {
		return fmt.Errorf("the profile %q could not be saved: %w", name, err)
	}
	p.state, p.backlogs, p.windowUsed, p.hasFolder = stored.State, stored.Backlogs, stored.WindowUsed, p.Folder.Exists()
	p.unsaved = found && encrypts && !encrypted
	return p.flush()
}

// EncryptAll rewrites the files that date from before there was a keychain. One that is in use or damaged is left for its next Open.
func (s Store) EncryptAll() {
	names, _ := s.Names() // then there is nothing to encrypt
	for _, name := range names {
		if encrypts, _ := s.Vault.Encrypts(); !encrypts || keychain.IsEncrypted(s.path(name+".json")) {
			continue
		}
		if p, err := s.Open(name); err == nil {
			p.Close()
		}
	}
}

// Lock is Open without the loading, for a profile that is about to be replaced or deleted.
func (s Store) Lock(name string) (*Profile, error) {
	if err := config.CheckName(name); err != nil {
		return nil, errcode.Invalid("%v", err)
	}
	if _, err := s.Vault.Home.Dir(folder); err != nil {
		return nil, err
	}
	p := &Profile{
		Folder: browser.Folder(s.path(name + ".browser")), path: s.path(name + ".json"),
		vault: s.Vault, lock: flock.New(s.path(name + ".lock")),
	}
	if locked, err := p.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errcode.Errorf(errcode.Busy, "the profile %q is in use; "+
			"close its sessions or its login window, stop the deckhand that has it with `deckhand daemon stop`, "+
			"or use another --profile", name)
	}
	store.RemoveTemps(p.path)
	return p, nil
}

// Read loads what is in the file, without the lock.
func (s Store) Read(name string) (state State, found bool, err error) {
	stored, found, _, err := s.read(name)
	return stored.State, found || err == nil && browser.Folder(s.path(name+".browser")).Exists(), err
}

func (s Store) read(name string) (stored file, found, encrypted bool, err error) {
	if err := config.CheckName(name); err != nil {
		return stored, false, false, errcode.Invalid("%v", err)
	}
	stored = file{State: State{Cookies: []browser.Cookie{}, Origins: []Origin{}}, Backlogs: map[string]*backlog{}}
	found, encrypted, err = s.Vault.Read(s.path(name+".json"), formatVersion, &stored)
	if err != nil {
		return file{}, found, encrypted, fmt.Errorf("the profile %q cannot be opened, and is left as it is: %w", name, err)
	}
	return stored, found, encrypted, nil
}

// Names lists the stored profiles.
func (s Store) Names() ([]string, error) {
	entries, err := os.ReadDir(s.path(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		kind := filepath.Ext(entry.Name())
		if name := strings.TrimSuffix(entry.Name(), kind); (kind == ".json" || kind == ".browser") && config.CheckName(name) == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// Close gives up the lock.
func (p *Profile) Close() { _ = p.lock.Close() }

// Delete removes the profile from the disk, and reports whether it was there.
func (p *Profile) Delete(ctx context.Context) (bool, error) {
	hadFolder := p.Folder.Exists()
	if err := p.Folder.Remove(ctx); err != nil {
		return true, err
	}
	err := os.Remove(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		return hadFolder, nil
	}
	return true, err
}

// Replace stores a state in place of all that the profile holds.
func (p *Profile) Replace(ctx context.Context, state State) error {
	if _, err := p.vault.Encrypts(); err != nil { // before anything is deleted
		return err
	}
	if err := p.Folder.Remove(ctx); err != nil {
		return err
	}
	p.edit(func(old *State) bool { *old = state; return true })
	return p.flush()
}

func (p *Profile) edit(change func(*State) (changed bool)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unsaved = change(&p.state) || p.unsaved
}

func (p *Profile) flush() error {
	p.writing.Lock()
	defer p.writing.Unlock()
	p.mu.Lock()
	if !p.unsaved {
		p.mu.Unlock()
		return nil
	}
	p.state.Cookies = slices.DeleteFunc(p.state.Cookies, hasExpired)
	p.state.Origins = slices.DeleteFunc(p.state.Origins, func(o Origin) bool { return len(o.LocalStorage) == 0 && o.IndexedDB == nil })
	data, err := textfmt.JSON(file{formatVersion, p.state, p.backlogs, p.windowUsed})
	p.unsaved = false
	p.mu.Unlock()
	if err == nil {
		err = p.vault.Write(p.path, formatVersion, data)
	}
	if err != nil {
		p.edit(func(*State) bool { return true })
	}
	return err
}

func hasExpired(cookie browser.Cookie) bool {
	return cookie.Expires > 0 && cookie.Expires < float64(time.Now().Unix())
}

func (s *State) origin(name string) *Origin {
	at := slices.IndexFunc(s.Origins, func(o Origin) bool { return o.Origin == name })
	if at < 0 {
		at, s.Origins = len(s.Origins), append(s.Origins, Origin{Origin: name, LocalStorage: []Item{}})
	}
	return &s.Origins[at]
}

func orNone(databases json.RawMessage) json.RawMessage {
	if trimmed := string(bytes.TrimSpace(databases)); trimmed == "[]" || trimmed == "null" {
		return nil
	}
	return databases
}

// Expired counts the cookies whose time has passed.
func (s State) Expired() int {
	return len(s.Cookies) - len(slices.DeleteFunc(slices.Clone(s.Cookies), hasExpired))
}

// Omitted counts, by origin, the IndexedDB records that only the browser's folder holds.
func (s State) Omitted() map[string]int {
	counts := map[string]int{}
	for _, origin := range s.Origins {
		var databases []struct{ Stores []struct{ Omitted int } }
		_ = json.Unmarshal(origin.IndexedDB, &databases) // most origins have none
		for _, database := range databases {
			for _, store := range database.Stores {
				if store.Omitted > 0 {
					counts[origin.Origin] += store.Omitted
				}
			}
		}
	}
	return counts
}
