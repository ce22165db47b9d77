package action

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A verdict says how what a field holds compares with what was put in it.
type verdict int

const (
	lost verdict = iota
	// extended is the text with more, such as a country code or a completion.
	extended
	// reformatted is the same digits and letters, number or date.
	reformatted
	kept
)

// A mask that groups digits, as in a phone number, never leaves them looking like this.
var amount = regexp.MustCompile(`^[\s\p{Sc}]*[-−]?[\s\p{Sc}]*\d+([.,]\d\d?)?[\s\p{Sc}%]*$`)

var decimalComma = regexp.MustCompile(`^-?\d+,\d\d?$`)

// judge compares the text that was wanted with what a field holds now and held before.
func judge(wanted, got, before string, kind fieldKind) verdict {
	wanted = strings.ReplaceAll(wanted, "\r\n", "\n")
	got = strings.ReplaceAll(got, "\r\n", "\n")
	switch {
	case got == wanted, kind == richText && slices.Equal(linesOf(got), linesOf(wanted)):
		return kept
	case kind == codeEditor, kind != singleLine && len(linesOf(got)) < len(linesOf(wanted)):
		return lost
	}
	wantedCore, gotCore := core(wanted), core(got)
	if areDates, same := compareDates(wanted, got); same {
		return reformatted
	} else if areDates && (gotCore == wantedCore || !strings.HasPrefix(gotCore, wantedCore)) {
		return lost
	}
	// 12.5 and 125 have the same digits, and so have -5 and 5.
	if number, err := strconv.ParseFloat(strings.TrimSpace(wanted), 64); err == nil && strings.Trim(gotCore, "0123456789") == "" {
		if showsNumber(got, number) {
			return reformatted
		}
		if strings.ContainsAny(wanted, ".-") || amount.MatchString(got) {
			return lost
		}
	} else if decimalComma.MatchString(wanted) && amount.MatchString(got) {
		number, _ := strconv.ParseFloat(strings.Replace(wanted, ",", ".", 1), 64)
		if showsNumber(got, number) {
			return reformatted
		}
		return lost
	}
	switch extra := strings.Replace(gotCore, wantedCore, "", 1); {
	case wantedCore == "":
		// An emptied mask still shows its brackets and dashes.
		if gotCore == "" && strings.TrimSpace(wanted) == "" || wanted == "" && got != before && strings.Trim(gotCore, "0") == "" {
			return reformatted
		}
		return lost
	case gotCore == wantedCore:
		return reformatted
	case !strings.Contains(gotCore, wantedCore), extra == core(before) && len(extra) > 2, strings.HasSuffix(wantedCore, extra):
		// The old text stayed, or a key was taken twice.
		return lost
	}
	return extended
}

// linesOf lists those with words, whatever spaces stand between them.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

// core is text without the case, spaces and punctuation that a field may change.
func core(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsPunct(r) || unicode.In(r, unicode.Sc, unicode.Sm) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// showsNumber reports whether text is that number, written with either decimal mark.
func showsNumber(text string, number float64) bool {
	for _, mark := range ".," {
		// The other mark can only stand between thousands.
		groups := strings.Split(text, strings.Trim(".,", string(mark)))
		if len(groups) > 1 && len(groups[1])-len(strings.TrimLeft(groups[1], "0123456789")) != 3 {
			continue
		}
		digits := strings.Map(func(r rune) rune {
			switch {
			case r == mark:
				return '.'
			case r == '-' || unicode.IsDigit(r):
				return r
			}
			return -1
		}, text)
		if shown, err := strconv.ParseFloat(digits, 64); err == nil && shown == number {
			return true
		}
	}
	return false
}
