package profile

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/browser"
)

// A Keeper keeps a profile in step with one browser context. It records only what changes there,
// so that two contexts of one profile do not undo each other's logins.
type Keeper struct {
	profile *Profile
	context browser.Context
	// inFolder is false for a context in memory, which has a copy.
	inFolder bool

	saving  sync.Mutex
	cookies map[cookieKey]browser.Cookie // as the context last had them

	mu sync.Mutex
	// awaited are the origins whose storage is restored when they are first visited.
	awaited   []string
	databases map[string]bool // the origins whose IndexedDB has changed
}

type cookieKey struct{ name, domain, path, partition string }

func keyOf(c browser.Cookie) cookieKey { return cookieKey{c.Name, c.Domain, c.Path, c.PartitionKey} }

// Keep puts the profile's cookies into a new context.
func (p *Profile) Keep(ctx context.Context, into browser.Context) (*Keeper, error) {
	k := &Keeper{profile: p, context: into, databases: map[string]bool{}}
	p.mu.Lock()
	cookies := slices.DeleteFunc(slices.Clone(p.state.Cookies), hasExpired)
	for _, origin := range p.state.Origins {
		k.awaited = append(k.awaited, origin.Origin)
	}
	p.mu.Unlock()
	if len(cookies) == 0 {
		return k, nil
	}
	return k, k.setCookies(ctx, cookies)
}

func (k *Keeper) setCookies(ctx context.Context, cookies []browser.Cookie) (err error) {
	if err := k.context.SetCookies(ctx, cookies); browser.IsRefusal(err) {
		// One that the browser dislikes must not cost the others. It stays in the profile.
		for _, cookie := range cookies {
			_ = k.context.SetCookies(ctx, []browser.Cookie{cookie})
		}
	}
	k.cookies, err = k.current(ctx)
	return err
}

func (k *Keeper) current(ctx context.Context) (map[cookieKey]browser.Cookie, error) {
	cookies, err := k.context.Cookies(ctx)
	byKey := make(map[cookieKey]browser.Cookie, len(cookies))
	for _, cookie := range cookies {
		byKey[keyOf(cookie)] = cookie
	}
	return byKey, err
}

// Save writes what has changed. If the browser is gone, what was heard of before is still written.
func (k *Keeper) Save(ctx context.Context) error {
	k.saving.Lock()
	defer k.saving.Unlock()
	if now, err := k.current(ctx); err == nil && len(now)+len(k.cookies) > 0 && !reflect.DeepEqual(now, k.cookies) {
		k.profile.edit(func(state *State) bool {
			changed := func(key cookieKey) bool { return !reflect.DeepEqual(now[key], k.cookies[key]) }
			state.Cookies = slices.DeleteFunc(state.Cookies, func(cookie browser.Cookie) bool { return changed(keyOf(cookie)) })
			for key, cookie := range now {
				if changed(key) {
					state.Cookies = append(state.Cookies, cookie)
				}
			}
			return true
		})
		k.cookies = now
	}
	return k.profile.flush()
}

// Awaited lists the origins whose storage has yet to be restored.
func (k *Keeper) Awaited() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Clone(k.awaited)
}

// Restore has write give the context what it lacks of an origin's storage. The origin is not awaited again, even if that fails.
func (k *Keeper) Restore(origin string, write func(patch json.RawMessage) error) error {
	defer func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.awaited = slices.DeleteFunc(k.awaited, func(other string) bool { return other == origin })
	}()
	var missing patch
	var behind *backlog
	k.profile.edit(func(state *State) bool {
		if k.inFolder {
			behind = k.backlogOf(origin)
		} else {
			behind = wholeBacklog(state.origin(origin))
		}
		missing, behind.applied = behind.patchFrom(state.origin(origin)), true
		return false
	})
	data, err := json.Marshal(missing)
	if err == nil {
		err = write(data)
	}
	k.profile.edit(func(*State) bool {
		behind.applied = behind.applied && err == nil
		if behind.applied {
			// IndexedDB is on the disk at once, and must not be set back after a kill.
			behind.Unvisited, behind.Databases = false, nil
		}
		return k.inFolder
	})
	return err
}

// ItemChanged implements [storage.Watcher].
func (k *Keeper) ItemChanged(origin, key string, value *string) {
	k.profile.edit(func(state *State) bool {
		stored := state.origin(origin)
		switch at := slices.IndexFunc(stored.LocalStorage, func(item Item) bool { return item.Name == key }); {
		case value == nil && at >= 0:
			stored.LocalStorage = slices.Delete(stored.LocalStorage, at, at+1)
		case value != nil && at < 0:
			stored.LocalStorage = append(stored.LocalStorage, Item{key, *value})
		case value != nil && stored.LocalStorage[at].Value != *value:
			stored.LocalStorage[at].Value = *value
		case value == nil: // the folder may hold an item that the file never got
		default:
			return false
		}
		k.backlogOf(origin).noteItem(key)
		return true
	})
}

// ItemsCleared implements [storage.Watcher].
func (k *Keeper) ItemsCleared(origin string) {
	k.profile.edit(func(state *State) bool {
		state.origin(origin).LocalStorage = []Item{}
		k.backlogOf(origin).noteCleared()
		return true
	})
}

// DatabasesChanged implements [storage.Watcher].
func (k *Keeper) DatabasesChanged(origin string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// What was never restored is not what the profile holds.
	if !slices.Contains(k.awaited, origin) {
		k.databases[origin] = true
	}
}

// SaveDatabases reads the IndexedDB of each origin where it has changed, for the next Save to write.
func (k *Keeper) SaveDatabases(read func(origin string) (json.RawMessage, error)) {
	k.mu.Lock()
	origins := slices.Collect(maps.Keys(k.databases))
	clear(k.databases)
	k.mu.Unlock()
	for _, origin := range origins {
		databases, err := read(origin)
		if err != nil {
			k.DatabasesChanged(origin)
			continue
		}
		k.profile.edit(func(state *State) bool {
			stored, before := state.origin(origin), state.origin(origin).IndexedDB
			stored.IndexedDB = orNone(databases)
			changed := !bytes.Equal(before, stored.IndexedDB)
			if changed && !k.inFolder {
				k.backlogOf(origin).noteDatabases(before, stored.IndexedDB)
			}
			return changed
		})
	}
}
