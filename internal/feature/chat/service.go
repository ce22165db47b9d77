package chat

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/chat/engine"
)

// A Service owns the conversations of one home. Making one starts nothing.
type Service struct {
	Home   store.Home
	Logger *slog.Logger
	// ClassOf classes one of deckhand's own tools.
	ClassOf func(tool string) engine.Class
	// AnswerHeld settles a write that waits.
	AnswerHeld func(id string, answer Answer) error

	engines sync.WaitGroup // those that are starting or closing
	mu      sync.Mutex
	open    map[string]*Conversation
	offered *Changes
	closed  bool
}

// New makes a conversation, which is stored with its first message.
func (s *Service) New() *Conversation {
	id := strings.ToLower(rand.Text()[:8])
	return s.conversation(Header{ID: id, State: Idle}, nil)
}

func (s *Service) conversation(header Header, items []Item) *Conversation {
	return &Conversation{service: s, archive: s.archiveOf(header.ID), header: header, items: items, changed: make(chan struct{})}
}

func (s *Service) archiveOf(id string) archive { return archive(s.Home.Path("chats", id)) }

func isID(id string) bool { return regexp.MustCompile(`^[a-z2-7]{8}$`).MatchString(id) }

func unknown(id string) error {
	return errcode.Errorf(errcode.NotFound, "there is no conversation %.40q; %s lists them", id, command.Mention("chat list"))
}

// Get returns a conversation. With no id, that is the one which changed last.
func (s *Service) Get(id string) (*Conversation, error) {
	if id == "" {
		headers, _ := s.List()
		if len(headers) == 0 {
			return nil, errcode.Errorf(errcode.NotFound, "there is no conversation yet; begin one with %s", command.Mention("chat send"))
		}
		id = headers[0].ID
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.open[id]; c != nil {
		return c, nil
	}
	if !isID(id) {
		return nil, unknown(id)
	}
	header, found, err := s.archiveOf(id).header()
	if !found && err == nil {
		return nil, unknown(id)
	}
	var items []Item
	if err == nil {
		items, err = s.archiveOf(id).items()
	}
	if err != nil {
		return nil, fmt.Errorf("conversation %s: %w", id, err)
	}
	header.ID = id
	c := s.conversation(header, items)
	if header.State != Idle {
		c.endTurn(engine.Ended{Err: errCutOff})
	}
	s.keep(c)
	return c, nil
}

var errCutOff = &errcode.Error{Code: errcode.OutcomeUnknown, Message: "deckhand stopped during this turn; send a message to go on"}

// keep runs under the lock.
func (s *Service) keep(c *Conversation) {
	if s.open == nil {
		s.open = map[string]*Conversation{}
	}
	s.open[c.header.ID] = c
}

func (s *Service) opened() []*Conversation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.open))
}

// List returns the headers, the latest first, and says which could not be read.
func (s *Service) List() (headers []Header, problems []string) {
	live := map[string]Header{}
	for _, c := range s.opened() {
		header := c.Header()
		live[header.ID] = header
	}
	entries, _ := os.ReadDir(s.Home.Path("chats")) // it is made with the first
	for _, entry := range entries {
		id := entry.Name()
		if header, is := live[id]; is {
			headers = append(headers, header)
		} else if header, found, err := s.archiveOf(id).header(); err != nil && isID(id) {
			problems = append(problems, fmt.Sprintf("conversation %s: %v", id, err))
		} else if found && err == nil {
			header.ID, header.State = id, Idle
			headers = append(headers, header)
		}
	}
	slices.SortFunc(headers, func(a, b Header) int { return b.Updated.Compare(a.Updated) })
	return headers, problems
}

// Delete ends a conversation and removes its files, even if they are damaged. The engine keeps its own record.
func (s *Service) Delete(id string) error {
	if _, err := os.Stat(string(s.archiveOf(id))); !isID(id) || err != nil {
		return unknown(id)
	}
	s.mu.Lock()
	c := s.open[id]
	s.mu.Unlock()
	if c != nil {
		c.close(unknown(id))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, id)
	return os.RemoveAll(string(s.archiveOf(id)))
}

// Send begins a turn, and returns the revision before it.
func (s *Service) Send(c *Conversation, setup Setup, message Message, launcher Launcher) (before int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	working := 0
	for _, other := range s.open {
		if other.Header().State != Idle {
			working++
		} else if other != c {
			other.endIfIdle() // each engine takes some 150 MB, and resumes in a moment
		}
	}
	switch {
	case s.closed:
		return 0, errShutDown
	case working >= maxWorking:
		return 0, errcode.Errorf(errcode.Busy, "%d conversations are at work already; wait for one, or stop it with %s",
			maxWorking, command.Mention("chat stop"))
	}
	before, err = c.send(setup, message, launcher)
	if err == nil {
		s.keep(c)
		if s.offered == message.Changes {
			s.offered = nil
		}
	}
	return before, err
}

var errShutDown = &errcode.Error{Code: errcode.Busy, Message: "deckhand is shutting down; try again"}

// Busy reports whether a turn is under way.
func (s *Service) Busy() bool {
	return slices.ContainsFunc(s.opened(), func(c *Conversation) bool { return c.Header().State != Idle })
}

// Close ends every engine, and waits for that.
func (s *Service) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	for _, c := range s.opened() {
		c.close(errShutDown)
	}
	s.engines.Wait()
}

// A View is a conversation's header, with the items that have changed since some revision.
type View struct {
	Header
	Items []Item `json:"items"`
}

// Await returns the view since a revision as soon as enough accepts the header, or as it is when ctx ends.
func (c *Conversation) Await(ctx context.Context, since int64, enough func(Header) bool) View {
	for {
		c.mu.Lock()
		if enough(c.header) || ctx.Err() != nil || c.gone != nil {
			defer c.mu.Unlock()
			view := View{c.header, []Item{}}
			for _, item := range c.items {
				if item.Revision > since {
					view.Items = append(view.Items, item)
				}
			}
			return view
		}
		changed := c.changed
		c.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
