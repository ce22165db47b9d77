package session

import (
	"context"
	"crypto/rand"

	"github.com/deckhand/deckhand/internal/command"
)

// OpenSibling opens a session that works beside this one, with its settings and logins, and gives call its only turn.
// On a Grid it has a browser of its own, which starts from the saved profile. The caller closes it.
func (t *Turn) OpenSibling(ctx context.Context, call *command.Call) (*Turn, error) {
	m, client := t.manager, t.client
	client.Settings.IdleTimeout = 0
	sibling := newSession(m, keyOf("", rand.Text()), "", client)
	sibling.Profile, sibling.redactor = t.Profile, t.redactor
	sibling.guard.Grants, sibling.guard.Redactor = t.guard.Grants, t.redactor
	sibling.guard.SetPolicy(t.guard.Policy())
	t.mu.Lock()
	sibling.emulation = t.emulation
	t.mu.Unlock()
	if client.Settings.Grid == "" {
		sibling.contextID = t.contextID
	} else if err := t.saveLogins(ctx); err != nil {
		return nil, err
	}
	sibling.queue.TryEnter()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, errClosed
	}
	m.sessions[sibling.key] = sibling
	return &Turn{Session: sibling, Exclusive: true, call: call}, nil
}

// EnsureTab opens a tab if the session has none, as after its browser has exited. On a Grid that waits for a node.
func (t *Turn) EnsureTab(ctx context.Context) error {
	_ = t.prune() // the tab that was lost is replaced
	if t.Current() != nil {
		return nil
	}
	_, err := t.OpenTab(ctx)
	return err
}
