package textfile

import (
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"":                              "",
		"a":                             "a",
		"\ufeffa\r\nb\rc":               "a\nb\nc",
		"a\ufffd":                       "a\ufffd",
		"\xff\xfea\x00\r\x00\n\x00":     "a\n",
		"\xfe\xff\x00a\x5f\x20\x00\x0a": "a张\n",
	} {
		if got, err := Decode([]byte(data)); err != nil || got != want {
			t.Errorf("Decode(%q) = %q, %v; want %q", data, got, err, want)
		}
	}
	for data, cause := range map[string]string{
		"a\nJos\xe9":       "line 2 is not UTF-8",
		"\ufeffJos\xe9":    "line 1 is not UTF-8",
		"a\x00b\x00":       "line 1 is not UTF-8",
		"\xff\xfea\x00b":   "cut off",
		"\xff\xfe\x00\xd8": "damaged",
	} {
		if got, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Decode(%q) = %q, %v; want %q", data, got, err, cause)
		}
	}
}
