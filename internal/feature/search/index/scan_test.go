package index

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

const (
	width           = 384
	passagesPerPage = 40
	top             = 10
)

// A corpus holds the same vectors as pages and as float32. They lie in 200 clusters, as texts lie in topics.
type corpus struct {
	pages   []*Page
	floats  []float32
	queries []Query
}

func newCorpus(chunks, queries int) (c corpus) {
	const clusters = 200
	random := rand.New(rand.NewPCG(7, 7))
	centres := make([]float64, clusters*width)
	for i := range centres {
		centres[i] = random.NormFloat64()
	}
	draw := func() []float32 {
		vector := make([]float32, width)
		for k, centre := range centres[random.IntN(clusters)*width:][:width] {
			vector[k] = float32(centre + random.NormFloat64())
		}
		length := float32(math.Sqrt(float64(plainDot(vector, vector))))
		for k := range vector {
			vector[k] /= length
		}
		return vector
	}
	for range chunks / passagesPerPage {
		page := PageOf("", "", make([]string, passagesPerPage))
		for i := range passagesPerPage {
			vector := draw()
			page.SetVector("m", i, vector)
			c.floats = append(c.floats, vector...)
		}
		c.pages = append(c.pages, page)
	}
	for range queries {
		c.queries = append(c.queries, Query{Model: "m", Vector: draw(), Limit: top})
	}
	return c
}

// plainDot keeps four sums, so that no addition waits for the one before.
func plainDot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	return s0 + s1 + s2 + s3
}

func (c corpus) exact(q Query, cosines []float32) []float32 {
	for row := range slices.Chunk(c.floats, width) {
		cosines = append(cosines, plainDot(row, q.Vector))
	}
	return cosines
}

func nearest(cosines []float32) (best []int) {
	for i, cosine := range cosines {
		if len(best) < top || cosine > cosines[best[top-1]] {
			best = append(best, i)
			slices.SortFunc(best, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
			best = best[:min(len(best), top)]
		}
	}
	return best
}

// recall is the share of the ten nearest chunks by float32 that are among the ten nearest by int8.
func (c corpus) recall() (share float64) {
	for _, q := range c.queries {
		var rounded []float32
		s := newScan(q)
		for _, page := range c.pages {
			rounded = append(rounded, page.cosines(s)...)
		}
		found := nearest(rounded)
		for _, chunk := range nearest(c.exact(q, nil)) {
			if slices.Contains(found, chunk) {
				share += 1 / float64(top*len(c.queries))
			}
		}
	}
	return share
}

func TestRoundingKeepsTheNearestChunks(t *testing.T) {
	if recall := newCorpus(8000, 100).recall(); recall < 0.98 {
		t.Errorf("recall@10 is %.3f", recall)
	}
}

// BenchmarkScan times a whole search of 100,000 chunks, in turns with the bare float32 products.
func BenchmarkScan(b *testing.B) {
	c := newCorpus(100_000, 20)
	var ours, plain []float64
	room := make([]float32, 0, len(c.floats)/width)
	for b.Loop() {
		for _, q := range c.queries {
			began := time.Now()
			Search(c.pages, q)
			ours, began = append(ours, time.Since(began).Seconds()*1000), time.Now()
			c.exact(q, room)
			plain = append(plain, time.Since(began).Seconds()*1000)
		}
	}
	slices.Sort(ours)
	slices.Sort(plain)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours[len(ours)/2], "int8-ms")
	b.ReportMetric(plain[len(plain)/2], "float32-ms")
	b.ReportMetric(plain[len(plain)/2]/ours[len(ours)/2], "times-faster")
}
