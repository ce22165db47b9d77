package flow

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// unmet says which part does not hold after waiting that long for the page, or returns "".
func (r *runner) unmet(ctx context.Context, s *scope, c *Condition, timeout time.Duration) (string, error) {
	if c.Path != "" {
		if why, err := r.unmetPath(ctx, s, c.Path, timeout); why != "" || err != nil {
			return why, err
		}
	}
	if why, err := r.unmetEffects(ctx, s, c, timeout); why != "" || err != nil {
		return why, err
	}
	for _, args := range c.waits() {
		args["timeout"] = timeout.Milliseconds()
		_, err := r.call(ctx, s, &Step{Command: waitCommand, Args: args})
		if errcode.Of(err) == errcode.Timeout && ctx.Err() == nil {
			return err.Error(), nil
		} else if err != nil {
			return "", err
		}
	}
	if c.Value != nil {
		if why, err := c.compare(s.values); why != "" || err != nil {
			return why, err
		}
	}
	for _, part := range c.All {
		if why, err := r.unmet(ctx, s, part, timeout); why != "" || err != nil {
			return why, err
		}
	}
	if c.Not != nil {
		if ceased, err := r.ceases(ctx, s, c.Not, timeout); !ceased || err != nil {
			return "this holds, and must not: " + Text(c.Not.generic()), err
		}
	}
	return r.unmetAny(ctx, s, c.Any, timeout)
}

func (r *runner) ceases(ctx context.Context, s *scope, c *Condition, timeout time.Duration) (bool, error) {
	const interval = 100 * time.Millisecond
	for end := time.Now().Add(timeout); ; {
		if why, err := r.unmet(ctx, s, c, 0); why != "" || err != nil || !c.readsPage() || !time.Now().Before(end) {
			return why != "", err
		}
		if err := clock.Sleep(ctx, interval); err != nil {
			return false, err
		}
	}
}

// unmetAny waits briefly for each part in rotation, so that the first does not use up the whole timeout.
func (r *runner) unmetAny(ctx context.Context, s *scope, parts []*Condition, timeout time.Duration) (string, error) {
	const slice = 250 * time.Millisecond
	for end := time.Now().Add(timeout); len(parts) > 0; {
		var reasons []string
		for _, part := range parts {
			why, err := r.unmet(ctx, s, part, min(timeout, slice))
			if why == "" || err != nil {
				return "", err
			}
			reasons = append(reasons, why)
		}
		if !time.Now().Before(end) || !slices.ContainsFunc(parts, (*Condition).readsPage) {
			return strings.Join(reasons, ", and "), nil
		}
	}
	return "", nil
}

// waits are the parameters of the wait commands that test the page.
func (c *Condition) waits() (waits []map[string]any) {
	if c.URL != "" {
		waits = append(waits, map[string]any{"url": c.URL})
	}
	if c.Text != nil {
		waits = append(waits, map[string]any{"text": c.Text})
	}
	if c.Message != nil {
		waits = append(waits, map[string]any{"message": c.Message})
	}
	for i, target := range []any{c.Visible, c.Hidden} {
		key := "selector"
		if _, described := target.(map[string]any); described {
			key = "target"
		}
		if target != nil {
			waits = append(waits, map[string]any{key: target, "state": []string{"visible", "hidden"}[i]})
		}
	}
	return waits
}

func (r *runner) unmetPath(ctx context.Context, s *scope, path string, timeout time.Duration) (string, error) {
	expanded, err := s.values.Expand(path)
	tab := r.Tab()
	if err != nil || tab == nil {
		return "no page is open", err
	}
	pattern := regexp.MustCompile(PathPattern(strings.ToValidUTF8(Text(expanded), "")))
	fits := func(address string) bool { return pattern.MatchString(pathOf(address)) }
	if address, err := tab.AwaitAddress(ctx, timeout, fits); err != nil || !fits(address) {
		return fmt.Sprintf("the page is at %s, and not at %s", textfmt.Shorten(pathOf(address), 200), expanded), err
	}
	return "", nil
}
