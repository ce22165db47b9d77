// Package storage follows, reads and restores what pages keep in localStorage and IndexedDB.
package storage

import (
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Watcher is told what pages store. Its methods must not wait for the browser.
type Watcher interface {
	// ItemChanged has a nil value for an item that was removed.
	ItemChanged(origin, key string, value *string)
	ItemsCleared(origin string)
	DatabasesChanged(origin string)
}

// Watch tells a watcher of the changes in a page that has not started.
func Watch(p *page.Page, watcher Watcher) {
	tracked := map[string]bool{} // by origin; hooks run one at a time
	p.Observe(page.Hooks{
		Attach: func(session *cdp.Session) { protocol.DOMStorageEnable{}.Send(session) },
		Event: func(_ *cdp.Session, event cdp.Event) {
			if strings.HasPrefix(event.Method, "DOMStorage.") || strings.HasPrefix(event.Method, "Storage.") {
				report(watcher, protocol.Parse(event))
			}
		},
		Commit: func(doc *page.Document) {
			if doc.Frame.IsMain() && strings.HasPrefix(doc.Origin, "http") && !tracked[doc.Origin] {
				tracked[doc.Origin] = true
				protocol.StorageTrackIndexedDBForStorageKey{StorageKey: doc.Origin + "/"}.Send(p.Session())
			}
		},
	})
}

func report(watcher Watcher, event any) {
	itemChanged := func(area protocol.DOMStorageStorageID, key string, value *string) {
		if origin := originOf(area.StorageKey); origin != "" && area.IsLocalStorage {
			watcher.ItemChanged(origin, key, value)
		}
	}
	databasesChanged := func(storageKey string) {
		if origin := originOf(storageKey); origin != "" {
			watcher.DatabasesChanged(origin)
		}
	}
	switch e := event.(type) {
	case protocol.DOMStorageDOMStorageItemAdded:
		itemChanged(e.StorageID, e.Key, &e.NewValue)
	case protocol.DOMStorageDOMStorageItemUpdated:
		itemChanged(e.StorageID, e.Key, &e.NewValue)
	case protocol.DOMStorageDOMStorageItemRemoved:
		itemChanged(e.StorageID, e.Key, nil)
	case protocol.DOMStorageDOMStorageItemsCleared:
		if origin := originOf(e.StorageID.StorageKey); origin != "" && e.StorageID.IsLocalStorage {
			watcher.ItemsCleared(origin)
		}
	case protocol.StorageIndexedDBContentUpdated:
		databasesChanged(e.StorageKey)
	case protocol.StorageIndexedDBListUpdated:
		databasesChanged(e.StorageKey)
	}
}

// originOf is "" for the storage that a site has inside another's frame, which no profile keeps.
func originOf(storageKey string) string {
	if !strings.HasPrefix(storageKey, "http") || strings.Contains(storageKey, "^") {
		return ""
	}
	return strings.TrimSuffix(storageKey, "/")
}
