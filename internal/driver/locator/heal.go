package locator

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// While the page is busy, the element itself may still come, so one that has changed is taken only after this long.
const healDelay = 4 * time.Second

// A Healed is a described element that was found although it has changed.
type Healed struct {
	Wanted Description
	// Changed names the traits that differ, and Found is the element's role and name now.
	Changed []string
	Found   string
}

// heal finds the one element that a description clearly means. key names it in the log.
func (f *Finder) heal(ctx context.Context, wanted Description, log *Log, key string) (Match, error) {
	all, err := f.candidates(ctx, wanted)
	if err == nil && len(wanted.choose(all)) == 0 {
		// It may be in a closed shadow root, which only a snapshot finds.
		_, err = f.Snapshots.TakePage(ctx)
		if err == nil {
			all, err = f.candidates(ctx, wanted)
		}
	}
	if err != nil && !errors.Is(err, page.ErrGone) {
		return Match{}, err
	}
	if log.firstTried[key].IsZero() {
		log.firstTried[key] = time.Now()
	}
	missing, best := errcode.Errorf(errcode.SelectorNotFound, "nothing on the page is clearly %s", wanted), wanted.choose(all)
	if len(best) == 0 {
		return Match{}, Retryable(missing)
	}
	found, changed := Match{Element: best[0].element(), Count: 1}, wanted.differences(best[0])
	if (len(best) > 1 || changed != nil) && f.IsBusy() && time.Since(log.firstTried[key]) < healDelay {
		return Match{}, RetryableError{Err: missing, Transient: true}
	}
	if len(best) > 1 {
		return found, f.severalFit(wanted, best)
	}
	if wanted.Words != "" {
		var holdsWords bool
		if err := found.Call(ctx, &holdsWords, "aimAtWords", wanted.Words); err != nil || !holdsWords {
			return Match{}, Retryable(errcode.Errorf(errcode.SelectorNotFound, "%s does not show %s", wanted, textfmt.Quote(wanted.Words)))
		}
	}
	delete(log.healed, key)
	if changed != nil {
		log.healed[key] = Healed{Wanted: wanted, Changed: changed, Found: best[0].title()}
	}
	return found, nil
}

func (c candidate) element() page.Element { return c.doc.Element(c.Key) }

func (f *Finder) severalFit(wanted Description, fitting []candidate) error {
	var listed []string
	for _, c := range fitting[:min(len(fitting), maxListed)] {
		listed = append(listed, f.entryFor(c))
	}
	return errcode.Errorf(errcode.Ambiguous,
		"%s fits %d elements, so none was chosen: %s", wanted, len(fitting), strings.Join(listed, "; "))
}

func (f *Finder) candidates(ctx context.Context, wanted Description) ([]candidate, error) {
	documents := f.Page.ScopeFrame().LoadedDocuments()
	all, err := f.candidatesIn(ctx, documents[0], wanted)
	if err != nil {
		return nil, err
	}
	for _, doc := range documents[1:] {
		limited, cancel := context.WithTimeout(ctx, page.FrameTimeout)
		found, _ := f.candidatesIn(limited, doc, wanted) // a frame that does not answer holds no match
		cancel()
		all = append(all, found...)
	}
	return all, nil
}

func (f *Finder) candidatesIn(ctx context.Context, doc *page.Document, wanted Description) ([]candidate, error) {
	if err := f.Snapshots.FindListeners(ctx, doc); err != nil {
		return nil, err
	}
	var answer struct {
		Malformed  bool
		Candidates []candidate
	}
	if err := doc.Call(ctx, &answer, "candidatesFor", wanted); err != nil {
		return nil, err
	}
	if answer.Malformed {
		return nil, errcode.Invalid("the target's css, %s, is malformed", textfmt.Quote(textfmt.Shorten(wanted.CSS, 200)))
	}
	frame := doc.Frame.Path()
	for i := range answer.Candidates {
		answer.Candidates[i].doc, answer.Candidates[i].frame = doc, frame
	}
	return answer.Candidates, nil
}
