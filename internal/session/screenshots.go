package session

import (
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/command"
)

const maxScreenshots = 10

// A Screenshot is kept under its name, for clients that read resources.
type Screenshot struct {
	Name string
	command.Image
}

// Screenshots are a session's newest. The zero value is ready to use.
type Screenshots struct {
	mu   sync.Mutex
	kept []Screenshot
}

// Keep replaces any of the same name, and drops the oldest when there are many.
func (s *Screenshots) Keep(shot Screenshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := append(slices.DeleteFunc(s.kept, func(old Screenshot) bool { return old.Name == shot.Name }), shot)
	s.kept = slices.Delete(kept, 0, max(len(kept)-maxScreenshots, 0))
}

// List returns them, oldest first.
func (s *Screenshots) List() []Screenshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.kept)
}
