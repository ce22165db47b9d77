package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// minPrefix is how much of a value must stand before an ellipsis to be masked.
const minPrefix = 4

// A rule masks text wherever it stands between before and after.
type rule struct {
	before, text, after string
	// inQuery limits the rule to a whole value in a query string or a form.
	inQuery bool
	// wholeWord limits it to where no letter or digit adjoins it.
	wholeWord bool
}

func rulesFor(values ...string) (rules []rule) {
	for _, value := range values {
		for _, form := range formsOf(value) {
			rules = append(rules, rule{text: form})
		}
	}
	return rules
}

func formsOf(value string) []string {
	quoted, _ := textfmt.JSON(value) // a string always encodes
	htmlSafe, _ := json.Marshal(value)
	escaped := url.QueryEscape(value)
	forms := []string{
		value, escaped, url.PathEscape(value), html.EscapeString(value),
		string(quoted[1 : len(quoted)-1]), string(htmlSafe[1 : len(htmlSafe)-1]), base64.RawStdEncoding.EncodeToString([]byte(value)),
		strings.Join(strings.Fields(value), " "),
		// As a browser writes text and an attribute.
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value),
		strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;").Replace(value),
		// As encodeURIComponent, a form and the URL parser write it.
		strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(escaped),
		strings.NewReplacer("+", "%20", "%21", "!", "%28", "(", "%29", ")", "%2A", "*").Replace(escaped),
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(escaped),
		escapeAsURLParser(value),
	}
	// A form inside another address, as in a redirect's `next`, and JSON inside a form.
	forms = append(forms, url.QueryEscape(escaped), url.QueryEscape(string(quoted[1:len(quoted)-1])))
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool { return form == "" })
}

// escapeAsURLParser applies the URL Standard's special-query percent-encode set.
func escapeAsURLParser(value string) string {
	var out strings.Builder
	for _, b := range []byte(value) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"#<>'`, b) >= 0 {
			out.WriteString(strings.ReplaceAll(url.QueryEscape(string([]byte{b})), "+", "%20"))
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

func find(rules []rule, text string) (merged []Span) {
	if len(rules) == 0 {
		return nil
	}
	var spans []Span
	cuts := indexAll(text, "…")
	for _, known := range rules {
		for _, at := range indexAll(text, known.before+known.text+known.after) {
			span := Span{at + len(known.before), at + len(known.before) + len(known.text)}
			if known.applies(text[:span.Start], text[span.End:]) {
				spans = append(spans, span)
			}
		}
		for _, cut := range cuts {
			if length := known.prefixAtEnd(text[:cut]); length > 0 {
				spans = append(spans, Span{cut - length, cut})
			}
		}
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func indexAll(text, part string) (starts []int) {
	for from := 0; ; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return starts
		}
		starts = append(starts, from+at)
		from += at + len(part)
	}
}

func (k rule) applies(before, after string) bool {
	switch {
	case k.inQuery:
		name, isValue := strings.CutSuffix(before, "=")
		start := strings.LastIndexAny(name, "?&# \t\n\"")
		inQuery := isValue && start >= 0 && strings.IndexByte("?&#", name[start]) >= 0
		return inQuery && (after == "" || strings.IndexByte("&#\"'),; \t\r\n", after[0]) >= 0)
	case k.wholeWord:
		afterEscape := len(before) >= 3 && before[len(before)-3] == '%'
		return (before == "" || afterEscape || !isAlphanumeric(before[len(before)-1])) && (after == "" || !isAlphanumeric(after[0]))
	}
	return true
}

func isAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' }

// prefixAtEnd returns how many bytes of the value end text. Text that was shortened before it was masked ends so.
func (k rule) prefixAtEnd(text string) int {
	if k.inQuery || k.wholeWord {
		return 0
	}
	for length := min(len(k.text)-1, len(text)); length >= minPrefix; length-- {
		if strings.HasSuffix(text, k.text[:length]) && strings.HasSuffix(text[:len(text)-length], k.before) {
			return length
		}
	}
	return 0
}
