package pool

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
	"github.com/deckhand/deckhand/internal/driver/storage"
)

// A person who signs in by hand makes no call after which the login would be saved.
const saveInterval = 2 * time.Second

func (c *SharedContext) saveRegularly(logger *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var saver sync.WaitGroup
	saver.Go(func() {
		for clock.Sleep(ctx, saveInterval) == nil {
			if err := c.SaveLogins(ctx); err != nil {
				logger.Error("the logins were not saved", "error", err)
			}
		}
	})
	return func() {
		cancel()
		saver.Wait()
	}
}

// SaveLogins writes the cookies, the local storage and the IndexedDB that have changed.
func (c *SharedContext) SaveLogins(ctx context.Context) error {
	if c.Keeper == nil {
		return nil
	}
	c.Keeper.SaveDatabases(func(origin string) (databases json.RawMessage, err error) {
		for _, open := range c.livePages() {
			if databases, ran, err := storage.ReadDatabases(ctx, open.Page, origin); ran && err == nil {
				return databases, nil
			}
		}
		err = c.inBlankPage(ctx, origin, func(blank *driver.Tab) (err error) {
			var ran bool
			databases, ran, err = storage.ReadDatabases(ctx, blank.Page, origin)
			if !ran {
				return errors.New("the origin did not open")
			}
			return err
		})
		return databases, err
	})
	return c.Keeper.Save(ctx)
}

// SaveLogins writes what the open contexts of every profile hold.
func (p *Pools) SaveLogins(ctx context.Context) error {
	var errs []error
	for _, shared := range p.contexts.values() {
		errs = append(errs, shared.SaveLogins(ctx))
	}
	return errors.Join(errs...)
}

// AddPage makes a page available for reading its origin's IndexedDB, which spares opening a blank one.
func (c *SharedContext) AddPage(added *driver.Tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages = append(slices.DeleteFunc(c.pages, hasEnded), added)
}

func (c *SharedContext) livePages() []*driver.Tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pages = slices.DeleteFunc(c.pages, hasEnded)
	return slices.Clone(c.pages)
}

func hasEnded(p *driver.Tab) bool { return p.Ended() != nil }

// RestoreStorage gives an origin its stored data before its first page runs.
func (c *SharedContext) RestoreStorage(ctx context.Context, address string) error {
	c.restoring.Lock()
	defer c.restoring.Unlock()
	for _, origin := range c.Keeper.Awaited() {
		if !strings.HasPrefix(address, origin+"/") {
			continue
		}
		return c.Keeper.Restore(origin, func(patch json.RawMessage) error {
			return c.inBlankPage(ctx, origin, func(blank *driver.Tab) error { return storage.Restore(ctx, blank.Page, origin, patch) })
		})
	}
	return nil
}

// inBlankPage runs work in an empty page of an origin, for which no request leaves the browser.
func (c *SharedContext) inBlankPage(ctx context.Context, origin string, work func(*driver.Tab) error) error {
	traffic := &network.Traffic{}
	traffic.SetRoutes([]network.Route{{Pattern: "*", Status: 200, ContentType: "text/html", Body: "<title></title>"}})
	return c.inPage(ctx, origin+"/", traffic, work)
}

func (c *SharedContext) inPage(ctx context.Context, address string, traffic *network.Traffic, work func(*driver.Tab) error) error {
	tab, err := c.Context.NewTab(ctx, browser.NoOwner{})
	if err != nil {
		return err
	}
	defer c.Context.CloseTab(context.WithoutCancel(ctx), tab.ID) //nolint:errcheck // it also ends with its context
	blank := driver.NewTab(tab, driver.Options{Refs: &snapshot.Refs{}, Traffic: traffic})
	navigate := func(ctx context.Context, a *action.Action) error { return a.Navigate(ctx, address, "") }
	if _, err := blank.Actions.Do(ctx, action.Options{SkipDiff: true}, navigate); err != nil {
		return err
	}
	return work(blank)
}
