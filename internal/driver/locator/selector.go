package locator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// LabelPrefix begins a selector that can only be the name of a [snapshot.Label].
const LabelPrefix = "marker="

// maxListed is how many of the elements that an ambiguous target fits are named.
const maxListed = 8

// frameMatches is what a selector matches in one frame.
type frameMatches struct {
	doc       *page.Document
	Malformed string
	// Rank is lower for a better reading of the selector.
	Rank, Count     int
	ByName, Visible bool
	Matches         []struct {
		ID           int
		Title, After string
	}
}

func (m frameMatches) order() int {
	if m.Visible {
		return m.Rank
	}
	return m.Rank + 100
}

func (f *Finder) resolveSelector(ctx context.Context, target Target, intent Intent) (Match, error) {
	best, err := f.query(ctx, target.Selector, intent)
	if err == nil && len(best) == 0 {
		// It may be in a closed shadow root, which only a snapshot finds.
		_, err = f.Snapshots.TakePage(ctx)
		if err == nil {
			best, err = f.query(ctx, target.Selector, intent)
		}
	}
	if err != nil && !errors.Is(err, page.ErrGone) {
		return Match{}, err
	}
	if len(best) == 0 {
		return Match{}, Retryable(f.notFound(target))
	}
	found := Match{Element: best[0].doc.Element(best[0].Matches[0].ID)}
	for _, frame := range best {
		found.Count += frame.Count
	}
	if found.Count > 1 && best[0].ByName {
		return found, f.ambiguous(target, best, found.Count)
	}
	return found, nil
}

func (f *Finder) notFound(target Target) error {
	if label, _ := f.expandLabel(target.Selector); label != nil {
		return errcode.Errorf(errcode.SelectorNotFound,
			"the marker %s stands for %s, which matches nothing here; for text of that name, write text=%s",
			textfmt.Quote(label.Name), textfmt.Quote(textfmt.Shorten(label.Selector, 200)), label.Name)
	}
	return errcode.Suggest(errcode.SeeElements, errcode.Errorf(errcode.SelectorNotFound, "nothing matches %s", target))
}

// query returns the frames that have the best reading of a selector.
func (f *Finder) query(ctx context.Context, selector string, intent Intent) ([]frameMatches, error) {
	label, selector := f.expandLabel(selector)
	var frames []frameMatches
	for _, doc := range f.Page.ScopeFrame().LoadedDocuments() {
		frames = append(frames, frameMatches{doc: doc})
	}
	ask := func(ctx context.Context, frame *frameMatches) error {
		if err := f.Snapshots.FindListeners(ctx, frame.doc); err != nil {
			return err
		}
		return frame.doc.Call(ctx, frame, "locate", selector, intent)
	}
	var asking sync.WaitGroup
	limited, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	for i := 1; i < len(frames); i++ {
		asking.Go(func() { _ = ask(limited, &frames[i]) }) // a frame that does not answer holds no match
	}
	err := ask(ctx, &frames[0])
	asking.Wait()
	if err != nil {
		return nil, err
	}
	if problem := frames[0].Malformed; problem != "" {
		return nil, errcode.Invalid("the selector %s is malformed: %s", textfmt.Quote(textfmt.Shorten(selector, 200)),
			textfmt.Shorten(problem, 200))
	}
	frames = slices.DeleteFunc(frames, func(frame frameMatches) bool {
		return len(frame.Matches) == 0 || label != nil && label.Frame != frame.doc.Frame.Path()
	})
	if len(frames) == 0 {
		return nil, nil
	}
	best := slices.MinFunc(frames, func(a, b frameMatches) int { return a.order() - b.order() }).order()
	return slices.DeleteFunc(frames, func(frame frameMatches) bool { return frame.order() != best }), nil
}

func (f *Finder) ambiguous(target Target, frames []frameMatches, count int) error {
	var listed []string
	for _, frame := range frames {
		for _, match := range frame.Matches {
			entry := fmt.Sprintf("%d is %s", f.Refs.Of(frame.doc.Element(match.ID), match.Title), match.Title)
			if match.After != "" {
				entry += " after " + match.After
			}
			listed = append(listed, entry)
		}
	}
	choices := strings.Join(listed[:min(len(listed), maxListed)], "; ")
	return errcode.Errorf(errcode.Ambiguous, "%s fits %d elements; choose by number: %s", target, count, choices)
}

// Expand puts a label's selector in place of its name, which may be followed by >> and more.
func (f *Finder) Expand(selector string) string {
	_, expanded := f.expandLabel(selector)
	return expanded
}

func (f *Finder) expandLabel(selector string) (*snapshot.Label, string) {
	first, _, _ := strings.Cut(selector, " >> ")
	name := strings.TrimPrefix(first, LabelPrefix)
	for _, label := range f.Snapshots.Labels() {
		if label.Name == name || textfmt.Quote(label.Name) == name && name != first {
			return &label, label.Selector + selector[len(first):]
		}
	}
	return nil, selector
}

// IsVisible reports whether a selector matches something visible now.
func (f *Finder) IsVisible(ctx context.Context, selector string) (bool, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) (bool, error) {
		frames, err := f.query(ctx, selector, Any)
		return len(frames) > 0 && frames[0].Visible, err
	})
}

// Count counts what a selector matches now.
func (f *Finder) Count(ctx context.Context, selector string) (int, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) (count int, err error) {
		frames, err := f.query(ctx, selector, Any)
		for _, frame := range frames {
			count += frame.Count
		}
		return count, err
	})
}

// A Listed is an element in a list. Its key stays the same for as long as the element does.
type Listed struct{ Text, Key string }

// List returns the elements that a selector matches in the page itself, or in the frame that was entered.
func (f *Finder) List(ctx context.Context, selector string) ([]Listed, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) (listed []Listed, err error) {
		if _, err := f.query(ctx, selector, Any); err != nil { // it explains a malformed selector
			return nil, err
		}
		err = f.Page.ScopeFrame().Document().Call(ctx, &listed, "listed", f.Expand(selector))
		return listed, err
	})
}
