// Package locator finds the element that a target means, describes it, and finds it again after its page has changed.
package locator

import (
	"context"
	"errors"
	"fmt"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// A Target is a ref from a snapshot, or a selector. The zero value is none.
type Target struct {
	Ref      *int
	Selector string

	element page.Element // in place of both
	chain   *Chain       // in place of Selector, which then only names it
}

// Of is the target for an element that has been found already.
func Of(element page.Element) Target { return Target{element: element} }

// IsZero reports whether no target was given.
func (t Target) IsZero() bool { return t == Target{} }

func (t Target) String() string {
	if t.Ref != nil {
		return fmt.Sprintf("number %d", *t.Ref)
	}
	if t.chain != nil {
		return t.chain.Source
	}
	if description, ok := parseDescription(t.Selector); ok {
		return description.String()
	}
	return textfmt.Quote(textfmt.Shorten(t.Selector, 200))
}

// An Intent is what will be done to an element. Among elements of one name, it prefers those that allow it.
type Intent string

// The intents.
const (
	Any      Intent = ""
	ToFill   Intent = "fill"
	ToSelect Intent = "select"
	ToCheck  Intent = "check"
)

// A Match is the element that a target stands for.
type Match struct {
	page.Element
	// Count is how many elements a CSS selector matched.
	Count int
}

// A Finder resolves targets in one page.
type Finder struct {
	Page      *page.Page
	Snapshots *snapshot.Taker
	Refs      *snapshot.Refs
	// IsBusy reports whether the page is waiting for something that may change it.
	IsBusy func() bool
}

// Resolve looks for a target once. Under [WithLog] it describes the element before anything is done to it.
func (f *Finder) Resolve(ctx context.Context, target Target, intent Intent) (Match, error) {
	log, isLogged := LogOf(ctx)
	if wanted, ok := parseDescription(target.Selector); ok {
		found, err := f.heal(ctx, wanted, log, target.Selector)
		if err == nil {
			log.Described[target.Selector] = Described{Description: wanted, Concealed: isConcealed(ctx, found.Element)}
		}
		return found, err
	}
	found, err := f.resolveAsGiven(ctx, target, intent)
	if err == nil && isLogged {
		log.describe(ctx, target, found.Element)
	}
	return found, err
}

func (f *Finder) resolveAsGiven(ctx context.Context, target Target, intent Intent) (Match, error) {
	switch {
	case target.element.Doc != nil:
		return Match{Element: target.element}, nil
	case target.chain != nil:
		return f.resolveChain(ctx, target.chain)
	case target.Ref != nil:
		return f.resolveRef(ctx, target)
	}
	return f.resolveSelector(ctx, target, intent)
}

// Scope waits for a target that is only read. With none, it is the whole document.
func (f *Finder) Scope(ctx context.Context, target Target, timeout Timeout) (page.Element, error) {
	if target.IsZero() {
		return f.Page.ScopeFrame().Document().Root(), nil
	}
	var found Match
	err := f.Retry(ctx, timeout, func() (err error) {
		found, err = f.Resolve(ctx, target, Any)
		return err
	})
	return found.Element, err
}

// Read is [page.Read] for work on one element, or on the whole document.
func Read[T any](
	ctx context.Context, f *Finder, target Target, timeout Timeout, work func(context.Context, page.Element) (T, error),
) (T, error) {
	return page.Read(ctx, f.Page, func(ctx context.Context) (result T, err error) {
		scope, err := f.Scope(ctx, target, timeout)
		if err == nil {
			result, err = work(ctx, scope)
		}
		return result, f.StaleIfGone(ctx, target, err)
	})
}

// A State is whether an element can be seen and used.
type State struct{ Visible, Disabled bool }

// StateOf returns no element for a target that matches nothing now.
func (f *Finder) StateOf(ctx context.Context, target Target) (state State, _ page.Element, err error) {
	found, err := f.Resolve(ctx, target, Any)
	switch errcode.Of(err) {
	case "", errcode.Ambiguous:
		err = found.Call(ctx, &state, "state")
	case errcode.SelectorNotFound:
		return state, page.Element{}, nil
	case errcode.StaleRef:
		if target.Ref != nil && f.wasIssuedHere(*target.Ref) {
			return state, page.Element{}, nil
		}
	}
	if errors.Is(err, page.ErrGone) {
		return state, page.Element{}, nil
	}
	return state, found.Element, err
}
