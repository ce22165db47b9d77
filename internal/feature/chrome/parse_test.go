package chrome

import (
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/driver/input"
)

func TestKeysOrText(t *testing.T) {
	for keys, want := range map[string]string{
		"Ctrl+A, Delete": "Ctrl+a|Delete", "enter": "enter", "A": "A", ",": ",", "Ctrl+,, Tab": "Ctrl+,|Tab", " ": " ",
		"Hello, world": "", "1+1=2": "", "": "",
	} {
		if presses, err := parsePresses(keys); err != nil || strings.Join(presses, "|") != want {
			t.Errorf("%q is %q (%v), not %q", keys, presses, err, want)
		}
	}
}

func TestTimes(t *testing.T) {
	now := time.Date(2026, 3, 10, 15, 0, 0, 0, time.FixedZone("", 8*3600))
	for given, want := range map[string]string{
		"Yesterday": "2026-03-09T00:00:00+08:00", "2 weeks ago": "2026-02-24T15:00:00+08:00",
		"2026-01-02": "2026-01-02T00:00:00+08:00", "2026-01-02T03:04:05Z": "2026-01-02T03:04:05Z",
	} {
		if got, err := parseTime(given, now); err != nil || got.Format(time.RFC3339) != want {
			t.Errorf("%q is %s (%v), not %s", given, got, err, want)
		}
	}
}

func FuzzParsers(f *testing.F) {
	for _, seed := range []string{"Ctrl+A, Delete", "3 days ago", "/a+/gi", "ref_12", "*://shop.test/*"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = parseTime(text, time.Now())
		_, _ = consoleParams{Pattern: text}.expression()
		_, _ = numberOf(text)
		fitsPattern(text, "https://shop.test/")
		presses, err := parsePresses(text)
		for _, chord := range presses {
			if _, bad := input.ParseChord(chord); bad != nil && err == nil {
				t.Errorf("%q gave the chord %q", text, chord)
			}
		}
	})
}
