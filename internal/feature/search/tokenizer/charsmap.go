package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rivo/uniseg"
)

// A charsMap is SentencePiece's compiled table of replacements: a double-array trie whose leaves
// point into a list of NUL-terminated strings.
type charsMap struct {
	units        []uint32
	replacements string
}

func parseCharsMap(data []byte) (charsMap, error) {
	if len(data) < 8 {
		return charsMap{}, errors.New("its table of characters is empty")
	}
	size, data := uint64(binary.LittleEndian.Uint32(data)), data[4:]
	if size < 4 || size > uint64(len(data)) {
		return charsMap{}, errors.New("its table of characters is cut off")
	}
	m := charsMap{units: make([]uint32, size/4), replacements: string(data[size:])}
	for i := range m.units {
		m.units[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return m, nil
}

// normalise follows Hugging Face rather than SentencePiece, since that is what the models' users
// run: a short grapheme is replaced as a whole, and any other one character by character.
func (m charsMap) normalise(text string) string {
	const maxWholeLength = 5
	var out strings.Builder
	for state := -1; text != ""; {
		var grapheme string
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if len(grapheme) <= maxWholeLength {
			if replacement, found := m.lookUp(grapheme); found {
				out.WriteString(replacement)
				continue
			}
		}
		for _, r := range grapheme {
			if replacement, found := m.lookUp(string(r)); found {
				out.WriteString(replacement)
			} else {
				out.WriteRune(r)
			}
		}
	}
	return strings.ToValidUTF8(out.String(), "\ufffd")
}

// lookUp returns the replacement for the shortest start of key that has one.
func (m charsMap) lookUp(key string) (replacement string, found bool) {
	const isValue, hasLeaf = 1 << 31, 1 << 8
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	size, node := uint32(len(m.units)), offset(m.units[0])
	for _, b := range []byte(key) {
		node ^= uint32(b)
		if b == 0 || node >= size || m.units[node]&(isValue|0xff) != uint32(b) {
			break
		}
		unit := m.units[node]
		node ^= offset(unit)
		if unit&hasLeaf != 0 && node < size {
			start := min(int(m.units[node]&^isValue), len(m.replacements))
			replacement, _, _ = strings.Cut(m.replacements[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}
