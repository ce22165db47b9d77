// Package tokenizer turns text into the ids that a model was trained on. It reads two kinds of
// Hugging Face tokenizer.json: BERT's WordPiece, and SentencePiece's Unigram.
package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A splitter is one kind of tokenizer.
type splitter interface {
	// words normalises text, and cuts it where no token can cross.
	words(text string) iter.Seq[string]
	appendIDs(ids []int32, word string) []int32
}

// A Tokenizer may be used by several goroutines.
type Tokenizer struct {
	splitter
	added       []addedToken
	first, last int32
	highest     int32
}

// An addedToken, such as [SEP], is found in the text before anything else is done to it.
type addedToken struct {
	ID      int32
	Content string
}

type stage struct {
	Type string
	// Of BertNormalizer.
	CleanText    bool  `json:"clean_text"`
	SplitChinese bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool
	// Of Precompiled.
	CharsMap []byte `json:"precompiled_charsmap"`
	// Of Sequence.
	PreTokenizers []stage
}

func (s stage) kind() string {
	if len(s.PreTokenizers) == 0 {
		return s.Type
	}
	var kinds []string
	for _, part := range s.PreTokenizers {
		kinds = append(kinds, part.Type)
	}
	return strings.Join(kinds, "+")
}

type description struct {
	AddedTokens   []addedToken `json:"added_tokens"`
	Normalizer    stage
	PreTokenizer  stage `json:"pre_tokenizer"`
	PostProcessor struct {
		Single        []struct{ SpecialToken struct{ ID string } }
		SpecialTokens map[string]struct{ IDs []int32 } `json:"special_tokens"`
	} `json:"post_processor"`
	Model struct {
		Type          string
		Vocab         json.RawMessage
		UnknownID     int32  `json:"unk_id"`
		Unknown       string `json:"unk_token"`
		Prefix        string `json:"continuing_subword_prefix"`
		MaxWordLength int    `json:"max_input_chars_per_word"`
	}
}

// Parse reads a tokenizer.json.
func Parse(data []byte) (*Tokenizer, error) {
	var d description
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, err
	}
	t := &Tokenizer{added: slices.DeleteFunc(d.AddedTokens, func(token addedToken) bool { return token.Content == "" })}
	var ids []int32
	var err error
	switch kind := d.Model.Type + ", " + d.Normalizer.kind() + ", " + d.PreTokenizer.kind(); kind {
	case "WordPiece, BertNormalizer, BertPreTokenizer":
		t.splitter, ids, err = newWordPiece(&d)
	case "Unigram, Precompiled, WhitespaceSplit+Metaspace":
		t.splitter, ids, err = newUnigram(&d)
	default:
		err = fmt.Errorf("its kind (%.100s) is neither BERT's WordPiece nor XLM-R's Unigram", kind)
	}
	if err != nil {
		return nil, err
	}
	var frame []int32
	for _, piece := range d.PostProcessor.Single {
		frame = append(frame, d.PostProcessor.SpecialTokens[piece.SpecialToken.ID].IDs...)
	}
	if len(frame) != 2 {
		return nil, errors.New("it does not put one token before a text and one after it")
	}
	for _, token := range t.added {
		ids = append(ids, token.ID)
	}
	ids = append(ids, frame...)
	if slices.Min(ids) < 0 {
		return nil, errors.New("it has a negative id")
	}
	t.first, t.last, t.highest = frame[0], frame[1], slices.Max(ids)
	return t, nil
}

// Highest is the largest id that Encode can return.
func (t *Tokenizer) Highest() int { return int(t.highest) }

// Encode returns at most limit ids, the opening and closing ones included. limit must be 2 or more.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	ids := []int32{t.first}
	for text = strings.ToValidUTF8(text, "\ufffd"); text != "" && len(ids) < limit; {
		at, token := t.nextAdded(text)
		for word := range t.words(text[:at]) {
			ids = t.appendIDs(ids, word)
			if len(ids) >= limit {
				break
			}
		}
		text = text[at+len(token.Content):]
		if token.Content != "" {
			ids = append(ids, token.ID)
		}
	}
	return append(ids[:min(len(ids), limit-1)], t.last)
}

// nextAdded finds the first and longest added token, or else the end of the text.
func (t *Tokenizer) nextAdded(text string) (first int, found addedToken) {
	first = len(text)
	for _, token := range t.added {
		if at := strings.Index(text, token.Content); at >= 0 && (at < first || at == first && len(token.Content) > len(found.Content)) {
			first, found = at, token
		}
	}
	return first, found
}
