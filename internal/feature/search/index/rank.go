package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// BM25's usual constants.
	saturation   = 1.2
	lengthWeight = 0.75
	// keywordShare is the part of a fused score that keywords decide. Scores are added, not ranks:
	// a query in another language than its page matches only stray words, and by rank the best of
	// those would count as much as a true match.
	keywordShare = 0.35
	// Below this cosine a passage has nothing to do with the query.
	minCosine = 0.2
	// A keyword score below this comes from words that nearly every page has.
	minKeywordScore = 0.01
	// A page that scores less than this part of the best one's score is not worth a reader's time.
	minShareOfBest = 0.5
)

// A Query is what is looked for. Without a vector, keywords alone decide.
type Query struct {
	Text   string
	Model  string
	Vector []float32
	Limit  int
}

// A Hit is a page that matches.
type Hit struct {
	// Place is the page's among those that were searched.
	Place int
	// Score is between 0 and 1.
	Score float64
	// Passage is the part of the text that matches best. It is "" if the page has only a title.
	Passage string
	// ByTitle says that the title matches better still.
	ByTitle bool
}

// Search returns the best pages, best first.
func Search(pages []*Page, q Query) []Hit {
	words, vectors := weigh(pages, q.Text), newScan(q)
	var hits []Hit
	for i, p := range pages {
		if keyword, cosine := words.score(p), vectors.nearest(p); keyword >= minKeywordScore || cosine >= minCosine {
			hits = append(hits, Hit{Place: i, Score: q.fuse(keyword, cosine)})
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	hits = hits[:min(len(hits), q.Limit)]
	for i := range hits {
		if hits[i].Score < minShareOfBest*hits[0].Score {
			return hits[:i]
		}
		hits[i].Passage, hits[i].ByTitle = q.bestPassage(pages[hits[i].Place], words, vectors)
	}
	return hits
}

func (q Query) fuse(keyword float64, cosine float32) float64 {
	if q.Vector == nil {
		return keyword
	}
	return keywordShare*keyword + (1-keywordShare)*min(float64(cosine), 1)
}

func (q Query) bestPassage(p *Page, words weighted, vectors *scan) (passage string, byTitle bool) {
	cosines, best, ofTitle := p.cosines(vectors), math.Inf(-1), math.Inf(-1)
	for i, text := range p.Passages {
		var cosine float32
		if i < len(cosines) {
			cosine = cosines[i]
		}
		score := q.fuse(words.coverage(text), cosine)
		if i == 0 && p.Title != "" {
			ofTitle = score
		} else if score > best {
			passage, best = text, score
		}
	}
	return passage, ofTitle > best
}

// weighted is a query's terms, each with its share of their inverse document frequency.
type weighted struct {
	terms      []term
	shares     []float64
	meanLength float64
}

func weigh(pages []*Page, query string) weighted {
	w := weighted{terms: slices.Compact(slices.Sorted(slices.Values(terms(query, true))))}
	w.shares = make([]float64, len(w.terms))
	holders, all := make([]float64, len(w.terms)), float64(len(pages))
	for _, p := range pages {
		k := p.keywords()
		w.meanLength += float64(k.length) / all
		for i, t := range w.terms {
			holders[i] += min(k.count(t), 1)
		}
	}
	var total float64
	for i, n := range holders {
		n = max(n, 1) // a word that no page has weighs no more than the rarest that one has
		w.shares[i] = math.Log(1 + (all-n+0.5)/(n+0.5))
		total += w.shares[i]
	}
	for i := range w.shares {
		w.shares[i] /= total
	}
	return w
}

// score is BM25, as a part of the most that any page could get.
func (w weighted) score(p *Page) (score float64) {
	k := p.keywords()
	for i, t := range w.terms {
		if count := k.count(t); count > 0 {
			score += w.shares[i] * count / (count + saturation*(1-lengthWeight+lengthWeight*float64(k.length)/w.meanLength))
		}
	}
	return score
}

// coverage is how much of the query a text holds.
func (w weighted) coverage(text string) (share float64) {
	held := terms(text, false)
	for i, t := range w.terms {
		if slices.Contains(held, t) {
			share += w.shares[i]
		}
	}
	return share
}

// Excerpt shortens a passage to about size bytes, from the sentence that has most of the query's words.
func Excerpt(passage, query string, size int) string {
	words, parts := weigh([]*Page{PageOf("", "", nil)}, query), sentences(passage)
	first, best := 0, 0.0
	for i, sentence := range parts {
		if share := words.coverage(sentence); share > best {
			first, best = i, share
		}
	}
	text := strings.Join(parts[first:], "")
	for ; first > 0 && len(parts[first-1])+len(text) <= size; first-- {
		text = parts[first-1] + text
	}
	text = strings.TrimSpace(text)
	if len(text) > size {
		return strings.TrimSpace(text[:pauseIn(text, size)]) + "…"
	}
	return text
}
