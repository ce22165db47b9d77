package session

import (
	"context"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/browser"
)

// sharedEndpoint is the attachment that ends a session's endpoint with the session.
type sharedEndpoint struct {
	mu       sync.Mutex
	endpoint *browser.Endpoint
}

func (s *sharedEndpoint) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endpoint != nil {
		s.endpoint.Close()
	}
}

// Endpoint lets other programs debug the session's browser until the session ends. What they do counts as use of it.
func (t *Turn) Endpoint(ctx context.Context) (*browser.Endpoint, error) {
	held, err := t.acquireLease(ctx)
	if err != nil {
		return nil, err
	}
	shared := Attach[sharedEndpoint](t.Session)
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if held.revoked.Load() || t.IsClosed() { // nothing would close it
		return nil, errClosed
	}
	if shared.endpoint == nil || !shared.endpoint.IsOpen() {
		shared.endpoint, err = browser.OpenEndpoint(held.Browser, t.MarkUsed)
	}
	return shared.endpoint, err
}
