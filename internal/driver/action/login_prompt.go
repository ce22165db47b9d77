package action

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/prompt"
)

// dismissLoginPrompt closes the prompt that opens when a server asks a page's request for HTTP authentication. CDP tells of it only
// for requests that are paused, which would slow them all. The signs are a request with no response, and a tab that drops input.
func dismissLoginPrompt(ctx context.Context, a *Action) {
	if a.page.Dialog() != nil || a.page.IsLoading() {
		return
	}
	address := a.network.TakeSilent()
	if address == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	_ = a.page.Use(ctx, func(ctx context.Context) error { // a page that does not answer fails the action's own calls
		if drops, err := dropsInput(ctx, a); err != nil || !drops {
			return err
		}
		if err := (protocol.PageStopLoading{}).Call(ctx, a.page.Session()); err != nil {
			return err
		}
		// The prompt closes a moment after its request has ended.
		for {
			drops, err := dropsInput(ctx, a)
			if err != nil {
				return err
			}
			if !drops {
				a.prompts.Note(prompt.Prompt{Kind: prompt.Login, URL: address})
				return a.network.CancelLogins(ctx, address)
			}
		}
	})
}

// dropsInput moves the pointer to where it is already, and reports whether the page is known to have missed that.
func dropsInput(ctx context.Context, a *Action) (drops bool, err error) {
	doc, at := a.page.MainDocument(), a.mouse.Position()
	var canTell bool
	if err := doc.Call(ctx, &canTell, "expectMove", at.X, at.Y); err != nil || !canTell {
		return false, err
	}
	if err := a.mouse.Move(at, 0).Wait(ctx, nil); err != nil {
		return false, err
	}
	err = doc.Call(ctx, &drops, "missedMove")
	return drops, err
}
