package redact

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

const (
	// A shorter password, or one that is a plain word, would blot ordinary text out of pages.
	minPassword = 6
	minWordlike = 10
	// maxPasswords is how many a redactor keeps. The oldest go first.
	maxPasswords = 500
)

// A Redactor masks the values that it was told of, and those of the redactors that it includes.
// The zero value is ready to use.
type Redactor struct {
	mu        sync.RWMutex
	added     []rule
	stored    []rule
	passwords []password
	included  []*Redactor
}

type password struct {
	value string
	forms []string
}

// A Span is the byte range of a known value in a text.
type Span struct{ Start, End int }

// Including returns a new redactor that also masks whatever the others do, now and later.
func Including(others ...*Redactor) *Redactor { return &Redactor{included: others} }

// Include makes r mask whatever other does, now and later. other must not include r.
func (r *Redactor) Include(other *Redactor) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.included, other) {
		r.included = append(r.included, other)
	}
}

// Add masks values from now on, also as they look in URLs, JSON, HTML and base64.
func (r *Redactor) Add(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, value := range values {
		if !slices.Contains(r.added, rule{text: value}) {
			r.added = append(r.added, rulesFor(value)...)
		}
	}
}

// SetStored is Add for a set that changes: it replaces the values of the last call.
func (r *Redactor) SetStored(values ...string) {
	rules := rulesFor(values...)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stored = rules
}

// AddLogin masks the password of an address such as http://ann:password@host, but only where it stands so: it may be a common word.
func (r *Redactor) AddLogin(address string) {
	login := patterns().userinfo.FindStringSubmatch(address)
	if login == nil {
		return
	}
	value := login[0][len(login[1]) : len(login[0])-1]
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, form := range []string{value, strings.TrimPrefix(url.UserPassword("", value).String(), ":")} {
		if added := (rule{before: ":", text: form, after: "@"}); !slices.Contains(r.added, added) {
			r.added = append(r.added, added)
		}
	}
}

// AddPassword masks what was typed into a password field. One that could be ordinary text is masked only as a value in
// a query string, and by [Redactor.ForRequests].
func (r *Redactor) AddPassword(value string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if value == "" || slices.ContainsFunc(r.passwords, func(known password) bool { return known.value == value }) {
		return
	}
	r.passwords = append(r.passwords[max(len(r.passwords)+1-maxPasswords, 0):], password{value, formsOf(value)})
}

// ExtendPassword is AddPassword for a field that is filled key by key: the value replaces the one that was a key shorter.
func (r *Redactor) ExtendPassword(value string) {
	if value == "" {
		return
	}
	_, size := utf8.DecodeLastRuneInString(value)
	r.mu.Lock()
	if last := len(r.passwords) - 1; last >= 0 && r.passwords[last].value == value[:len(value)-size] {
		r.passwords = r.passwords[:last]
	}
	r.mu.Unlock()
	r.AddPassword(value)
}

// ForRequests returns a redactor for what a page has sent. It also masks each short password wherever that is a whole word.
func (r *Redactor) ForRequests() *Redactor {
	strict := &Redactor{added: r.rules()}
	for i, known := range strict.added {
		if known.inQuery {
			strict.added[i] = rule{text: known.text, wholeWord: true}
		}
	}
	return strict
}

func (p password) looksOrdinary() bool {
	isWord := strings.Trim(p.value, "abcdefghijklmnopqrstuvwxyz") == ""
	return utf8.RuneCountInString(p.value) < minPassword || isWord && len(p.value) < minWordlike
}

func (r *Redactor) rules() []rule {
	r.mu.RLock()
	defer r.mu.RUnlock()
	rules := slices.Concat(r.added, r.stored)
	for _, typed := range r.passwords {
		inQuery := typed.looksOrdinary()
		for _, form := range typed.forms {
			rules = append(rules, rule{text: form, inQuery: inQuery})
		}
	}
	for _, other := range r.included {
		rules = append(rules, other.rules()...)
	}
	return rules
}

// Text masks the known values in text.
func (r *Redactor) Text(text string) string { return maskSpans(text, find(r.rules(), text)) }

// Address is Text for a URL or a header. In a host, a port or a version, a short password is only a coincidence.
func (r *Redactor) Address(text string) string {
	rules := r.rules()
	query := strings.IndexAny(text, "?#")
	spans := find(rules, text)
	certain := find(slices.DeleteFunc(rules, func(known rule) bool { return known.wholeWord }), text)
	return maskSpans(text, slices.DeleteFunc(spans, func(span Span) bool {
		overlaps := func(other Span) bool { return other.Start < span.End && span.Start < other.End }
		return (query < 0 || span.Start < query) && !slices.ContainsFunc(certain, overlaps)
	}))
}

// Spans finds the known values in text, in order, with those that overlap merged.
func (r *Redactor) Spans(text string) []Span { return find(r.rules(), text) }

// JSON masks the known values inside the strings of a JSON text, and leaves its structure alone.
func (r *Redactor) JSON(data []byte) []byte {
	rules := r.rules()
	// Inside a string, a value that was already escaped is escaped again.
	if len(rules) == 0 || !bytes.Contains(data, []byte{'\\'}) && find(rules, string(data)) == nil {
		return data
	}
	return patterns().jsonString.ReplaceAllFunc(data, func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text) // the pattern matches only string literals
		spans := find(rules, text)
		if spans == nil {
			return literal
		}
		masked, _ := textfmt.JSON(maskSpans(text, spans))
		return masked
	})
}

func maskSpans(text string, spans []Span) string {
	if spans == nil {
		return text
	}
	var out strings.Builder
	from := 0
	for _, span := range spans {
		out.WriteString(text[from:span.Start] + Mask)
		from = span.End
	}
	return out.String() + text[from:]
}

// Values lists the texts that are masked, for a caller that must not split one.
func (r *Redactor) Values() (values []string) {
	for _, known := range r.rules() {
		if !known.inQuery {
			values = append(values, known.before+known.text+known.after)
		}
	}
	return values
}
