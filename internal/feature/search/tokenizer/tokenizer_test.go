package tokenizer

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

const frame = `"added_tokens": [{"id": 2, "content": "[SEP]"}], "post_processor": {
	"single": [{"SpecialToken": {"id": "a"}}, {"Sequence": {}}, {"SpecialToken": {"id": "z"}}],
	"special_tokens": {"a": {"ids": [1]}, "z": {"ids": [2]}}}`

const wordPieceJSON = `{` + frame + `,
	"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
	"pre_tokenizer": {"type": "BertPreTokenizer"},
	"model": {"type": "WordPiece", "unk_token": "?", "continuing_subword_prefix": "##", "max_input_chars_per_word": 8,
		"vocab": {"?": 0, "cafe": 3, "caf": 4, "##s": 5, "中": 6, "$": 7}}}`

// unigramJSON has a table of characters that turns X into "ab".
func unigramJSON() string {
	const children, leaf = 256, 1
	units := make([]uint32, 512)
	units[0], units[children^'X'], units[children^'X'^leaf] = children<<10, leaf<<10|1<<8|'X', 1<<31
	table, _ := binary.Append(binary.LittleEndian.AppendUint32(nil, 4*512), binary.LittleEndian, units)
	charsMap := base64.StdEncoding.EncodeToString(append(table, "ab\x00"...))
	return `{` + frame + `, "normalizer": {"type": "Precompiled", "precompiled_charsmap": "` + charsMap + `"},
		"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace"}]},
		"model": {"type": "Unigram", "unk_id": 0,
			"vocab": [["<unk>", 0], ["<s>", 0], ["</s>", 0], ["▁", -2], ["▁a", -1], ["▁ab", -3], ["bc", -1], ["c", -4], ["b", -4]]}}`
}

func parse(t testing.TB, source string) *Tokenizer {
	t.Helper()
	parsed, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestEncode(t *testing.T) {
	for source, cases := range map[string]map[string][]int32{
		wordPieceJSON: {
			"": {}, "CAFÉS": {3, 5}, "cafe\u0301\tca\u200bf": {3, 4}, "caf中$caf": {4, 6, 7, 4}, "cafex cafesssss": {0, 0},
			"caf[SEP]caf": {4, 2, 4}, strings.Repeat("cafes ", 9): {3, 5, 3, 5, 3},
		},
		unigramJSON(): {
			"abc":      {4, 6}, // the longest piece first would give 5, 7
			"X\n a":    {5, 4},
			"X\u0301":  {5}, // a short grapheme is replaced as a whole
			"a😀😀c":     {4, 0, 7},
			"a▁a[SEP]": {4, 4, 2},
		},
	} {
		tokenizer := parse(t, source)
		for text, inner := range cases {
			if got, want := tokenizer.Encode(text, 7), slices.Concat([]int32{1}, inner, []int32{2}); !slices.Equal(got, want) {
				t.Errorf("Encode(%q) = %v, want %v", text, got, want)
			}
		}
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add(wordPieceJSON, "Cafés 中\xff[SEP]")
	f.Add(unigramJSON(), "X\u0301 abc▁👩‍👩‍👧")
	f.Fuzz(func(t *testing.T, source, text string) {
		tokenizer, err := Parse([]byte(source))
		if err != nil {
			return
		}
		ids := tokenizer.Encode(text, 16)
		if len(ids) < 2 || len(ids) > 16 || slices.Min(ids) < 0 || int(slices.Max(ids)) > tokenizer.Highest() {
			t.Errorf("Encode(%q) = %v", text, ids)
		}
	})
}
