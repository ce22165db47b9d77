package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// A Target is a number from a snapshot, or a selector. The zero value is none.
type Target struct {
	Index    *int
	Selector string
	found    element  // in place of both, for an element that an action came upon itself
	locator  *Locator // in place of Selector, which then only names it
}

// IsZero reports whether no target was given.
func (t Target) IsZero() bool { return t == Target{} }

func (t Target) String() string {
	if t.Index != nil {
		return fmt.Sprintf("number %d", *t.Index)
	}
	if t.locator != nil {
		return t.locator.Words
	}
	if described, is := describedBy(t.Selector); is {
		return described.String()
	}
	return textfmt.Quote(textfmt.Shorten(t.Selector, 200))
}

// Patience is how long to wait for a target.
type Patience struct {
	Limit time.Duration
	// Exact keeps to the limit even while the page is visibly at work.
	Exact bool
}

const (
	busyPatience = 15 * time.Second
	// CSS and other frames change a page without a mutation, so a wait also looks this often.
	lookAgainMillis = 200
)

// An obstacle is a failure that waiting may cure.
type obstacle struct {
	error
	passing bool // known to end by itself
}

func (o obstacle) Unwrap() error { return o.error }

// persist repeats attempt after each change to the page, while it meets obstacles and patience lasts.
func (p *Page) persist(ctx context.Context, patience Patience, attempt func() error) error {
	for began := time.Now(); ; {
		err := attempt()
		inTheWay, curable := errors.AsType[obstacle](err)
		if !curable {
			return err
		}
		waited := time.Since(began)
		if waited >= patience.Limit && (patience.Exact || waited >= busyPatience || !inTheWay.passing && !p.isBusy()) {
			return inTheWay.error
		}
		if err := p.nextChange(ctx); err != nil {
			return err
		}
	}
}

func (p *Page) nextChange(ctx context.Context) error {
	if p.IsLoading() {
		return p.waitFor(ctx, lookAgainMillis*time.Millisecond, func() bool { return p.main.going == nil })
	}
	if err := p.mainDocument().call(ctx, nil, "nextChange", lookAgainMillis); !errors.Is(err, errGone) {
		return err
	}
	return nil
}

// IsLoading reports whether the tab is waiting for a server's page. Anyone may call it.
func (p *Page) IsLoading() bool {
	return locked(p, func() bool { return p.main.going != nil && p.main.going.started })
}

// A match is what a target stands for.
type match struct {
	element
	count   int // of the elements that a CSS selector matched
	visible bool
}

type location struct {
	doc             *document
	Malformed       string
	Rank, Count     int
	ByName, Visible bool
	Matches         []struct {
		ID           int
		Title, After string
	}
}

// resolveAsGiven is resolve for a number or an ordinary selector.
func (p *Page) resolveAsGiven(ctx context.Context, target Target, intent string) (match, error) {
	switch {
	case target.found.doc != nil:
		return match{element: target.found}, nil
	case target.locator != nil:
		return p.resolveLocator(ctx, target.locator)
	case target.Index != nil:
		return p.numbered(ctx, target)
	}
	best, err := p.locate(ctx, target.Selector, intent)
	if err == nil && len(best) == 0 {
		// It may be in a closed shadow root that no look has come upon yet.
		if _, err = p.look(ctx, element{}); err == nil {
			best, err = p.locate(ctx, target.Selector, intent)
		}
	}
	if err != nil && !errors.Is(err, errGone) {
		return match{}, err
	}
	if marker, _ := p.markerNamed(target.Selector); len(best) == 0 && marker != nil {
		return match{}, obstacle{error: marker.missing()}
	}
	if len(best) == 0 {
		return match{}, obstacle{error: errcode.Errorf(errcode.SelectorNotFound, "nothing matches %s; %s shows what is there", target, command.Mention("snapshot"))}
	}
	found := match{element: element{best[0].doc, best[0].Matches[0].ID}, visible: best[0].Visible}
	for _, l := range best {
		found.count += l.Count
	}
	if found.count > 1 && best[0].ByName {
		return found, p.ambiguous(target, best, found.count)
	}
	return found, nil
}

// locate returns the frames that have the best reading of a selector.
func (p *Page) locate(ctx context.Context, selector, intent string) ([]location, error) {
	var locations []location
	marker, selector := p.markerNamed(selector)
	p.mu.Lock()
	for i, f := range p.top().below() {
		if i == 0 || f.going == nil && !f.doc.unreachable {
			locations = append(locations, location{doc: f.doc})
		}
	}
	p.mu.Unlock()
	ask := func(ctx context.Context, l *location) error {
		if err := l.doc.learnListeners(ctx); err != nil {
			return err
		}
		return l.doc.call(ctx, l, "locate", selector, intent)
	}
	var frames sync.WaitGroup
	limited, cancel := context.WithTimeout(ctx, frameAnswerLimit)
	defer cancel()
	for i := range locations[1:] {
		frames.Go(func() { _ = ask(limited, &locations[i+1]) }) // a frame that does not answer holds no match
	}
	err := ask(ctx, &locations[0])
	if frames.Wait(); err != nil {
		return nil, err
	}
	if problem := locations[0].Malformed; problem != "" {
		return nil, errcode.Invalid("the selector %s is malformed: %s", textfmt.Quote(textfmt.Shorten(selector, 200)), textfmt.Shorten(problem, 200))
	}
	locations = slices.DeleteFunc(locations, func(l location) bool {
		return len(l.Matches) == 0 || marker != nil && marker.Frame != l.doc.framePath()
	})
	order := func(l location) int {
		if l.Visible {
			return l.Rank
		}
		return l.Rank + 100
	}
	slices.SortStableFunc(locations, func(a, b location) int { return order(a) - order(b) })
	if len(locations) > 1 {
		best := order(locations[0])
		locations = slices.DeleteFunc(locations, func(l location) bool { return order(l) != best })
	}
	return locations, nil
}

func (p *Page) ambiguous(target Target, locations []location, count int) error {
	var candidates []string
	for _, l := range locations {
		for _, m := range l.Matches {
			candidate := fmt.Sprintf("%d is %s", p.options.Numbers.of(line{element: element{l.doc, m.ID}, text: m.Title}), m.Title)
			if m.After != "" {
				candidate += " after " + m.After
			}
			candidates = append(candidates, candidate)
		}
	}
	return errcode.Errorf(errcode.Ambiguous, "%s fits %d elements; choose by number: %s", target, count, strings.Join(candidates[:min(len(candidates), 8)], "; "))
}

func (p *Page) numbered(ctx context.Context, target Target) (match, error) {
	l, issued := p.options.Numbers.lookup(*target.Index)
	switch {
	case !issued:
		return match{}, errcode.Errorf(errcode.StaleRef, "no element has had %s in this session; %s shows the numbers", target, command.Mention("snapshot"))
	case l.doc == nil || l.doc.life.Err() != nil:
		return match{}, p.stale(ctx, target)
	case l.doc.page != p:
		return match{}, errcode.Errorf(errcode.StaleRef, "%s is in another tab, %s; go there with %s", target, textfmt.Shorten(l.doc.page.URL(), 100), command.Mention("switch-tab"))
	}
	return match{element: l.element, visible: true}, nil
}

// staleIfGone words the loss of an element: a selector may match again, but a number never does.
func (p *Page) staleIfGone(ctx context.Context, target Target, err error) error {
	if errors.Is(err, errGone) && target.Index != nil {
		return p.stale(ctx, target)
	}
	return err
}

func (p *Page) stale(ctx context.Context, target Target) error {
	old, _ := p.options.Numbers.lookup(*target.Index)
	message, remedy := target.String()+" is gone", "look again with "+command.Mention("snapshot")
	if old.doc == nil {
		return errcode.Errorf(errcode.StaleRef, "%s; %s", message, remedy)
	}
	message = fmt.Sprintf("%s, %s, is gone or now stands for something else", target, old.title())
	v, err := p.look(ctx, element{})
	if err != nil {
		return errcode.Errorf(errcode.StaleRef, "%s; %s", message, remedy)
	}
	alike := slices.DeleteFunc(v.lines, func(l line) bool { return l.id == 0 || l.title() != old.title() })
	if len(alike) == 1 {
		remedy = fmt.Sprintf("the likeliest replacement is number %d, of the same name", p.options.Numbers.of(alike[0]))
	} else if len(alike) > 1 {
		remedy = fmt.Sprintf("%d elements have that name now, so %s", len(alike), remedy)
	}
	return errcode.Errorf(errcode.StaleRef, "%s; %s", message, remedy)
}

// scopeOf waits for a target that is only read. With none, it is the whole document.
func (p *Page) scopeOf(ctx context.Context, target Target, patience Patience) (element, error) {
	if target.IsZero() {
		return element{doc: p.topDocument()}, nil
	}
	var found match
	err := p.persist(ctx, patience, func() (err error) {
		found, err = p.resolve(ctx, target, "")
		return err
	})
	return found.element, err
}

// readTarget is read for work on one element, or on the whole document.
func readTarget[T any](ctx context.Context, p *Page, target Target, patience Patience, work func(context.Context, element) (T, error)) (T, error) {
	return read(ctx, p, func(ctx context.Context) (result T, err error) {
		scope, err := p.scopeOf(ctx, target, patience)
		if err == nil {
			result, err = work(ctx, scope)
		}
		return result, p.staleIfGone(ctx, target, err)
	})
}
