package page

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// A StorageWatcher hears what pages store. Its methods must not wait for the browser.
type StorageWatcher interface {
	// ItemChanged has a nil value for an item that was removed.
	ItemChanged(origin, key string, value *string)
	ItemsCleared(origin string)
	DatabasesChanged(origin string)
}

// originOf is "" for the storage that a site has inside another's frame, which no profile keeps.
func originOf(storageKey string) string {
	if !strings.HasPrefix(storageKey, "http") || strings.Contains(storageKey, "^") {
		return ""
	}
	return strings.TrimSuffix(storageKey, "/")
}

func (p *Page) hearStorage(event cdp.Event) bool {
	if !strings.HasPrefix(event.Method, "DOMStorage.") && !strings.HasPrefix(event.Method, "Storage.") {
		return false
	}
	e := cdp.ParamsOf[struct {
		StorageID struct {
			StorageKey     string
			IsLocalStorage bool
		}
		StorageKey, Key string
		NewValue        *string
	}](event)
	switch origin, watcher := originOf(e.StorageID.StorageKey+e.StorageKey), p.options.Storage; {
	case origin == "" || watcher == nil:
	case strings.HasPrefix(event.Method, "Storage.indexedDB"):
		watcher.DatabasesChanged(origin)
	case !e.StorageID.IsLocalStorage:
	case event.Method == "DOMStorage.domStorageItemsCleared":
		watcher.ItemsCleared(origin)
	default:
		watcher.ItemChanged(origin, e.Key, e.NewValue)
	}
	return true
}

func (p *Page) watchDatabases(d *document) {
	if p.options.Storage != nil && d.frame == p.main && strings.HasPrefix(d.origin, "http") && !p.watchedOrigins[d.origin] {
		p.watchedOrigins[d.origin] = true
		p.tab.Session.Send("Storage.trackIndexedDBForStorageKey", cdp.Params{"storageKey": d.origin + "/"})
	}
}

// inOrigin runs a function of js/databases.js in the tab's document, if that is of the origin. Anyone may call it.
func (p *Page) inOrigin(ctx context.Context, origin, function string, args ...any) (result json.RawMessage, ran bool, err error) {
	d := p.mainDocument()
	if d.origin != origin || p.IsLoading() {
		return nil, false, nil
	}
	var answer evaluation
	err = p.use(ctx, func(ctx context.Context) error {
		a, err := d.install(ctx)
		if err != nil {
			return err
		}
		return d.command(ctx, "Runtime.callFunctionOn", cdp.Params{
			"functionDeclaration": function, "objectId": a.self,
			"arguments": arguments(args...), "awaitPromise": true, "returnByValue": true,
		}, &answer)
	})
	if err == nil && answer.ExceptionDetails != nil {
		err = fmt.Errorf("the storage of %s: %s", origin, textfmt.Shorten(answer.ExceptionDetails.String(), 200))
	}
	return json.RawMessage(answer.Result.Value), true, err
}

// ReadDatabases returns an origin's IndexedDB as Playwright's storage state has it, if the tab shows that origin.
func (p *Page) ReadDatabases(ctx context.Context, origin string) (databases json.RawMessage, ran bool, err error) {
	return p.inOrigin(ctx, origin, injected.ReadDatabases)
}

// RestoreStorage writes an origin's part of a storage state. The tab must show that origin.
func (p *Page) RestoreStorage(ctx context.Context, origin string, state json.RawMessage) error {
	_, ran, err := p.inOrigin(ctx, origin, injected.RestoreStorage, cdp.Raw(state))
	if !ran {
		return fmt.Errorf("the browser would not open %s to restore its storage", origin)
	}
	return err
}
