package session

import (
	"context"
	"encoding/json"
	"errors"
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

func (p *place) saveRegularly(m *Manager) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var saver sync.WaitGroup
	saver.Go(func() {
		for clock.Sleep(ctx, saveInterval) == nil {
			if err := p.saveAll(ctx); err != nil {
				m.Logger.Error("the logins were not saved", "error", err)
			}
		}
	})
	return func() {
		cancel()
		saver.Wait()
	}
}

func (p *place) saveAll(ctx context.Context) error {
	if p.keeper == nil {
		return nil
	}
	p.keeper.SaveDatabases(func(origin string) (databases json.RawMessage, err error) {
		for _, open := range p.livePages(nil) {
			if databases, ran, err := storage.ReadDatabases(ctx, open.Page, origin); ran && err == nil {
				return databases, nil
			}
		}
		err = p.inBlankPage(ctx, origin, func(blank *driver.Tab) (err error) {
			var ran bool
			if databases, ran, err = storage.ReadDatabases(ctx, blank.Page, origin); !ran {
				return errors.New("the origin did not open")
			}
			return err
		})
		return databases, err
	})
	return p.keeper.Save(ctx)
}

// livePages lists the pages of every session here, after adding one if it is not nil.
func (p *place) livePages(added *driver.Tab) []*driver.Tab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pages = slices.DeleteFunc(p.pages, func(open *driver.Tab) bool { return open.Ended() != nil }); added != nil {
		p.pages = append(p.pages, added)
	}
	return slices.Clone(p.pages)
}

// restore gives an origin its stored data before its first page runs.
func (p *place) restore(ctx context.Context, address string) error {
	p.visiting.Lock()
	defer p.visiting.Unlock()
	for _, origin := range p.keeper.Awaited() {
		if !strings.HasPrefix(address, origin+"/") {
			continue
		}
		state, err := p.keeper.Stored(origin)
		if err != nil {
			return err
		}
		defer p.keeper.Restored(origin)
		return p.inBlankPage(ctx, origin, func(blank *driver.Tab) error { return storage.Restore(ctx, blank.Page, origin, state) })
	}
	return nil
}

// inBlankPage runs work in an empty page of an origin, for which no request leaves the browser.
func (p *place) inBlankPage(ctx context.Context, origin string, work func(*driver.Tab) error) error {
	tab, err := p.context.NewTab(ctx, browser.NoOwner{})
	if err != nil {
		return err
	}
	defer p.context.CloseTab(context.WithoutCancel(ctx), tab.ID) //nolint:errcheck // it also ends with its context
	traffic := &network.Traffic{}
	traffic.SetRoutes([]network.Route{{Pattern: "*", Status: 200, ContentType: "text/html", Body: "<title></title>"}})
	blank := driver.NewTab(tab, driver.Options{Refs: &snapshot.Refs{}, Traffic: traffic})
	if _, err := blank.Actions.Do(ctx, action.Options{SkipDiff: true}, func(ctx context.Context, a *action.Action) error { return a.Navigate(ctx, origin+"/", "") }); err != nil {
		return err
	}
	return work(blank)
}
