// Package textfile reads text as editors and shells really save it.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns UTF-8 text with "\n" line ends. It takes UTF-8, and UTF-16 that has a byte order mark.
func Decode(data []byte) (string, error) { return DecodeAs(data, encoding.Nop) }

// DecodeAs is Decode for a known encoding, which a byte order mark overrides.
func DecodeAs(data []byte, known encoding.Encoding) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(known.NewDecoder()), data)
	// A decoder writes U+FFFD for what it cannot read.
	replacement := []byte("\ufffd")
	if err != nil || bytes.Count(decoded, replacement) > bytes.Count(data, replacement) {
		return "", errors.New("the text is damaged or cut off; save the file as UTF-8")
	}
	text := strings.TrimLeft(string(decoded), "\ufeff")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
	}
	return text, nil
}

// ReadAll decodes a stream of at most limit bytes.
func ReadAll(reader io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if err != nil {
		return "", Cause(err)
	}
	if int64(len(data)) > limit {
		return "", fmt.Errorf("it is larger than the limit of %d KB", limit>>10)
	}
	return Decode(data)
}

// Read decodes a file of at most limit bytes. The error does not name the file; the caller does.
func Read(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", Cause(err)
	}
	defer file.Close()
	return ReadAll(file, limit)
}

// Cause strips the path from a file system error.
func Cause(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	}
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		return link.Err
	}
	return err
}
