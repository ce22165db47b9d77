package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPassagesFollowSentencesAndOverlap(t *testing.T) {
	for _, format := range []string{"Sentence %d costs 3.50, e.g. on a day like this one. ", "第%d句话讲的是向量数据库，以及它的索引。"} {
		var all []string
		for i := range 30 {
			all = append(all, fmt.Sprintf(format, i))
		}
		first := 0
		for _, passage := range Passages(strings.Join(all, "")) {
			opening, _, _ := strings.Cut(format, "%")
			count := strings.Count(passage, opening)
			if want := strings.TrimSpace(strings.Join(all[first:first+count], "")); passage != want || count < 3 {
				t.Fatalf("got %q, want %q", passage, want)
			}
			first += count - 1
		}
		if first != len(all)-1 {
			t.Errorf("the passages end with sentence %d", first)
		}
	}
}

func FuzzPassages(f *testing.F) {
	f.Add("One. Two!\r\n三。\xff", "two")
	f.Add(strings.Repeat("没有标点", 200), "标点")
	f.Add(strings.Repeat("a few words, ", 100)+strings.Repeat("👩‍👩‍👧", 40), "word")
	f.Fuzz(func(t *testing.T, text, query string) {
		rest := []rune(strings.Join(strings.Fields(strings.ToValidUTF8(text, " ")), ""))
		for _, passage := range Passages(text) {
			excerpt := Excerpt(passage, query, 100)
			if len(passage) > passageSize || !utf8.ValidString(passage+excerpt) || len(excerpt) > 103 {
				t.Fatalf("the passage %q has the excerpt %q", passage, excerpt)
			}
			for _, r := range passage {
				if len(rest) > 0 && r == rest[0] {
					rest = rest[1:]
				}
			}
		}
		if len(rest) > 0 {
			t.Errorf("no passage has %q", string(rest))
		}
		for _, hit := range Search([]*Page{NewPage("", "", text)}, Query{Text: query, Limit: 1}) {
			if !(hit.Score > 0 && hit.Score <= 1) {
				t.Errorf("the score is %v", hit.Score)
			}
		}
	})
}

func places(hits []Hit) (all []int) {
	for _, hit := range hits {
		all = append(all, hit.Place)
	}
	return all
}

func TestKeywords(t *testing.T) {
	pages := []*Page{
		NewPage("", "Cafés", "The libraries are indexing the city."),
		NewPage("", "", "用Go写向量数据库。ＨＴＴＰ４２９"),
		NewPage("", "", "数量和方向。The city, the city, the city."),
		NewPage("", "", strings.Repeat("Nothing new here. ", 3000)+"ERR_CERT_42 comes last."),
	}
	for query, want := range map[string][]int{
		"CAFE": {0}, "library indexes": {0}, "向量": {1}, "库": {1}, "go http429": {1},
		"city": {2, 0}, "err_cert_42": {3}, "the": nil, "!!": nil,
	} {
		if got := places(Search(pages, Query{Text: query, Limit: 5})); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
	got := Excerpt(Search(pages, Query{Text: "cert", Limit: 1})[0].Passage, "cert", 45)
	if got != "Nothing new here. ERR_CERT_42 comes last." {
		t.Errorf("the excerpt is %q", got)
	}
}

func TestMeaningAndKeywordsAreFused(t *testing.T) {
	vector := func(x, y float32) []float32 { return append([]float32{x, y}, make([]float32, 14)...) }
	pages := []*Page{
		NewPage("", "", "alike"), NewPage("", "", "alike, with SKU9"),
		NewPage("", "", "unrelated"), NewPage("", "", "SKU9, not embedded"),
	}
	for i, v := range [][]float32{vector(0.6, 0.8), vector(0.5, 0.87), vector(0.1, 0.99)} {
		pages[i].SetVector("m", 0, v)
	}
	for query, want := range map[string][]int{"other words": {0, 1}, "sku9": {1, 0}} {
		if got := places(Search(pages, Query{query, "m", vector(1, 0), 2})); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", query, got, want)
		}
	}
	if got := places(Search(pages, Query{"sku9", "another model", vector(1, 0), 5})); !slices.Equal(got, []int{1, 3}) {
		t.Errorf("with another model's vector, it finds %v", got)
	}
	again := NewPage("", "New title", "alike")
	again.Inherit(pages[0])
	if !slices.Equal(again.Missing("m"), []int{0}) {
		t.Errorf("after a second reading, %v are missing", again.Missing("m"))
	}
}
