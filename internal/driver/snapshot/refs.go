package snapshot

import (
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	// The refs of this many replaced documents are still recognised, to suggest a replacement.
	maxGoneDocuments = 4
	// A long-lived document forgets the refs that it no longer shows once it has this many.
	maxRefs = 20000
)

// Refs hands out the numbers by which one session's callers name elements, and never one twice. The zero value is ready to use.
type Refs struct {
	mu        sync.Mutex
	last      int
	lines     map[int]Line
	byElement map[*page.Document]map[int]int
	documents []*page.Document // the keys of byElement, oldest first
}

// Of gives an element its ref when it is first shown, so that refs stay short. text is its line.
func (r *Refs) Of(element page.Element, text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lines == nil {
		r.lines, r.byElement = map[int]Line{}, map[*page.Document]map[int]int{}
	}
	if r.byElement[element.Doc] == nil {
		r.dropGoneDocuments()
		r.byElement[element.Doc] = map[int]int{}
		r.documents = append(r.documents, element.Doc)
	}
	refs := r.byElement[element.Doc]
	if refs[element.ID] == 0 {
		r.last++
		refs[element.ID] = r.last
	}
	ref := refs[element.ID]
	if r.lines[ref].Text != text {
		// A copy, or the ref would keep the text of a whole snapshot alive.
		r.lines[ref] = Line{Element: element, Text: strings.Clone(text)}
	}
	return ref
}

// Lookup returns the line that had a ref, which has no document once it is forgotten, and whether the ref was ever issued.
func (r *Refs) Lookup(ref int) (line Line, issued bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lines[ref], ref > 0 && ref <= r.last
}

// PageOf returns the page whose element has a ref, or nil.
func (r *Refs) PageOf(ref int) *page.Page {
	if line, _ := r.Lookup(ref); line.Doc != nil {
		return line.Doc.Page
	}
	return nil
}

func (r *Refs) dropGoneDocuments() {
	gone := slices.DeleteFunc(slices.Clone(r.documents), func(doc *page.Document) bool { return !doc.IsGone() })
	for _, doc := range gone[:max(len(gone)-maxGoneDocuments, 0)] {
		for _, ref := range r.byElement[doc] {
			delete(r.lines, ref)
		}
		delete(r.byElement, doc)
	}
	r.documents = slices.DeleteFunc(r.documents, func(doc *page.Document) bool { return r.byElement[doc] == nil })
}

func (r *Refs) prune(s *Snapshot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	refs := r.byElement[s.Doc]
	if len(refs) < maxRefs+len(s.Lines) {
		return
	}
	present := map[page.Element]bool{}
	for _, line := range s.Lines {
		present[line.Element] = true
	}
	for id, ref := range refs {
		if !present[s.Doc.Element(id)] {
			delete(refs, id)
			delete(r.lines, ref)
		}
	}
}
