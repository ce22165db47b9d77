// Package marker keeps the names that a person has given to elements, and lets a person pick an element in a page.
package marker

import (
	"cmp"
	"crypto/rand"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

const (
	fileName         = "markers.json"
	fileVersion      = 1
	maxPerSite       = 200
	maxNameLength    = 60
	maxSelectorBytes = 8000
)

// The words in :text() and its like need no quotes.
var quotedOrEscaped = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|:(?:has-text|text-is|text)\([^"')][^)]*\)`)

// The pages of its site that a marker is for.
const (
	MatchExact  = "exact"  // its own path
	MatchPrefix = "prefix" // its own path, and those below
	MatchHost   = "host"   // all
)

// A Marker is a name for an element, or for a list of similar ones.
type Marker struct {
	ID           string    `json:"id"`
	Name         string    `json:"name"`
	Origin       string    `json:"origin"`
	Path         string    `json:"path"`
	MatchType    string    `json:"matchType"`
	Selector     string    `json:"selector"`
	SelectorType string    `json:"selectorType"`
	ListMode     bool      `json:"listMode"`
	Frame        string    `json:"frame,omitempty"`
	Created      time.Time `json:"createdAt"`
	Updated      time.Time `json:"updatedAt"`
}

// Target is the marker's selector, as any command takes it.
func (m Marker) Target() string { return m.SelectorType + "=" + m.Selector }

// Pages says which pages it is for.
func (m Marker) Pages() string {
	paths := map[string]string{MatchExact: m.Path, MatchPrefix: strings.TrimSuffix(m.Path, "/") + "/**", MatchHost: "/**"}
	return m.Origin + paths[m.MatchType]
}

func (m Marker) covers(address *url.URL) bool {
	path := cmp.Or(address.EscapedPath(), "/")
	isBelow := strings.HasPrefix(path, strings.TrimSuffix(m.Path, "/")+"/")
	return m.MatchType == MatchHost || path == m.Path || m.MatchType == MatchPrefix && isBelow
}

// breadth is less for a marker that is for fewer pages.
func (m Marker) breadth() int {
	return map[string]int{MatchExact: -1 << 20, MatchPrefix: -len(m.Path), MatchHost: 0}[m.MatchType]
}

// CheckName refuses a name that would be read as another kind of target.
func CheckName(name string) error {
	switch {
	case name == "" || utf8.RuneCountInString(name) > maxNameLength ||
		strings.ContainsFunc(name, unicode.IsControl) || strings.TrimSpace(name) != name:
		return errcode.Invalid("a marker's name is one line of 1 to %d characters", maxNameLength)
	case strings.Trim(name, "0123456789") == "" || strings.ContainsAny(name[:1], `#./(@*:`) || strings.ContainsAny(name, `=>"[]`):
		return errcode.Invalid("%q would be read as a number or a selector; choose plain words", name)
	}
	return nil
}

func (m Marker) check() error {
	if m.Selector == "" || len(m.Selector) > maxSelectorBytes {
		return errcode.Invalid("a marker's selector has 1 to %d bytes", maxSelectorBytes)
	}
	if !isBalanced(m.Selector) {
		return errcode.Invalid("the selector %.200q is malformed: its brackets or quotes do not pair up", m.Selector)
	}
	return CheckName(m.Name)
}

// isBalanced is as much of a selector's syntax as can be checked without a page.
func isBalanced(selector string) bool {
	var open []rune
	for _, char := range quotedOrEscaped.ReplaceAllString(selector, "") {
		switch char {
		case '[':
			open = append(open, ']')
		case '(':
			open = append(open, ')')
		case ']', ')', '"', '\'':
			if len(open) == 0 || open[len(open)-1] != char {
				return false
			}
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

type contents struct {
	Version int                 `json:"version"`
	Sites   map[string][]Marker `json:"sites"` // by host and port
}

// A Library is the markers of one home.
type Library struct {
	Home store.Home

	cached store.Cached[map[string][]Marker]
}

func (l *Library) read() (map[string][]Marker, error) {
	stored := contents{Sites: map[string][]Marker{}}
	_, err := store.ReadJSON(l.Home.Path(fileName), fileVersion, &stored)
	return stored.Sites, err
}

// All lists every marker, site by site.
func (l *Library) All() ([]Marker, error) {
	sites, err := l.read()
	all := []Marker{}
	for _, site := range slices.Sorted(maps.Keys(sites)) {
		all = append(all, sites[site]...)
	}
	return all, err
}

func (l *Library) edit(change func([]Marker) ([]Marker, error)) error {
	return l.Home.Locked(fileName, func() error {
		all, err := l.All()
		if err == nil {
			all, err = change(all)
		}
		if err != nil {
			return err
		}
		sites := map[string][]Marker{}
		for _, m := range all {
			_, site, _ := strings.Cut(m.Origin, "://")
			sites[site] = append(sites[site], m)
			if len(sites[site]) > maxPerSite {
				return errcode.Errorf(errcode.Busy, "%s has %d markers, which is the limit; remove some", site, maxPerSite)
			}
		}
		return store.WriteJSON(l.Home.Path(fileName), contents{fileVersion, sites})
	})
}

func (m Marker) replaces(other Marker) bool {
	return m.Name == other.Name && m.Pages() == other.Pages()
}

// Add stores a marker for the page at an address. With overwrite, it replaces one that has its name and its pages.
func (l *Library) Add(m Marker, address string, overwrite bool) (Marker, error) {
	parsed, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(parsed.Scheme, "http") {
		return m, errcode.Invalid("markers are for http and https pages; open one first")
	}
	m.ID, m.Created, m.Updated = "mk_"+strings.ToLower(rand.Text()[:10]), time.Now(), time.Now()
	m.Origin, m.Path, m.MatchType = parsed.Scheme+"://"+parsed.Host, cmp.Or(parsed.EscapedPath(), "/"), cmp.Or(m.MatchType, MatchPrefix)
	return m, l.edit(func(all []Marker) ([]Marker, error) {
		if !overwrite && slices.ContainsFunc(all, m.replaces) {
			return nil, errcode.Invalid("those pages have a marker %q already; choose another name, or pass %s", m.Name,
				command.Option("overwrite"))
		}
		return append(slices.DeleteFunc(all, m.replaces), m), m.check()
	})
}

func find(all []Marker, id string) (int, error) {
	var named []string
	for _, m := range all {
		if m.ID == id || m.Name == id {
			named = append(named, m.ID+" on "+m.Pages())
		}
	}
	switch len(named) {
	case 0:
		return 0, errcode.Errorf(errcode.NotFound, "there is no marker %.100q; %s lists them", id, command.Mention("marker list"))
	case 1:
		return slices.IndexFunc(all, func(m Marker) bool { return m.ID == id || m.Name == id }), nil
	}
	return 0, errcode.Errorf(errcode.Ambiguous, "several markers are called %q; give an id: %s", id, strings.Join(named, "; "))
}

// Update changes the marker with an id, or with a name that no other has.
func (l *Library) Update(id string, change func(*Marker)) (updated Marker, err error) {
	err = l.edit(func(all []Marker) ([]Marker, error) {
		at, err := find(all, id)
		if err != nil {
			return nil, err
		}
		change(&all[at])
		all[at].Updated = time.Now()
		updated = all[at]
		if slices.ContainsFunc(all, func(other Marker) bool { return other.ID != updated.ID && updated.replaces(other) }) {
			return nil, errcode.Invalid("those pages have a marker %q already", updated.Name)
		}
		return all, updated.check()
	})
	return updated, err
}

// Remove deletes a marker.
func (l *Library) Remove(id string) (removed Marker, err error) {
	err = l.edit(func(all []Marker) ([]Marker, error) {
		at, err := find(all, id)
		if err != nil {
			return nil, err
		}
		removed = all[at]
		return slices.Delete(all, at, at+1), nil
	})
	return removed, err
}

// At lists the markers of the page at an address. Of those with one name, the narrowest counts.
func (l *Library) At(address string) (found []Marker) {
	sites := l.cached.Load(l.Home.Path(fileName), func() map[string][]Marker {
		sites, _ := l.read() // the marker commands report a damaged file
		return sites
	})
	if len(sites) == 0 {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	narrowestFirst := func(a, b Marker) int { return a.breadth() - b.breadth() }
	for _, m := range slices.SortedStableFunc(slices.Values(sites[parsed.Host]), narrowestFirst) {
		if m.covers(parsed) && !slices.ContainsFunc(found, func(other Marker) bool { return other.Name == m.Name }) {
			found = append(found, m)
		}
	}
	return found
}

// ForPage returns the markers of [Library.At] as snapshot labels.
func (l *Library) ForPage(address string) (markers []snapshot.Label) {
	for _, m := range l.At(address) {
		markers = append(markers, snapshot.Label{Name: m.Name, Selector: m.Target(), List: m.ListMode, Frame: m.Frame})
	}
	return markers
}
