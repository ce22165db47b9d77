package tokenizer

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// wordStart stands for the space before a word.
	wordStart = "▁"
	// unknownPenalty puts an unknown character below the rarest piece.
	unknownPenalty = 10
)

type unigram struct {
	characters   charsMap
	vocabulary   map[string]int32
	scores       []float64 // log probabilities, by id
	longest      int       // in bytes
	unknown      int32
	unknownScore float64
}

func newUnigram(d *description) (splitter, []int32, error) {
	var pieces [][2]any
	if err := json.Unmarshal(d.Model.Vocab, &pieces); err != nil {
		return nil, nil, err
	}
	u := &unigram{vocabulary: make(map[string]int32, len(pieces)), scores: make([]float64, len(pieces)), unknown: d.Model.UnknownID}
	for id, entry := range pieces {
		piece, isText := entry[0].(string)
		score, isNumber := entry[1].(float64)
		if !isText || !isNumber {
			return nil, nil, errors.New("its vocabulary is not a list of pieces with scores")
		}
		u.vocabulary[piece], u.scores[id], u.longest = int32(id), score, max(u.longest, len(piece))
		u.unknownScore = min(u.unknownScore, score-unknownPenalty)
	}
	var err error
	u.characters, err = parseCharsMap(d.Normalizer.CharsMap)
	return u, []int32{u.unknown, int32(len(pieces) - 1)}, err
}

func (u *unigram) words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsSeq(u.characters.normalise(text)) {
			for word := range strings.SplitSeq(strings.TrimPrefix(field, wordStart), wordStart) {
				if !yield(wordStart + word) {
					return
				}
			}
		}
	}
}

// A path is the likeliest way found to spell a word up to some byte, known by its last piece.
type path struct {
	score      float64
	id, length int32
}

// appendIDs finds the likeliest pieces with Viterbi's algorithm.
func (u *unigram) appendIDs(ids []int32, word string) []int32 {
	best := make([]path, len(word)+1)
	offer := func(start, end int, id int32, score float64) {
		score += best[start].score
		if best[end].length == 0 || score > best[end].score {
			best[end] = path{score, id, int32(end - start)}
		}
	}
	for start, first := range word {
		next := start + utf8.RuneLen(first)
		for end := next; end <= len(word) && (end == next || end-start <= u.longest); end++ {
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			if id, known := u.vocabulary[word[start:end]]; known {
				offer(start, end, id, u.scores[id])
			} else if end == next {
				offer(start, end, u.unknown, u.unknownScore)
			}
		}
	}
	before := len(ids)
	for end := len(word); end > 0; end -= int(best[end].length) {
		// A run of unknown characters is one token.
		if id := best[end].id; id != u.unknown || len(ids) == before || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}
