// Package profile stores logins: cookies, local storage and IndexedDB, in the form of Playwright's
// storage state.
package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

const (
	formatVersion = 1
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
}

// A Profile is open in one process at a time.
type Profile struct {
	path string
	lock *flock.Flock

	writing sync.Mutex // keeps the events that change the state from waiting for the disk
	mu      sync.Mutex
	state   State
	unsaved bool
}

func pathOf(home store.Home, name string) string { return home.Path(folder, name+".json") }

// Open takes a profile's lock and loads it. One that does not exist starts empty.
func Open(home store.Home, name string) (*Profile, error) {
	p, err := Lock(home, name)
	if err != nil {
		return nil, err
	}
	p.state, _, err = Read(home, name)
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Lock is Open without the loading, for a profile that is about to be replaced or deleted.
func Lock(home store.Home, name string) (*Profile, error) {
	if err := config.CheckName(name); err != nil {
		return nil, errcode.Invalid("%v", err)
	}
	if _, err := home.Dir(folder); err != nil {
		return nil, err
	}
	p := &Profile{path: pathOf(home, name), lock: flock.New(home.Path(folder, name+".lock"))}
	if locked, err := p.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errcode.Errorf(errcode.Busy, "the profile %q is in use; "+
			"close its sessions, stop the deckhand that has it with `deckhand daemon stop`, or use another --profile", name)
	}
	store.RemoveTemps(p.path)
	return p, nil
}

// Read loads what is on the disk, without the lock.
func Read(home store.Home, name string) (state State, found bool, err error) {
	if err := config.CheckName(name); err != nil {
		return state, false, errcode.Invalid("%v", err)
	}
	stored := file{State: State{Cookies: []browser.Cookie{}, Origins: []Origin{}}}
	found, err = store.ReadJSON(pathOf(home, name), formatVersion, &stored)
	if err != nil {
		return state, found, fmt.Errorf("the profile %q cannot be opened, and is left as it is: %w", name, err)
	}
	return stored.State, found, nil
}

// Names lists the stored profiles.
func Names(home store.Home) ([]string, error) {
	entries, err := os.ReadDir(home.Path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if name, is := strings.CutSuffix(entry.Name(), ".json"); is && config.CheckName(name) == nil {
			names = append(names, name)
		}
	}
	return names, err
}

// Close gives up the lock.
func (p *Profile) Close() { _ = p.lock.Close() }

// Delete removes the profile from the disk, and reports whether it was there.
func (p *Profile) Delete() (bool, error) {
	err := os.Remove(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
}

// Replace stores a state in place of the profile's.
func (p *Profile) Replace(state State) error {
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
	data, err := textfmt.JSON(file{formatVersion, p.state})
	p.unsaved = false
	p.mu.Unlock()
	if err == nil {
		err = store.WriteFile(p.path, data)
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

// Parse reads a storage state, or the bare list of cookies that other tools export.
func Parse(text string) (State, error) {
	var given struct {
		Cookies []struct {
			browser.Cookie
			ExpirationDate float64 // as browser extensions write it
			PartitionKey   any     `json:"partitionKey"`
		}
		Origins []Origin
	}
	var into any = &given
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		into = &given.Cookies
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			return State{}, fmt.Errorf("it is not JSON: the fault is in line %d", 1+strings.Count(text[:syntax.Offset], "\n"))
		}
		return State{}, fmt.Errorf("it is not a storage state: %w", err)
	}
	if given.Cookies == nil && given.Origins == nil {
		return State{}, errors.New(`it is not a storage state: it has neither "cookies" nor "origins"`)
	}
	state := State{Cookies: []browser.Cookie{}, Origins: []Origin{}}
	for i, entry := range given.Cookies {
		cookie := entry.Cookie
		cookie.PartitionKey, _ = entry.PartitionKey.(string)
		if cookie.Domain == "" || cookie.Name+cookie.Value == "" {
			return State{}, fmt.Errorf("cookie %d lacks a name or a domain", i+1)
		}
		cookie.Expires = max(cookie.Expires, entry.ExpirationDate)
		if cookie.Expires <= 0 {
			cookie.Expires = -1
		}
		sameSite, known := map[string]string{
			"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None",
		}[strings.ToLower(cookie.SameSite)]
		// Some browsers write None for a cookie that says nothing, which Chrome would refuse unless it is secure.
		cookie.SameSite = sameSite
		if !known || sameSite == "None" && !cookie.Secure {
			cookie.SameSite, cookie.SameSiteUnset = "Lax", true
		}
		if cookie.Path == "" {
			cookie.Path = "/"
		}
		state.Cookies = append(state.Cookies, cookie)
	}
	for _, origin := range given.Origins {
		address, err := url.Parse(origin.Origin)
		if err != nil || address.Host == "" || !strings.HasPrefix(address.Scheme, "http") {
			return State{}, fmt.Errorf("%q is not an http or https origin", origin.Origin)
		}
		kept := state.origin(address.Scheme + "://" + strings.ToLower(address.Host))
		kept.LocalStorage, kept.IndexedDB = append(kept.LocalStorage, origin.LocalStorage...), orNone(origin.IndexedDB)
	}
	return state, nil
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
