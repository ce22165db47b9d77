package browser

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A TemporaryAttacher is a context that can reach a person's tab without making it anyone's, so that others
// still list it and can take it.
type TemporaryAttacher interface {
	// AttachTemporarily reaches a tab that Unowned listed. The caller must release it.
	AttachTemporarily(ctx context.Context, id string) (*Tab, error)
}

func (c *chromeContext) AttachTemporarily(ctx context.Context, id string) (*Tab, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Ignore cancellation: an abandoned attach would never be detached.
	attached, err := protocol.TargetAttachToTarget{TargetID: id, Flatten: true}.Call(context.WithoutCancel(ctx), c.root)
	if err != nil {
		return nil, err
	}
	return &Tab{ID: id, Session: c.root.Child(attached.SessionID)}, nil
}

// Skim has the extension run its skim.js in a tab, and decodes the list of what each frame gave, the
// main one's first. That needs no debugger, so the person sees no banner and the tab stays as it is.
func (b *Relayed) Skim(ctx context.Context, id string, frames any) error {
	var answer struct{ Frames cdp.Raw }
	if err := b.call(ctx, "Relay.skim", cdp.Params{"tabId": tabNumber(id)}, &answer); err != nil {
		return err
	}
	return cdp.Decode(answer.Frames, frames)
}
