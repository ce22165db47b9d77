package session

import (
	"context"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/page"
)

// Facing is the tab that a person looks at in their own browser, and in another the current one. It opens none.
func (t *Turn) Facing(ctx context.Context) (*page.Page, error) {
	if t.IsPersons() {
		if err := t.listPersonsTabs(ctx); err != nil {
			return nil, err
		}
		t.mu.Lock()
		front := t.tabOf(func(entry *tab) bool { return entry.listed.InFront })
		t.mu.Unlock()
		if front != nil {
			return t.Switch(ctx, front.number)
		}
	} else if current := t.Current(); current != nil {
		return current, nil
	}
	return nil, command.Errorf(command.NotFound, "no page that agents may read is in front")
}
