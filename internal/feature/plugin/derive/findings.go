package derive

import (
	"cmp"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/network"
)

const (
	// An answer that no typed text led to must hold this many bytes of what was read.
	minEvidence = 10
	// An object of this many strings, and nothing else, is the site's translations.
	minDictionary = 40
	maxLeaves     = 5000
)

// A finding is one kind of request, whose answers held text that the session read.
type finding struct {
	// best is the answer that a command is made from.
	best network.Answer
	// inputs are those that may be in its request.
	inputs []input
	shape  *shape
}

// findings are in the order of their first answers.
func (s Session) findings() (findings []*finding) {
	byKind, ranks := map[string]*finding{}, map[string]int{}
	var ids []input
	for _, answer := range s.Answers {
		body := parseJSON(answer.JSON)
		if body == nil || isDictionary(body) || !s.isOnSite(cmp.Or(answer.Page.URL, answer.URL)) || s.isSignIn(answer) {
			continue
		}
		inputs := slices.Concat(s.typedBefore(answer.Began), ids, idsInPath(answer.URL))
		used := params{inputs: inputs}
		s.call(answer, &used, nil)
		m := matchOf(body, s.readAfter(answer.Began), &used)
		if !m.any || len(used.list) == 0 && !m.isTelling() || answer.Method == http.MethodOptions {
			continue
		}
		kind := kindOf(answer, inputs)
		if byKind[kind] == nil {
			byKind[kind] = &finding{shape: &shape{}}
			findings = append(findings, byKind[kind])
		}
		found := byKind[kind]
		found.shape.add(body, m.shown)
		if len(used.list) >= ranks[kind] {
			found.best, found.inputs, ranks[kind] = answer, inputs, len(used.list)
		}
		ids = append(ids, idsIn(body)...)
	}
	return findings
}

func isDictionary(v *value) bool {
	return len(v.keys) >= minDictionary && !slices.ContainsFunc(v.items, func(item *value) bool { return item.kind != "string" })
}

func (Session) isSignIn(answer network.Answer) bool {
	return regexp.MustCompile(`(?i)(passw(or)?d|pwd)["'\]]*\s*[=:\r]`).MatchString(urlmatch.Unescape(answer.RequestBody))
}

// kindOf is the same for requests that differ only in their inputs, or in values such as a page's number.
func kindOf(answer network.Answer, inputs []input) string {
	kind := answer.Method + (&params{inputs: inputs}).path(endpointOf(answer.URL))
	pairs := slices.Concat(pairsOf(queryOf(answer.URL)), pairsOf(answer.RequestBody))
	if body := parseJSON([]byte(answer.RequestBody)); body != nil {
		body.leaves("", func(key string, leaf *value) { pairs = append(pairs, [2]string{key, leaf.text}) })
	}
	for _, pair := range pairs {
		if isOperationName(pair[0]) {
			kind += " " + pair[1]
		}
	}
	if document := graphQLOf(answer); document != "" {
		kind += " " + regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllString(document, "")
	}
	return kind
}

// isOperationName reports whether a parameter says what is asked for, where one address serves many requests.
func isOperationName(key string) bool {
	return slices.Contains([]string{"action", "method", "op", "operationName", "route", "rest_route"}, key)
}

func idsIn(body *value) (ids []input) {
	body.leaves("", func(key string, leaf *value) {
		if isIDName(key) && leaf.text != "" && len(ids) < maxLeaves {
			ids = append(ids, input{value: leaf.text, isID: true})
		}
	})
	return ids
}

// idsInPath are the numbers and UUIDs among an address's segments.
func idsInPath(address string) (ids []input) {
	isID := regexp.MustCompile(`^(\d+|[\da-f-]{16,})$`).MatchString
	for segment := range strings.SplitSeq(endpointOf(address), "/") {
		if segment = strings.TrimSuffix(segment, ".json"); isID(segment) {
			ids = append(ids, input{value: segment, isID: true})
		}
	}
	return ids
}

// readAfter is the text of the replies that came after a time, as far as the next page.
func (s Session) readAfter(began time.Time) string {
	until := time.Now().Add(time.Second)
	for _, entry := range s.Entries {
		if entry.Loaded && entry.Began.After(began) {
			until = entry.Began
			break
		}
	}
	var texts []string
	for _, reading := range s.Readings {
		if reading.At.After(began) && reading.At.Before(until) {
			texts = append(texts, reading.Text)
		}
	}
	return " " + fold(strings.Join(texts, " ")) + " "
}

// fold reduces a text to its words in lower case, so that quoting and layout do not count.
func fold(text string) string {
	isBetween := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), isBetween), " ")
}

// A match is how much of an answer was read.
type match struct {
	shown map[*value]bool
	// any is set if a text was read, other than an echo of what was typed.
	any bool
	// prose leaves out the texts that look like identifiers.
	texts, prose tally
}

// A tally counts distinct texts, those of them that were read, and their length together.
type tally struct{ all, read, length int }

func (t *tally) add(text string, isRead bool) {
	t.all++
	if isRead {
		t.read, t.length = t.read+1, t.length+len(text)
	}
}

// isTelling reports whether an answer holds too much of what was read for that to be chance: half of its texts,
// or a quarter or five of those that are prose.
func (m match) isTelling() bool {
	return m.texts.length >= minEvidence && m.texts.read*2 >= m.texts.all ||
		m.prose.length >= minEvidence && (m.prose.read >= 5 || m.prose.read*4 >= m.prose.all)
}

func matchOf(body *value, read string, used *params) match {
	m := match{shown: map[*value]bool{}}
	seen, count := map[string]bool{}, 0
	tags, isIdentifier := regexp.MustCompile(`</?[a-zA-Z][^<>]*>`), regexp.MustCompile(`^[a-z\d_.:/-]*$`).MatchString
	body.leaves("", func(key string, leaf *value) {
		count++
		if count > maxLeaves || strings.HasPrefix(leaf.text, "http") || strings.HasPrefix(leaf.text, "/") {
			return
		}
		text := fold(html.UnescapeString(tags.ReplaceAllString(leaf.text, "")))
		isRead := isIn(read, text, leaf.kind == "number")
		m.shown[leaf] = isRead
		_, isTyped := used.exactly(leaf.text)
		if isTyped && namesSearch(key) || seen[text] || !strings.ContainsFunc(text, unicode.IsLetter) {
			return
		}
		seen[text], m.any = true, m.any || isRead && !isStatusWord(text)
		m.texts.add(text, isRead)
		if !isIdentifier(leaf.text) {
			m.prose.add(text, isRead)
		}
	})
	return m
}

// isIn looks for a text as whole words. Of a long one a page often shows only the start, and a number may gain zeros.
func isIn(read, text string, isNumber bool) bool {
	const maxCompared = 30
	runes := []rune(text)
	start := string(runes[:min(len(runes), maxCompared)])
	switch {
	case len(start) < 2:
		return false
	case start[0] >= utf8.RuneSelf: // Chinese and Japanese have no spaces between words
		return strings.Contains(read, start)
	case isNumber || start != text:
		return strings.Contains(read, " "+start)
	}
	return strings.Contains(read, " "+start+" ")
}

// isStatusWord reports whether a word is one that answers and deckhand's own replies both use.
func isStatusWord(word string) bool {
	return slices.Contains(strings.Fields("true false success error text link button heading list item page image table row search"), word)
}
