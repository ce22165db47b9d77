package recording

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// A Player answers one call's requests from the exchanges that it knows, and keeps those that the call has used.
// Its methods are safe for concurrent use.
type Player struct {
	Known []Exchange
	// MaySend says whether a request that is not known may go to the site. With nil, none does.
	MaySend func(Request) bool
	// Masker, if set, learns the credentials that requests carry.
	Masker *Masker

	mu     sync.Mutex
	served map[int]bool
	used   []Exchange
	missed []string
}

// IsOffline reports whether nothing may reach the site.
func (p *Player) IsOffline() bool { return p.MaySend == nil }

// Answer returns the response to a request, or nil if the request is to be sent. An error says that it must not be.
func (p *Player) Answer(r Request) (*Exchange, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at := p.find(r); at >= 0 {
		if p.served == nil {
			p.served = map[int]bool{}
		}
		p.served[at], p.used = true, append(p.used, p.Known[at])
		return &p.Known[at], nil
	}
	if !p.IsOffline() && p.MaySend(r) {
		return nil, nil //nolint:nilnil // as documented
	}
	name := r.Method + " " + textfmt.Shorten(redact.Credentials(r.URL), 200)
	if !slices.Contains(p.missed, name) {
		p.missed = append(p.missed, name)
	}
	if p.IsOffline() {
		return nil, errcode.Errorf(errcode.NotFound, "%s is not in the recording", name)
	}
	return nil, errcode.Errorf(errcode.SecurityDeny, "%s was not sent, since it may be a write", name)
}

// find prefers an exact match, and serves a repeated request's responses in their order.
func (p *Player) find(r Request) int {
	for _, spell := range []func(Request) string{canonical, withoutVolatile} {
		wanted, last := spell(r), -1
		for i, known := range p.Known {
			if known.Method != r.Method || !fits(spell(known.Request), wanted) {
				continue
			}
			if !p.served[i] {
				return i
			}
			last = i
		}
		if last >= 0 {
			return last
		}
	}
	return -1
}

// Keep adds an exchange that went to the site.
func (p *Player) Keep(x Exchange, requestHeaders map[string]string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used = append(p.used, x)
	if p.Masker != nil {
		p.Masker.AddHeaders(requestHeaders)
	}
}

// Used lists the exchanges that were served or kept. They are not masked.
func (p *Player) Used() []Exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.used)
}

// Missed names the requests that were neither answered nor sent.
func (p *Player) Missed() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.missed)
}

// canonical spells a request so that the order and the escaping of its parameters do not count.
func canonical(r Request) string {
	address, _, _ := strings.Cut(r.URL, "#")
	path, query, _ := strings.Cut(address, "?")
	body := sortedPairs(r.Body)
	var value any
	decoder := json.NewDecoder(strings.NewReader(r.Body))
	decoder.UseNumber()
	if json.Valid([]byte(r.Body)) && decoder.Decode(&value) == nil {
		sorted, _ := textfmt.JSON(value) // it has just been decoded
		body = string(sorted)
	}
	return urlmatch.Unescape(path) + "?" + sortedPairs(query) + "\n" + body
}

func sortedPairs(query string) string {
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		pairs[i] = urlmatch.Unescape(pair)
		if !strings.Contains(pair, "=") && pair != "" {
			pairs[i] += "="
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "&")
}

// volatile matches what differs each time: a Unix time, a random fraction, a UUID, or a multipart boundary.
var volatile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b[12]\d{9}(\d{3})?\b|\b0\.\d{8,}|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|FormBoundary\w+`)
})

func withoutVolatile(r Request) string { return volatile().ReplaceAllString(canonical(r), "") }

// fits takes each masked value in a recorded request for any one value.
func fits(recorded, wanted string) bool {
	start, _, isMasked := strings.Cut(recorded, redact.Mask)
	if !isMasked || !strings.HasPrefix(wanted, start) {
		return recorded == wanted
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(recorded), regexp.QuoteMeta(redact.Mask), `[^&"\n]*`)
	matched, _ := regexp.MatchString("^"+pattern+"$", wanted) // bytes that are no text match nothing
	return matched
}
