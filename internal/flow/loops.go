package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/page"
	"github.com/deckhand/deckhand/internal/secret"
)

func (s *scope) set(assigned map[string]any) error {
	expanded, err := s.values.Expand(assigned)
	if err == nil {
		maps.Copy(s.values, expanded.(map[string]any))
	}
	return err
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
	values, err := called.Bind(given.(map[string]any))
	if err != nil {
		return nil, err
	}
	outputs, err := r.runFlow(ctx, called, values)
	result := map[string]any{}
	for _, output := range outputs {
		result[output.Name] = output.Value
	}
	return result, err
}

// loop returns, for each round, what the steps of that round saved.
func (r *runner) loop(ctx context.Context, s *scope, step *Step, place *Place) (_ any, err error) {
	if step.Kind == KindForEach && place.Items == nil {
		if place.Items, err = r.items(ctx, s, step); err != nil {
			return nil, err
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
	// Earlier rounds may have moved or removed elements, so this one is found again by what it says.
	selector, texts, err := r.elements(ctx, s, step)
	if err != nil {
		return false, err
	}
	text, at := Text(place.Items[place.Round]), place.Round+len(texts)-len(place.Items)
	if at < 0 || at >= len(texts) || texts[at] != text {
		if at = slices.Index(texts, text); at < 0 || slices.Contains(texts[at+1:], text) {
			return false, command.Errorf(command.StaleRef, "the element that said %s can no longer be told from the others", page.Quote(page.Shorten(text, 80)))
		}
	}
	s.values[step.As] = map[string]any{"text": text, "selector": fmt.Sprintf("%s >> nth=%d", selector, at), "number": json.Number(strconv.Itoa(place.Round + 1))}
	return true, nil
}

func (r *runner) items(ctx context.Context, s *scope, step *Step) (items []any, err error) {
	if step.Elements != "" {
		_, texts, err := r.elements(ctx, s, step)
		for _, text := range texts {
			items = append(items, text)
		}
		return items, err
	}
	expanded, err := s.values.Expand(step.Items)
	items, isList := expanded.([]any)
	if err == nil && !isList {
		err = command.Invalid("%s is no list", Text(step.Items))
	}
	return items, err
}

func (r *runner) elements(ctx context.Context, s *scope, step *Step) (selector string, texts []string, err error) {
	expanded, err := s.values.Expand(step.Elements)
	if err != nil {
		return "", nil, err
	}
	tab := r.Tab()
	if tab == nil {
		return "", nil, command.Errorf(command.NotFound, "no page is open")
	}
	texts, err = tab.Texts(ctx, Text(expanded))
	return Text(expanded), texts, err
}
