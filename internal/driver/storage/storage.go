package storage

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// ReadDatabases returns an origin's IndexedDB as Playwright's storage state has it, if the tab shows that origin.
func ReadDatabases(ctx context.Context, p *page.Page, origin string) (databases json.RawMessage, ran bool, err error) {
	return runIn(ctx, p, origin, injected.ReadDatabases)
}

// Restore writes an origin's part of a storage state. The tab must show that origin.
func Restore(ctx context.Context, p *page.Page, origin string, state json.RawMessage) error {
	_, ran, err := runIn(ctx, p, origin, injected.RestoreStorage, cdp.Raw(state))
	if !ran {
		return fmt.Errorf("the browser would not open %s to restore its storage", origin)
	}
	return err
}

func runIn(ctx context.Context, p *page.Page, origin, function string, args ...any) (_ json.RawMessage, ran bool, _ error) {
	doc := p.MainDocument()
	if doc.Origin != origin || p.IsLoading() {
		return nil, false, nil
	}
	var result cdp.Raw
	if err := doc.Probe(ctx, page.Isolated, function, &result, args...); err != nil {
		return nil, true, fmt.Errorf("the storage of %s: %w", origin, err)
	}
	return json.RawMessage(result), true, nil
}

// WebStorage runs "get", "set" or "clear" on the "local" or "session" storage of the page's origin, and returns what it then holds.
func WebStorage(ctx context.Context, p *page.Page, area, operation, key, value string) (map[string]string, error) {
	return page.Read(ctx, p, func(ctx context.Context) (map[string]string, error) {
		var answer struct {
			Items   map[string]string
			Problem string
		}
		if err := p.ScopeFrame().Document().Call(ctx, &answer, "webStorage", area, operation, key, value); err != nil {
			return nil, err
		}
		if answer.Problem != "" {
			return nil, errcode.Errorf(errcode.NotActionable, "the page's storage cannot be used: %s", textfmt.Quote(answer.Problem))
		}
		return answer.Items, nil
	})
}
