package locator

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/driver/page"
)

// ToggleState is expanded, collapsed, pressed or unpressed, or "" for a target that does not say.
func (f *Finder) ToggleState(ctx context.Context, target Target, timeout Timeout) (string, error) {
	return Read(ctx, f, target, timeout, toggleState)
}

func toggleState(ctx context.Context, element page.Element) (state string, err error) {
	err = element.Call(ctx, &state, "toggleState")
	return state, err
}

// NoteToggles reads the state that each described toggle has reached. No dialog of the browser's may be open.
func (l *Log) NoteToggles(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for key, element := range l.elements {
		described := l.Described[key]
		if described.State == "" {
			continue
		}
		if state, err := toggleState(ctx, element); err == nil && state != described.State { // one that has gone has no state
			described.Reached = state
			l.Described[key] = described
		}
	}
}
