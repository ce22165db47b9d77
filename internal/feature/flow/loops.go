package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/session/secret"
)

func (s *scope) set(assigned map[string]any) error {
	expanded, err := s.values.Expand(assigned)
	if err != nil {
		return err
	}
	if err := checkLimits(expanded); err != nil {
		return err
	}
	maps.Copy(s.values, expanded.(map[string]any))
	return nil
}

// restore takes the values of a run that stopped. Its secrets were not stored, and have been given again.
func (s *scope) restore(stored Values) {
	for name, value := range stored {
		if !s.isSecret(name) || strings.HasPrefix(Text(value), secret.Prefix) {
			s.values[name] = value
		}
	}
}

func (r *runner) runSubflow(ctx context.Context, s *scope, step *Step) (any, error) {
	called := r.program.Flows[step.Flow]
	given, err := s.values.Expand(step.Args)
	if err != nil {
		return nil, err
	}
	if err := checkLimits(given); err != nil {
		return nil, err
	}
	values, err := called.Bind(given.(map[string]any))
	if err != nil {
		return nil, err
	}
	outputs, err := r.runFlow(ctx, called, values)
	result := map[string]any{}
	for _, output := range outputs {
		result[output.Name] = output.Value
	}
	if err == nil {
		err = checkLimits(result)
	}
	return result, err
}

// loop returns, for each round, what the steps of that round saved.
func (r *runner) loop(ctx context.Context, s *scope, step *Step, place *Place) (_ any, err error) {
	if step.Kind == KindForEach && place.Items == nil {
		place.Items, err = r.items(ctx, s, step)
		if err != nil {
			return nil, err
		}
		if len(place.Items) == 0 {
			r.log(s, step, Skipped, "it has nothing to go through", 0)
		}
	}
	for ; ; place.Round++ {
		if len(r.ahead) == 0 {
			if more, err := r.beginRound(ctx, s, step, place); !more || err != nil {
				return append([]any{}, place.Results...), err
			}
		}
		if err := r.runSteps(ctx, s, step.Body, nil); err != nil {
			return nil, err
		}
		if step.Save != "" {
			saved := map[string]any{}
			for inner := range All(step.Body) {
				if value, has := s.values[inner.Save]; has {
					saved[inner.Save] = value
					delete(s.values, inner.Save) // or a round that skips the step would show the last one's
				}
			}
			place.Results = append(place.Results, saved)
		}
	}
}

func (r *runner) beginRound(ctx context.Context, s *scope, step *Step, place *Place) (more bool, err error) {
	switch {
	case step.Kind == KindWhile:
		why, err := r.unmet(ctx, s, step.Test, 0)
		return why == "", err
	case place.Round >= len(place.Items):
		return false, nil
	case step.Elements == "":
		s.values[step.As] = place.Items[place.Round]
		return true, nil
	}
	selector, now, err := r.elements(ctx, s, step)
	if err != nil {
		return false, err
	}
	item, _ := place.Items[place.Round].(map[string]any)
	text := Text(item["text"])
	at := findAgain(locator.Listed{Text: text, Key: Text(item["key"])}, now, place.Round, len(place.Items))
	if at < 0 {
		return false, errcode.Errorf(errcode.StaleRef, "the element that said %s can no longer be told from the others",
			textfmt.Quote(textfmt.Shorten(text, 80)))
	}
	s.values[step.As] = map[string]any{"text": text, "selector": fmt.Sprintf("%s >> nth=%d", selector, at),
		"number": json.Number(strconv.Itoa(place.Round + 1))}
	return true, nil
}

// findAgain returns where an element is that was one of count, or -1. A list that was drawn anew has
// other elements, so there it goes by its text: at its old place, or at the head if each round took one away.
func findAgain(wanted locator.Listed, now []locator.Listed, round, count int) int {
	if at := slices.Index(now, wanted); at >= 0 {
		return at
	}
	says := func(other locator.Listed) bool { return other.Text == wanted.Text }
	if at := round + len(now) - count; (len(now) == count || at == 0) && at < len(now) && says(now[at]) {
		return at
	}
	if at := slices.IndexFunc(now, says); at >= 0 && !slices.ContainsFunc(now[at+1:], says) {
		return at
	}
	return -1
}

func (r *runner) items(ctx context.Context, s *scope, step *Step) (items []any, err error) {
	if step.Elements != "" {
		_, listed, err := r.elements(ctx, s, step)
		for _, element := range listed {
			items = append(items, map[string]any{"text": element.Text, "key": element.Key})
		}
		return items, err
	}
	expanded, err := s.values.Expand(step.Items)
	items, isList := expanded.([]any)
	if err == nil && !isList {
		err = errcode.Invalid("%s is no list", Text(step.Items))
	}
	return items, err
}

func (r *runner) elements(ctx context.Context, s *scope, step *Step) (selector string, listed []locator.Listed, err error) {
	expanded, err := s.values.Expand(step.Elements)
	if err != nil {
		return "", nil, err
	}
	tab := r.Tab()
	if tab == nil {
		return "", nil, errcode.Errorf(errcode.NotFound, "no page is open")
	}
	listed, err = tab.Finder.List(ctx, Text(expanded))
	return Text(expanded), listed, err
}
