package profile

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// maxBacklogItems bounds the names of removed items, which a folder that is never opened would collect without end.
const maxBacklogItems = 10_000

// A backlog names the parts of an origin's storage in which the folder may be behind the file. Those are what an import or
// a copy has changed, and local storage, which a browser writes seconds later and loses if it is killed.
type backlog struct {
	// Unvisited marks an origin that the folder has never held.
	Unvisited bool            `json:"unvisited,omitempty"`
	Cleared   bool            `json:"cleared,omitempty"`
	Items     map[string]bool `json:"items,omitempty"`
	Databases map[string]bool `json:"databases,omitempty"`
	// applied is set while the folder's running browser has all of it.
	applied bool
}

// A patch is what the injected restoreStorage takes.
type patch struct {
	LocalStorage     []Item            `json:"localStorage"`
	IndexedDB        []json.RawMessage `json:"indexedDB,omitempty"`
	Clear            bool              `json:"clear,omitempty"`
	RemovedItems     []string          `json:"removedItems,omitempty"`
	RemovedDatabases []string          `json:"removedDatabases,omitempty"`
}

// wholeBacklog is that of a browser which has nothing of the origin.
func wholeBacklog(origin *Origin) *backlog {
	b := &backlog{Unvisited: true}
	for _, item := range origin.LocalStorage {
		b.Items = with(b.Items, item.Name)
	}
	b.noteDatabases(nil, origin.IndexedDB)
	return b
}

func with(set map[string]bool, name string) map[string]bool {
	if set == nil {
		set = map[string]bool{}
	}
	set[name] = true
	return set
}

func (b *backlog) noteItem(name string) {
	if !b.Cleared {
		b.Items = with(b.Items, name)
	}
	if len(b.Items) > maxBacklogItems {
		b.noteCleared()
	}
}

func (b *backlog) noteCleared() { b.Cleared, b.Items = true, nil }

func (b *backlog) noteDatabases(before, after json.RawMessage) {
	old, now := databasesByName(before), databasesByName(after)
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now)) {
		if !bytes.Equal(old[name], now[name]) {
			b.Databases = with(b.Databases, name)
		}
	}
}

func databasesByName(list json.RawMessage) map[string]json.RawMessage {
	var databases []json.RawMessage
	_ = json.Unmarshal(list, &databases) // an origin may have none
	byName := map[string]json.RawMessage{}
	for _, database := range databases {
		var named struct{ Name string }
		_ = json.Unmarshal(database, &named) // the browser reports a malformed one
		byName[named.Name] = database
	}
	return byName
}

// patchFrom takes the values from the origin as it is now, so applying it twice does no harm.
func (b *backlog) patchFrom(origin *Origin) patch {
	p, removed := patch{LocalStorage: []Item{}, Clear: b.Cleared}, maps.Clone(b.Items)
	for _, item := range origin.LocalStorage {
		if b.Cleared || b.Items[item.Name] {
			p.LocalStorage = append(p.LocalStorage, item)
			delete(removed, item.Name)
		}
	}
	p.RemovedItems = slices.Collect(maps.Keys(removed))
	databases := databasesByName(origin.IndexedDB)
	for name := range b.Databases {
		if database, exists := databases[name]; exists {
			p.IndexedDB = append(p.IndexedDB, database)
		} else {
			p.RemovedDatabases = append(p.RemovedDatabases, name)
		}
	}
	return p
}
