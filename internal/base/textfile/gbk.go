package textfile

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/consts"
	"golang.org/x/text/encoding/korean"
)

func isNonASCII(r rune) bool { return r > unicode.MaxASCII }

// LooksLikeGBK reports whether text that is not Unicode is clearly GBK, which Chinese Excel saves by default.
func LooksLikeGBK(data []byte) bool {
	// EUC-KR has the same byte ranges, so text that is also plain Korean is ambiguous whatever its statistics.
	asKorean, err := DecodeAs(data, korean.EUCKR)
	if err == nil && !strings.ContainsFunc(asKorean, func(r rune) bool { return isNonASCII(r) && !unicode.Is(unicode.Hangul, r) }) {
		return false
	}
	// The detector is made for prose. ASCII cells would tip it towards Latin, and it gives no verdict on under four common characters.
	const minCommonCharacters = 4
	cells := bytes.FieldsFunc(data, func(r rune) bool { return r < '@' })
	sample := bytes.Join(slices.DeleteFunc(cells, func(cell []byte) bool { return !bytes.ContainsFunc(cell, isNonASCII) }), []byte(" "))
	const maxSample = 16 << 10
	if len(sample) < maxSample {
		sample = bytes.Repeat(append(sample, ' '), minCommonCharacters)
	}
	return chardet.Detect(sample[:min(len(sample), maxSample)]).Encoding == consts.GB2312
}
