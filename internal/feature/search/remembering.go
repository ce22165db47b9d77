package search

import (
	"time"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/feature/search/index"
	"github.com/deckhand/deckhand/internal/session"
)

const memorySetting = "search_memory"

// isMemoryFixed reports whether a session has the setting from elsewhere than the home's config.yaml.
func isMemoryFixed(of *session.Session) bool {
	return of.Settings().IsExplicit(memorySetting) || of.Settings().ConfigFile != ""
}

// memoryIsOn follows config.yaml as it is now, so that switching the memory off stops it in open sessions too.
func (s *Service) memoryIsOn(of *session.Session) bool {
	if isMemoryFixed(of) {
		return of.Settings().SearchMemory
	}
	return s.configured.Load(s.home.Path("config.yaml"), func() bool {
		var settings config.Settings
		file, err := config.OpenHome(s.home)
		return err == nil && file.ApplyKey(memorySetting, &settings) == nil && settings.SearchMemory
	})
}

func (s *Service) indexes(of *session.Session) bool {
	return of.Settings().SearchIndex || s.memoryIsOn(of)
}

// owner is "" while nothing is remembered.
func (x *tabIndexer) owner() string {
	if !x.memoryIsOn(x.session) {
		return ""
	}
	return ownerOf(x.session)
}

// remember stores a tab's page, once, if the memory is on.
func (x *tabIndexer) remember(t *tab, read *index.Page) {
	owner := x.owner()
	x.mu.Lock()
	isDue := owner != "" && read != nil && t.remembered != read
	if isDue {
		t.remembered = read
	}
	x.mu.Unlock()
	if !isDue {
		return
	}
	x.KeepExpiring()
	if err := x.memory.Remember(owner, read, time.Now()); err != nil {
		x.logger.Error("a page was not remembered", "error", err)
	}
}

// rememberWhatIsRead catches up with the pages that were read before the memory was switched on.
func (x *tabIndexer) rememberWhatIsRead(tabs []*tab) {
	for _, t := range tabs {
		x.mu.Lock()
		read, isNew := t.page, t.remembered == nil
		x.mu.Unlock()
		if isNew {
			x.remember(t, read)
		}
	}
}
