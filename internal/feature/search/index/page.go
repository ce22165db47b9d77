// Package index ranks pages by keywords (BM25) and by meaning (an exact scan of int8 vectors).
//
// Each page carries its own postings and vectors, and a search is given the pages that it may see.
// So dropping a page costs nothing, and no page affects the scores of someone who cannot see it.
package index

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/deckhand/deckhand/internal/feature/search/kernel"
)

// MaxEmbedded is how many of a page's passages get a vector. Later ones are found by keywords.
const MaxEmbedded = 100

// A Page is the text of one reading, which never changes, and the vectors made of it so far.
type Page struct {
	URL, Title string
	// Passages starts with the title, if there is one.
	Passages []string

	keywords func() keywords

	mu      sync.RWMutex
	vectors map[string]*Vectors // by model
}

// keywords holds a page's terms in order, and how often each occurs.
type keywords struct {
	terms  []term
	counts []uint16
	length int
}

// Vectors are one model's view of a page: a row for each passage.
type Vectors struct {
	Rows []int8
	// Scales says what a unit of each row is worth, and is 0 for a row that is still missing.
	Scales []float32
}

// NewPage cuts a page's text into passages.
func NewPage(url, title, text string) *Page {
	passages := Passages(text)
	if title != "" {
		passages = slices.Insert(passages, 0, title)
	}
	return PageOf(url, title, passages)
}

// PageOf makes a page again from what it held.
func PageOf(url, title string, passages []string) *Page {
	p := &Page{URL: url, Title: title, Passages: passages, vectors: map[string]*Vectors{}}
	p.keywords = sync.OnceValue(p.countTerms)
	return p
}

func (p *Page) countTerms() (k keywords) {
	var all []term
	for _, passage := range p.Passages {
		all = append(all, terms(passage, false)...)
	}
	slices.Sort(all)
	for i, t := range all {
		if i == 0 || t != all[i-1] {
			k.terms, k.counts = append(k.terms, t), append(k.counts, 0)
		}
		if count := &k.counts[len(k.counts)-1]; *count < math.MaxUint16 {
			*count++
		}
	}
	k.length = len(all)
	return k
}

func (k keywords) count(t term) float64 {
	if at, found := slices.BinarySearch(k.terms, t); found {
		return float64(k.counts[at])
	}
	return 0
}

// Equal reports whether two readings found the same. other may be nil.
func (p *Page) Equal(other *Page) bool {
	return other != nil && p.URL == other.URL && p.Title == other.Title && slices.Equal(p.Passages, other.Passages)
}

// Embeddable is how many passages get a vector in the end.
func (p *Page) Embeddable() int { return min(len(p.Passages), MaxEmbedded) }

// Missing lists the passages that still lack a model's vector.
func (p *Page) Missing(model string) (passages []int) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	for i := range p.Embeddable() {
		if v := p.vectors[model]; v == nil || v.Scales[i] == 0 {
			passages = append(passages, i)
		}
	}
	return passages
}

// SetVector stores a passage's vector.
func (p *Page) SetVector(model string, passage int, vector []float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	v := p.room(model, len(vector))
	v.Scales[passage] = kernel.Quantise(v.row(passage), vector, math.MaxInt8)
}

func (p *Page) room(model string, width int) *Vectors {
	if v := p.vectors[model]; v == nil || v.width() != width {
		p.vectors[model] = &Vectors{make([]int8, p.Embeddable()*width), make([]float32, p.Embeddable())}
	}
	return p.vectors[model]
}

func (v *Vectors) width() int       { return len(v.Rows) / len(v.Scales) }
func (v *Vectors) row(i int) []int8 { return v.Rows[i*v.width():][:v.width()] }

// Vectors returns a copy of them all, by model.
func (p *Page) Vectors() map[string]Vectors {
	p.mu.RLock()
	defer p.mu.RUnlock()
	all := map[string]Vectors{}
	for model, v := range p.vectors {
		all[model] = Vectors{slices.Clone(v.Rows), slices.Clone(v.Scales)}
	}
	return all
}

// Restore takes back what Vectors returned, unless that cannot be this page's.
func (p *Page) Restore(model string, v Vectors) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(v.Scales); n > 0 && n == p.Embeddable() && len(v.Rows)%n == 0 {
		p.vectors[model] = &v
	}
}

// Inherit takes the vectors of the passages that an earlier reading had too. That may be nil.
func (p *Page) Inherit(earlier *Page) {
	if earlier == nil {
		return
	}
	all := earlier.Vectors()
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, passage := range p.Passages[:p.Embeddable()] {
		was := slices.Index(earlier.Passages[:earlier.Embeddable()], passage)
		for model, old := range all {
			if was >= 0 && old.Scales[was] != 0 {
				v := p.room(model, old.width())
				v.Scales[i] = old.Scales[was]
				copy(v.row(i), old.row(was))
			}
		}
	}
}

// cosines compares each passage that has a vector with a query's. The result is valid until the next call with s.
func (p *Page) cosines(s *scan) []float32 {
	p.mu.RLock()
	defer p.mu.RUnlock()
	v := p.vectors[s.model]
	if v == nil || v.width() != len(s.query) {
		return nil
	}
	kernel.Dots(s.dots[:len(v.Scales)], v.Rows, s.query)
	for i, scale := range v.Scales {
		s.cosines[i] = float32(s.dots[i]) * scale * s.scale
	}
	return s.cosines[:len(v.Scales)]
}

// A scan is a query's vector, with room for one page's results.
type scan struct {
	model   string
	query   []int16
	scale   float32
	dots    [MaxEmbedded]int32
	cosines [MaxEmbedded]float32
}

func newScan(q Query) *scan {
	s := &scan{model: q.Model, query: make([]int16, len(q.Vector))}
	s.scale = kernel.Quantise(s.query, q.Vector, kernel.QueryRange)
	return s
}

func (s *scan) nearest(p *Page) (cosine float32) {
	for _, value := range p.cosines(s) {
		if cmp.Less(cosine, value) {
			cosine = value
		}
	}
	return cosine
}
