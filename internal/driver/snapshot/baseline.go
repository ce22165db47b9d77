package snapshot

import (
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/page"
)

const maxSurroundLines = 2000

// A Baseline is what a page's caller knows of it: the last snapshot, and the lines that it has been shown.
type Baseline struct {
	refs *Refs

	mu       sync.Mutex
	last     *Snapshot
	filled   []page.Element
	shown    map[lineKey]bool // of the last snapshot's document
	surround map[string]bool  // by origin and text
}

// NewBaseline returns one that knows nothing yet.
func NewBaseline(refs *Refs) *Baseline {
	return &Baseline{refs: refs, shown: map[lineKey]bool{}, surround: map[string]bool{}}
}

// Set makes s what later changes are measured against.
func (b *Baseline) Set(s *Snapshot) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.set(s)
}

func (b *Baseline) set(s *Snapshot) {
	if b.last == nil || b.last.Doc != s.Doc || len(b.shown) > maxRefs {
		clear(b.shown)
	}
	b.last, b.filled = s, nil
	b.refs.prune(s)
}

// Advance diffs s against the baseline, and makes it the new one. It leaves out the controls that have only come
// because the pointer rests on their row, unless that is what was asked for.
func (b *Baseline) Advance(s *Snapshot, withHovered bool) *Diff {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !withHovered && slices.ContainsFunc(s.Lines, func(line Line) bool { return line.Has(Hovered) }) {
		s.Lines = slices.DeleteFunc(s.Lines, func(line Line) bool { return line.Has(Hovered) && line.IsControl() && !b.had(line) })
	}
	diff := Compare(b.withoutUnshownBehindDialog(s), s, b.filled)
	b.set(s)
	return diff
}

func (b *Baseline) had(line Line) bool {
	return b.last != nil && slices.ContainsFunc(b.last.Lines, func(old Line) bool { return old.Element == line.Element })
}

// withoutUnshownBehindDialog makes a page new when the dialog closes that has hidden it from the start.
// Of a page that was partly shown, it drops the lines in view that were not, so that the diff adds them.
func (b *Baseline) withoutUnshownBehindDialog(now *Snapshot) *Snapshot {
	if b.last == nil || !slices.ContainsFunc(b.last.Lines, isBlocked) || slices.ContainsFunc(now.Lines, isBlocked) {
		return b.last
	}
	if !slices.ContainsFunc(b.last.Lines, func(line Line) bool { return isBlocked(line) && b.shown[line.key()] }) {
		return nil
	}
	rest := *b.last
	rest.Lines = slices.DeleteFunc(slices.Clone(rest.Lines), func(line Line) bool {
		return isBlocked(line) && line.InViewport() && !b.shown[line.key()] && !line.Has(Surround)
	})
	return &rest
}

// Reset makes the next diff a new page.
func (b *Baseline) Reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.last = nil
}

// ForgetUnshown drops the lines that are in the viewport of s and have never been shown, so that the next diff adds them.
func (b *Baseline) ForgetUnshown(s *Snapshot) {
	inViewport := map[lineKey]bool{}
	for _, line := range s.Lines {
		if line.InViewport() {
			inViewport[line.key()] = true
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.last == nil {
		return
	}
	rest := *b.last
	rest.Lines = slices.DeleteFunc(slices.Clone(rest.Lines), func(line Line) bool { return inViewport[line.key()] && !b.shown[line.key()] })
	b.last = &rest
}

// NoteFilled keeps the new values of fields out of the next diff, since their action has reported them.
func (b *Baseline) NoteFilled(fields []page.Element) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.filled = append(b.filled, fields...)
}

// VisibleDocuments lists the documents that had a line in the viewport.
func (b *Baseline) VisibleDocuments() (documents []*page.Document) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.last == nil {
		return nil
	}
	for _, line := range b.last.Lines {
		if line.InViewport() && !slices.Contains(documents, line.Doc) {
			documents = append(documents, line.Doc)
		}
	}
	return documents
}

// Show records that the caller gets to see a line, and returns its ref, or 0 for a text.
func (b *Baseline) Show(line Line) (ref int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.shown) <= maxRefs {
		b.shown[line.key()] = true
	}
	if line.Has(Surround) {
		if len(b.surround) > maxSurroundLines {
			clear(b.surround)
		}
		b.surround[line.Doc.Origin+line.Text] = true
	}
	if !line.IsControl() {
		return 0
	}
	return b.refs.Of(line.Element, line.Text)
}

// IsRepeated reports whether a line belongs to a header or footer that the caller has seen on another page of the site.
func (b *Baseline) IsRepeated(line Line) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return line.Repeats || line.Flags&(Surround|Field|Live) == Surround && b.surround[line.Doc.Origin+line.Text]
}
