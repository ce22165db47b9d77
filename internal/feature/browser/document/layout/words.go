package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Gaps, in heights of the text.
const (
	wordGap = 0.15
	// cellGap is wider than a space, and narrower than the gap between columns.
	cellGap           = 0.7
	maxStretchedSpace = 2.5
)

// A fragment is a word, a run of words, or a whole table with rules.
type fragment struct {
	Box
	text string
	// size is the height of its first character, which a superscript further on does not change.
	size float64
	gap  Gap
	// order is its place among what is drawn.
	order int
	table *Block
}

// A line is fragments from left to right.
type line struct {
	Box
	fragments []fragment
}

// isUnspaced reports whether a character is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x2e80 && (r <= 0x30ff || unicode.Is(unicode.Han, r) || r >= 0xff00 && r <= 0xff60)
}

// writeRune undoes ligatures. Fonts also share glyphs between radicals and ideographs, and a PDF then often names the radical.
func writeRune(out *strings.Builder, r rune) {
	if r >= 0xfb00 && r <= 0xfb06 || r >= 0x2e80 && r <= 0x2fdf {
		out.WriteString(norm.NFKC.String(string(r)))
	} else {
		out.WriteRune(r)
	}
}

func inDrawnOrder(chars []Char) string {
	var text strings.Builder
	for i := 0; i < len(chars); i++ {
		char := chars[i]
		if i > 0 && char.Gap != NoGap {
			text.WriteByte(' ')
		}
		if i+1 < len(chars) && char.gapX(chars[i+1].Box) < -char.Width()/2 && char.midY() < chars[i+1].Bottom {
			if accented := withAccent(char.Rune, chars[i+1].Rune); accented != "" {
				text.WriteString(accented)
				i++
				continue
			}
		}
		writeRune(&text, char.Rune)
	}
	return text.String()
}

// withAccent composes a letter with the accent that TeX draws over it as a character of its own. It is "" for any other pair.
func withAccent(first, second rune) string {
	const spacing, combining = "`´ˆ˜¯˘˙¨˚˝ˇ¸", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
	for _, pair := range [][2]rune{{first, second}, {second, first}} {
		if at := slices.Index([]rune(spacing), pair[0]); at >= 0 && unicode.IsLetter(pair[1]) {
			return norm.NFC.String(strings.Replace(string(pair[1]), "ı", "i", 1) + string([]rune(combining)[at]))
		}
	}
	return ""
}

func wordsOf(chars []Char) (words []fragment) {
	for start := 0; start < len(chars); {
		word, end := fragment{Box: chars[start].Box, size: chars[start].Height(), gap: chars[start].Gap, order: len(words)}, start+1
		for end < len(chars) && continuesWord(word.Box, chars[end]) {
			word.Box = word.Union(chars[end].Box)
			end++
		}
		word.text = inDrawnOrder(chars[start:end])
		words, start = append(words, word), end
	}
	return words
}

func continuesWord(word Box, char Char) bool {
	return char.Gap == NoGap && char.midY() >= word.Top && char.midY() <= word.Bottom && word.gapX(char.Box) < cellGap*word.Height()
}

// fragmentsOf joins the words that were drawn one after another, close together on a line.
func fragmentsOf(words []fragment) (fragments []fragment) {
	for _, word := range words {
		if n := len(fragments); n > 0 && continuesFragment(fragments[n-1], word) {
			fragments[n-1].append(word)
		} else {
			fragments = append(fragments, word)
		}
	}
	return fragments
}

func continuesFragment(before, word fragment) bool {
	limit := cellGap
	if word.gap == Space || isBullet(before.text) {
		limit = maxStretchedSpace
	}
	return before.sharesLine(word.Box) && before.gapX(word.Box) < limit*word.Height()
}

func isBullet(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && (strings.ContainsRune("•◦▪■●○‣", r) || unicode.Is(unicode.Co, r))
}

func (f *fragment) append(next fragment) {
	last, _ := utf8.DecodeLastRuneInString(f.text)
	first, _ := utf8.DecodeRuneInString(next.text)
	// Justified Chinese is set with gaps that the engine takes for spaces.
	if next.gap >= Space || !isUnspaced(last) || !isUnspaced(first) {
		f.text += " "
	}
	f.text += next.text
	f.Box = f.Union(next.Box)
}

// linesOf sorts fragments into lines, from the top down, and joins those that were drawn apart but stand together.
func linesOf(fragments []fragment) (lines []line) {
	fragments = slices.Clone(fragments)
	slices.SortStableFunc(fragments, func(a, b fragment) int { return cmp.Compare(a.anchorY(), b.anchorY()) })
	for _, f := range fragments {
		n := len(lines)
		if n > 0 && f.table == nil && lines[n-1].fragments[0].table == nil && lines[n-1].fragments[0].sharesLine(f.Box) {
			lines[n-1] = line{lines[n-1].Union(f.Box), append(lines[n-1].fragments, f)}
		} else {
			lines = append(lines, line{f.Box, []fragment{f}})
		}
	}
	for i := range lines {
		lines[i].joinNeighbours()
	}
	return lines
}

func (f fragment) anchorY() float64 {
	if f.table != nil {
		return f.Top
	}
	return f.midY()
}

func (l *line) joinNeighbours() {
	slices.SortStableFunc(l.fragments, func(a, b fragment) int { return cmp.Compare(a.Left, b.Left) })
	joined := l.fragments[:1]
	for _, f := range l.fragments[1:] {
		switch last := &joined[len(joined)-1]; {
		case last.text == f.text && f.Left-last.Left < wordGap*f.Height(): // drawn twice, to look bold
		case last.gapX(f.Box) < cellGap*f.Height()/2 || isBullet(last.text):
			last.append(f)
		default:
			joined = append(joined, f)
		}
	}
	l.fragments = joined
}

func (l line) text() string {
	texts := make([]string, len(l.fragments))
	for i, f := range l.fragments {
		texts[i] = f.text
	}
	return strings.Join(texts, " ")
}

// joinLines puts a text after the one that was wrapped before it. It mends a word that was hyphenated at the break.
func joinLines(before, after, separator string) string {
	stem, isHyphenated := strings.CutSuffix(before, "-")
	last, _ := utf8.DecodeLastRuneInString(stem)
	first, _ := utf8.DecodeRuneInString(after)
	switch {
	case before == "" || after == "":
		return before + after
	case isHyphenated && unicode.IsLower(last) && unicode.IsLower(first):
		return stem + after
	case isHyphenated && (unicode.IsLetter(last) || separator == " " && unicode.IsDigit(last)):
		return before + after
	case separator == " " && isUnspaced(last) && isUnspaced(first):
		return before + after
	}
	return before + separator + after
}

// isFigure reports whether a text is an amount or a date: digits, with no more letters than a currency's code has.
func isFigure(text string) bool {
	letters := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters <= 3 && strings.ContainsFunc(text, unicode.IsDigit)
}
