//go:build slow

package index

import "testing"

func TestRecallAmong100000Chunks(t *testing.T) {
	recall := newCorpus(100_000, 500).recall()
	t.Logf("recall@10 is %.4f", recall)
	if recall < 0.98 {
		t.Fail()
	}
}
