// Package search finds a session's pages by what they mean. It reads the tabs, has their passages
// embedded in the background, and remembers closed pages for those who ask for that.
package search

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/search/memory"
	"github.com/deckhand/deckhand/internal/session"
	"github.com/deckhand/deckhand/internal/session/secret"
)

const expiryInterval = time.Hour

// A Service is the search of one process. Making one starts nothing.
type Service struct {
	home     store.Home
	secrets  *secret.Store
	logger   *slog.Logger
	memory   memory.Store
	lifetime context.Context
	end      func()
	running  sync.WaitGroup
	expire   sync.Once
	pace     pace
	// configured is search_memory in config.yaml.
	configured store.Cached[bool]

	mu        sync.Mutex
	indexers  map[*session.Session]*tabIndexer
	embedders map[string]*embedder // by the model's folder
}

// New makes a service that indexes no session yet.
func New(home store.Home, secrets *secret.Store, logger *slog.Logger) *Service {
	s := &Service{
		home: home, secrets: secrets, logger: logger, memory: memory.Store{Home: home},
		indexers: map[*session.Session]*tabIndexer{}, embedders: map[string]*embedder{},
	}
	s.lifetime, s.end = context.WithCancel(context.Background())
	return s
}

// Stage starts an indexer for each session that has indexing switched on, and has indexing give way to
// calls that drive a page. It comes after the session's own stage.
func (s *Service) Stage(next command.Handler) command.Handler {
	return func(ctx context.Context, call *command.Call) (any, error) {
		if turn, is := call.Session.(*session.Turn); is && s.indexes(turn.Session) {
			s.indexerFor(turn.Session)
		}
		if call.Command.Scope >= command.Page {
			defer s.pace.call()()
		}
		return next(ctx, call)
	}
}

// spawn runs work in the background, unless the service has been closed. It runs under the lock.
func (s *Service) spawn(work func()) {
	if s.lifetime.Err() == nil {
		s.running.Go(work)
	}
}

// KeepExpiring deletes old pages from now on, also those of profiles that are no longer used.
func (s *Service) KeepExpiring() {
	s.expire.Do(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.spawn(func() {
			for ticks := time.Tick(expiryInterval); s.lifetime.Err() == nil; {
				if err := s.memory.Expire(); err != nil {
					s.logger.Error("old pages were not forgotten", "error", err)
				}
				select {
				case <-ticks:
				case <-s.lifetime.Done():
				}
			}
		})
	})
}

// Close ends the work in the background.
func (s *Service) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.running.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.embedders {
		e.close()
	}
}

// ownerOf names whose memory a session shares: its profile's, or that of the person whose browser it is. An isolated one has none.
func ownerOf(of *session.Session) string {
	switch {
	case of.Profile != "":
		return profileOwner(of.Profile)
	case of.IsPersons():
		return fmt.Sprintf("browser-%.8x", sha256.Sum256([]byte(of.Settings().CDP)))
	}
	return ""
}

func profileOwner(name string) string { return "profile-" + name }

// Forget deletes those of a session's remembered pages that match, or with a nil matches all of them.
func (s *Service) Forget(of *session.Session, matches func(memory.Record) bool) (int, error) {
	if owner := ownerOf(of); owner != "" {
		return s.memory.Forget(owner, matches)
	}
	return 0, nil
}

// CountElsewhere counts the pages that ForgetEverywhere would delete, and Forget would not.
func (s *Service) CountElsewhere(of *session.Session, matches func(memory.Record) bool) (count int, err error) {
	owners, err := s.memory.Owners()
	for _, owner := range slices.DeleteFunc(owners, func(owner string) bool { return owner == ownerOf(of) }) {
		records, _, err := s.memory.All(owner)
		if err != nil {
			return count, err
		}
		for _, record := range records {
			if matches == nil || matches(record) {
				count++
			}
		}
	}
	return count, err
}

// ForgetEverywhere is Forget in the memory of every profile and browser.
func (s *Service) ForgetEverywhere(matches func(memory.Record) bool) (total int, err error) {
	owners, err := s.memory.Owners()
	for _, owner := range owners {
		count, err := s.memory.Forget(owner, matches)
		total += count
		if err != nil {
			return total, err
		}
	}
	return total, err
}

// ForgetProfile deletes all that a profile has remembered.
func (s *Service) ForgetProfile(name string) (int, error) {
	return s.memory.Forget(profileOwner(name), nil)
}
