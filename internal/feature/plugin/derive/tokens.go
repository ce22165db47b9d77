package derive

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
)

// tokens finds where a page got the credentials of one request, so that a command can get fresh ones there.
type tokens struct {
	Session
	answer network.Answer
	// isLost is set if one came from nowhere that a command could look.
	isLost bool
	html   *string
}

// learnCredentials leaves out the cookies and stored values that only look random, since those include the ids that commands need.
func (s Session) learnCredentials() {
	for _, c := range s.Cookies {
		if c.HTTPOnly || recording.IsTokenName(c.Name) {
			s.Masker.AddCookie(c.Name, c.Value)
		}
	}
	for _, entry := range s.Entries {
		s.Masker.Learn(recording.Exchange{Request: recording.Request{URL: entry.To}})
	}
	for _, answer := range s.Answers {
		s.Masker.Learn(recording.Exchange{Request: recording.Request{URL: answer.Page.URL}})
		s.Masker.Learn(recording.Exchange{Request: recording.Request{URL: answer.URL, Body: answer.RequestBody}, Content: answer.JSON})
	}
}

// source is the source of an expression that gets a token anew, or "" for a value that is none. t may be nil.
func (t *tokens) source(name, value string, inHeader bool) string {
	const minLength, minOpaque = 6, 20
	isOpaque := inHeader && len(value) >= minOpaque && strings.ContainsAny(value, "0123456789") && !strings.Contains(value, "application/")
	if t == nil || len(value) < minLength {
		return ""
	}
	isToken := recording.IsTokenName(name) || name == "key" && len(value) >= minOpaque || isOpaque || t.Masker.Text(value) == redact.Mask
	if !isToken && len(value) < minOpaque {
		return ""
	}
	if source := cmp.Or(t.inCookie(value), t.inStorage(value)); source != "" || !isToken {
		return source
	}
	if source := t.inPage(value); source != "" {
		return source
	}
	t.isLost = true
	return "''"
}

func (t *tokens) inCookie(value string) string {
	for _, c := range t.Cookies {
		if plain, _ := url.PathUnescape(c.Value); c.Value == value || plain == value {
			return "await cookie(page, " + quote(c.Name) + ")"
		}
	}
	return ""
}

func (t *tokens) inStorage(token string) string {
	for _, key := range slices.Sorted(maps.Keys(t.Storage)) {
		path, found := []string{}, t.Storage[key] == token
		if stored := parseJSON([]byte(t.Storage[key])); !found && stored != nil {
			path, found = pathTo(stored, token)
		}
		if found {
			return "await stored(page, " + strings.Join(slices.Concat([]string{quote(key)}, path), ", ") + ")"
		}
	}
	return ""
}

// pathTo lists, as literals, the keys that lead to a string.
func pathTo(v *value, text string) (path []string, found bool) {
	for i, key := range v.keys {
		if below, found := pathTo(v.items[i], text); found {
			return append([]string{quote(key)}, below...), true
		}
	}
	return nil, v.kind == "string" && v.text == text
}

// inPage finds the shortest text before the token that tells its place in the page's HTML.
func (t *tokens) inPage(token string) string {
	const minLead, maxLead = 12, 120
	if t.html == nil {
		t.html = new(t.Source(t.answer.Page))
		t.Masker.Learn(recording.Exchange{Content: []byte(*t.html)}) // a lead may hold another token
	}
	source, best := *t.html, ""
	// As tokenInPage reads it.
	for _, place := range regexp.MustCompile(regexp.QuoteMeta(token)+`["'<>&\s\\]`).FindAllStringIndex(source, 10) {
		at := place[0]
		for from := at - minLead; from >= max(at-maxLead, 1); from-- {
			lead := source[from:at]
			beginsWord := unicode.IsLetter(rune(lead[0])) && lead[0] < utf8.RuneSelf && !unicode.IsLetter(rune(source[from-1]))
			if beginsWord && strings.Index(source, lead) == from {
				if best == "" || rankOf(lead) < rankOf(best) {
					best = lead
				}
				break
			}
		}
	}
	if best == "" {
		return ""
	}
	return "await tokenInPage(page, " + quote(t.relative(t.answer.Page.URL)) + ", " + quote(best) + ")"
}

// rankOf is lower for a better lead. One with digits may hold a version or another token.
func rankOf(lead string) int {
	if strings.ContainsAny(lead, "0123456789") {
		return len(lead) + 1000
	}
	return len(lead)
}
