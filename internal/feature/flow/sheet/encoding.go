package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/consts"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/deckhand/deckhand/internal/base/textfile"
)

// decode takes Unicode, the encoding that is named, or GBK, which Chinese Excel saves by default.
func decode(data []byte, encoding string, columns []string) (text string, detected bool, err error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", false, errors.New("it is a workbook; save it as CSV UTF-8")
	}
	const examples = "gbk, big5, euc-kr, shift_jis or windows-1252"
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return "", false, fmt.Errorf("%q is no encoding that is known; try %s", encoding, examples)
		}
		text, err := textfile.DecodeAs(data, named)
		if err != nil {
			return "", false, fmt.Errorf("it is not %s text", encoding)
		}
		return text, false, nil
	}
	text, unicodeErr := textfile.Decode(data)
	if unicodeErr == nil {
		return text, false, nil
	}
	text, err = textfile.DecodeAs(data, simplifiedchinese.GBK)
	namesColumn := func(column string) bool {
		return strings.ContainsFunc(column, isNonASCII) && strings.Contains(text, column)
	}
	if err == nil && (slices.ContainsFunc(columns, namesColumn) || isDetectedAsGBK(data)) {
		return text, true, nil
	}
	return "", false, fmt.Errorf("%w, or name its encoding with --encoding, such as %s", unicodeErr, examples)
}

func isNonASCII(r rune) bool { return r > unicode.MaxASCII }

func isDetectedAsGBK(data []byte) bool {
	// EUC-KR has the same byte ranges, so text that is also plain Korean is ambiguous whatever its statistics.
	asKorean, err := textfile.DecodeAs(data, korean.EUCKR)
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
