package textfmt

import (
	"fmt"
	"strings"
	"unicode"
)

// The explicit formatting characters of Unicode's bidirectional algorithm (UAX #9).
const (
	lre, rle, pdf, lro, rlo = '\u202a', '\u202b', '\u202c', '\u202d', '\u202e'
	lri, rli, fsi, pdi      = '\u2066', '\u2067', '\u2068', '\u2069'
)

// IsControl reports whether r can drive a terminal or reorder what it shows: the C0 and C1 controls
// but for tab and newline, the line and paragraph separators, and the explicit bidi formatting characters.
func IsControl(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u2028' || r == '\u2029' || isBidi(r)
}

func isBidi(r rune) bool { return lre <= r && r <= rlo || lri <= r && r <= pdi }

// EscapeControls writes each character that [IsControl] as \uXXXX. In JSON that keeps the value.
func EscapeControls(text string) string {
	if !strings.ContainsFunc(text, IsControl) {
		return text
	}
	var out strings.Builder
	writeEscaped(&out, text, false)
	return out.String()
}

// ForTerminal is [EscapeControls] for prose. It keeps CRLF, and the embeddings and isolates of right-to-left text.
func ForTerminal(text string) string {
	text = strings.ToValidUTF8(text, "\ufffd") // a lone byte 0x9B is CSI to some terminals
	if !strings.ContainsFunc(text, IsControl) {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		content, isCRLF := strings.CutSuffix(line, "\r\n")
		writeEscaped(&out, content, hasOrdinaryBidi(content))
		if isCRLF {
			out.WriteString("\r\n")
		}
	}
	return out.String()
}

func writeEscaped(out *strings.Builder, text string, keepBidi bool) {
	for _, r := range text {
		if IsControl(r) && (!keepBidi || !isBidi(r)) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
}

// hasOrdinaryBidi reports whether a line has no override, closes what it opens, and turns
// right-to-left only if it holds such a script.
func hasOrdinaryBidi(line string) bool {
	var closers []rune
	for _, r := range line {
		switch r {
		case lro, rlo:
			return false
		case lre, rle:
			closers = append(closers, pdf)
		case lri, rli, fsi:
			closers = append(closers, pdi)
		case pdf, pdi:
			if len(closers) == 0 || closers[len(closers)-1] != r {
				return false
			}
			closers = closers[:len(closers)-1]
		}
	}
	turns := strings.ContainsRune(line, rle) || strings.ContainsRune(line, rli)
	return len(closers) == 0 && (!turns || strings.ContainsFunc(line, isRightToLeft))
}

func isRightToLeft(r rune) bool {
	return unicode.In(r,
		unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam, unicode.Hanifi_Rohingya)
}
