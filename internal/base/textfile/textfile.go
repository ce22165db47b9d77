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

	"golang.org/x/text/encoding/unicode"
)

// Decode returns UTF-8 text with "\n" line ends. It takes UTF-8 and UTF-16, with or without a
// byte order mark. Other encodings cannot be told apart, so they are refused.
func Decode(data []byte) (string, error) {
	if order, wide := utf16Order(data); wide {
		if len(data)%2 != 0 {
			return "", errors.New("the UTF-16 text is cut off; save it as UTF-8")
		}
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		if err != nil {
			return "", fmt.Errorf("the UTF-16 text is damaged: %w", err)
		}
		data = decoded
	}
	text := strings.TrimLeft(string(data), "\ufeff")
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

func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case len(data) < 2:
		return unicode.LittleEndian, false
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	default:
		return unicode.BigEndian, bytes.HasPrefix(data, []byte{0xFE, 0xFF}) || data[0] == 0 && data[1] != 0
	}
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
