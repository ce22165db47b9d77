// Package textfmt formats values for messages.
package textfmt

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// Quote writes a page's text so that it cannot end its line or pass for our own words.
func Quote(text string) string {
	quoted, err := JSON(text)
	if err != nil {
		return strconv.Quote(text)
	}
	return string(quoted)
}

// Shorten cuts text to at most that many characters.
func Shorten(text string, limit int) string {
	for at := range text {
		if limit--; limit < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// Count writes a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// JSON is compact JSON without HTML escapes, which cost tokens and protect nothing here.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}
