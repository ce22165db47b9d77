package page

import (
	"context"
	"slices"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Shows reports whether a selector matches something visible now.
func (p *Page) Shows(ctx context.Context, selector string) (bool, error) {
	return read(ctx, p, func(ctx context.Context) (bool, error) {
		found, err := p.locate(ctx, selector, "")
		return len(found) > 0 && found[0].Visible, err
	})
}

// A Request is what a page asked for.
type Request struct{ Method, URL string }

// RequestsAfter lists the logged requests that came after that many, and says how many there have been in all.
func (t *Traffic) RequestsAfter(count int) (requests []Request, total int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, event := range slices.Backward(t.log.events) {
		if event.number <= count {
			break
		}
		if event.name == "requestWillBeSent" {
			requests = append(requests, cdp.ParamsOf[struct{ Request Request }](cdp.Event{Params: event.params}).Request)
		}
	}
	return requests, t.log.requests
}
