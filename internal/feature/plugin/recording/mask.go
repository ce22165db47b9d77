package recording

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
)

// A shorter value would take ordinary words out of the pages.
const minTokenLength = 8

type tokenPatterns struct{ name, member, quoted, parameter, tag, tagValue, jwt, opaque, address *regexp.Regexp }

var patterns = sync.OnceValue(func() tokenPatterns {
	return tokenPatterns{
		name:      regexp.MustCompile(`(?i)nonce|[cx]srf|(^|[-_])(auth|jwt|sig|sign)$`),
		member:    regexp.MustCompile(`"([\w.-]+)"(\s*:\s*)"((?:[^"\\]|\\.)+)"`),
		quoted:    regexp.MustCompile(`([\w-]+)\\?["']?\s?[:=(]\s?\\?["']([^"'\s\\]{8,})\\?["']`),
		parameter: regexp.MustCompile(`(?:^|[?&;#])([\w-]+)=([^&\s"'<>\\]+)`),
		tag:       regexp.MustCompile(`(?i)<(?:input|meta)\s[^<>]*>`),
		tagValue:  regexp.MustCompile(`(?i)\s(name|value|content)=["']?([^"'\s>]+)`),
		jwt:       regexp.MustCompile(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`),
		opaque:    regexp.MustCompile(`^[\w+/=-]{20,}$`),
		address:   regexp.MustCompile(`^(https?://|/[a-z_.-]+(/|\?|$)|\.?([a-z\d-]+\.)+[a-z]{2,10}$|\d+(\.\d+){3}$)`),
	}
})

// IsTokenName reports whether a header, parameter or member of that name holds a credential.
func IsTokenName(name string) bool {
	return manifest.IsCredential(name) || patterns().name.MatchString(name)
}

// A Masker finds the credentials in traffic by their names, and then hides their values wherever they occur.
// To mask by pattern alone would break the pages' scripts, which a replay has to run.
type Masker struct{ redactor *redact.Redactor }

// NewMasker also hides what a redactor knows.
func NewMasker(known *redact.Redactor) *Masker { return &Masker{redact.Including(known)} }

// Child hides what m does, and keeps what it learns to itself.
func (m *Masker) Child() *Masker { return NewMasker(m.redactor) }

// AddCookie learns a cookie's value, unless it is an address, or short enough to be a setting.
func (m *Masker) AddCookie(name, value string) {
	if plain := urlmatch.Unescape(value); !patterns().address.MatchString(plain) {
		m.redactor.AddCookies(name + "=" + value + ";" + name + "=" + plain)
	}
}

// AddStored learns what may be a credential in an item of local storage, or in its JSON.
func (m *Masker) AddStored(name, value string) {
	m.addSuspect(name, strings.Trim(value, `"`))
	for _, found := range patterns().member.FindAllStringSubmatch(value, -1) {
		m.addSuspect(found[1], found[3])
	}
}

// AddHeaders learns the credentials in a request's headers.
func (m *Masker) AddHeaders(headers map[string]string) {
	m.redactor.AddHeaders(headers)
	for name, value := range headers {
		if !strings.EqualFold(name, "cookie") && !strings.HasPrefix(name, ":") {
			m.addSuspect(name, value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
}

// add passes over a plain word, such as a field's type or label, and an address, such as a cookie_domain.
func (m *Masker) add(name, value string) {
	isLong := len(value) >= 2*minTokenLength || len(value) >= minTokenLength && strings.ContainsAny(value, "0123456789")
	if plain := urlmatch.Unescape(value); isLong && IsTokenName(name) && !patterns().address.MatchString(plain) {
		m.redactor.Add(value, plain)
	}
}

// addSuspect is for a place where sites keep credentials under any name. It also takes a value that looks random.
func (m *Masker) addSuspect(name, value string) {
	if patterns().opaque.MatchString(value) && strings.ContainsAny(value, "0123456789") && !strings.HasPrefix(value, "application/") {
		name = "token"
	}
	m.add(name, value)
}

// Learn finds the credentials in an exchange. Scripts and style sheets are code that anyone may load.
func (m *Masker) Learn(x Exchange) {
	for _, cookie := range (&http.Response{Header: x.Headers}).Cookies() {
		m.AddCookie(cookie.Name, cookie.Value)
	}
	texts := []string{x.URL, x.Body, x.Headers.Get("Location")}
	if kind := x.Headers.Get("Content-Type"); !strings.Contains(kind, "script") && !strings.Contains(kind, "css") {
		texts = append(texts, string(x.Content))
	}
	p := patterns()
	for _, text := range texts {
		m.redactor.Add(p.jwt.FindAllString(text, -1)...)
		for _, found := range p.quoted.FindAllStringSubmatch(text, -1) {
			m.add(found[1], found[2])
		}
		for _, found := range p.parameter.FindAllStringSubmatch(text, -1) {
			m.add(found[1], found[2])
			if found[1] == "key" {
				m.addSuspect(found[1], found[2])
			}
		}
		for _, tag := range p.tag.FindAllString(text, -1) {
			attributes := map[string]string{}
			for _, found := range p.tagValue.FindAllStringSubmatch(tag, -1) {
				attributes[strings.ToLower(found[1])] = found[2]
			}
			m.add(attributes["name"], cmp.Or(attributes["value"], attributes["content"]))
		}
	}
}

// Text hides the values that have been learned.
func (m *Masker) Text(text string) string { return m.redactor.Text(text) }

// JSON also hides any string that has a credential's name, and keeps every value's type.
func (m *Masker) JSON(data []byte) []byte {
	return patterns().member.ReplaceAllFunc(m.redactor.JSON(data), func(member []byte) []byte {
		if parts := patterns().member.FindSubmatch(member); IsTokenName(string(parts[1])) {
			return fmt.Appendf(nil, `"%s"%s"%s"`, parts[1], parts[2], redact.Mask)
		}
		return member
	})
}

// Exchanges returns them as they may be stored, each once.
func (m *Masker) Exchanges(exchanges []Exchange) (masked []Exchange) {
	for _, x := range exchanges {
		m.Learn(x)
	}
	for _, x := range exchanges {
		clean := Exchange{Request{x.Method, m.parameters(x.URL), m.parameters(x.Body)}, x.Status, http.Header{}, x.Content}
		if json.Valid([]byte(x.Body)) {
			clean.Body = string(m.JSON([]byte(x.Body)))
		}
		if json.Valid(x.Content) {
			clean.Content = m.JSON(x.Content)
		} else { // a page in GBK or Latin-1 spells its tokens as UTF-8 does
			clean.Content = []byte(m.Text(string(x.Content)))
		}
		for name := range x.Headers {
			if isKeptHeader(name) {
				clean.Headers.Set(name, m.parameters(x.Headers.Get(name)))
			}
		}
		isSame := func(other Exchange) bool {
			return other.Request == clean.Request && bytes.Equal(other.Content, clean.Content)
		}
		if !slices.ContainsFunc(masked, isSame) {
			masked = append(masked, clean)
		}
	}
	return masked
}

func (m *Masker) parameters(text string) string {
	return patterns().parameter.ReplaceAllStringFunc(m.Text(text), func(pair string) string {
		if name, _, _ := strings.Cut(pair, "="); IsTokenName(strings.TrimLeft(name, "?&;#")) {
			return name + "=" + redact.Mask
		}
		return pair
	})
}

// isKeptHeader leaves out, among others, the encoding of a body that is stored plain, and a policy whose nonce is masked.
func isKeptHeader(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"content-type", "location", "link"}, name) || strings.HasPrefix(name, "access-control-") ||
		strings.HasPrefix(name, "x-") && !IsTokenName(name)
}
