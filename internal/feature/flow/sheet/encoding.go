package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/command"
)

// decode takes Unicode, the encoding that is named, or GBK, which Chinese Excel saves by default.
func decode(data []byte, encoding string, columns []string) (text string, detected bool, err error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return "", false, errors.New("it is an old or encrypted workbook; save it as XLSX with no password, or as CSV")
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
	if err == nil && (slices.ContainsFunc(columns, namesColumn) || textfile.LooksLikeGBK(data)) {
		return text, true, nil
	}
	return "", false, fmt.Errorf("%w; name its encoding with %s, such as %s", unicodeErr, command.Option("encoding"), examples)
}

func isNonASCII(r rune) bool { return r > unicode.MaxASCII }
