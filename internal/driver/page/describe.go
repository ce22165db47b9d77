package page

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// DescribedPrefix begins a selector that is a [Description] in JSON.
const DescribedPrefix = "described="

// A Description tells an element in several ways, so that it is found again after its page has changed.
type Description struct {
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Within is text that must stand with the element, as a row's title does with its buttons. " | " parts several.
	Within string `json:"within,omitempty"`
	// Column heads the cell that holds the first of those texts.
	Column string `json:"column,omitempty"`
	// Under is the heading of its card or section.
	Under string `json:"under,omitempty"`
	// Exact refuses an element whose name has changed, and Not lists names that are other elements'.
	Exact       bool     `json:"exact,omitempty"`
	Not         []string `json:"not,omitempty"`
	TestID      string   `json:"test_id,omitempty"`
	ID          string   `json:"id,omitempty"`
	Field       string   `json:"field,omitempty"`
	Href        string   `json:"href,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
	Near        string   `json:"near,omitempty"`
	CSS         string   `json:"css,omitempty"`
	// Among counts the elements that no text told from this one, itself included.
	Among int `json:"among,omitempty"`
	// Frame is the path of the frame that held it, or AnyFrame.
	Frame string `json:"frame,omitempty"`
	// Conditions holds a regular expression for each trait, by its JSON name, that an element must match whatever else agrees.
	Conditions map[string]string `json:"conditions,omitempty"`
}

// Selector is the description in the form that any command takes as a target.
func (d Description) Selector() string {
	text, _ := json.Marshal(d) // strings and numbers only
	return DescribedPrefix + string(text)
}

// AnyFrame stands for every frame but the page itself.
const AnyFrame = "*"

// WithinSeparator is what a snapshot puts between the cells of a row, so no one text holds it.
const WithinSeparator = " | "

// WithinTexts lists the texts that must all stand with the element.
func (d Description) WithinTexts() []string { return strings.Split(d.Within, WithinSeparator) }

func (d Description) String() string {
	title := d.Role
	for _, name := range []string{d.Name, d.TestID, d.Field, d.ID, d.CSS} {
		if name != "" {
			title = strings.TrimSpace(title + " " + textfmt.Quote(textfmt.Shorten(name, 60)))
			break
		}
	}
	if d.Within != "" {
		title += " with " + textfmt.Quote(d.Within)
	}
	for _, trait := range [][2]string{{"near", d.Near}, {"under", d.Under}, {"href", d.Href}, {"test_id", d.TestID}, {"frame", d.Frame}} {
		if d.Conditions[trait[0]] != "" {
			title += " " + trait[0] + " " + textfmt.Quote(textfmt.Shorten(trait[1], 60))
		}
	}
	return title
}

func describedBy(selector string) (d Description, is bool) {
	text, is := strings.CutPrefix(selector, DescribedPrefix)
	return d, is && json.Unmarshal([]byte(text), &d) == nil
}

// A candidate is an element as js/describe.js portrays it.
type candidate struct {
	Key                                      int
	Role, Name, ID, Field, Href, Placeholder string
	TestID                                   string `json:"test_id"`
	Near, Own, Item, Titles, Under, Card     []string
	Columns                                  []string // of the texts in Item
	Placed, Blocked, InRow                   bool

	doc   *document
	frame string
}

type sighting struct {
	Key        int
	CSS        string
	Concealed  bool
	Checked    *bool
	Candidates []candidate
}

// A Seen is an element that was acted on.
type Seen struct {
	Description
	// Concealed marks a field whose value is never shown.
	Concealed bool
	// Checked is how a checkbox or switch stood before.
	Checked *bool
	// Card holds the texts in the row or card of a button, link or toggle, which say what it acts on.
	Card []string
}

// describe keeps only what tells the element from the others that are there now.
func (s sighting) describe(frame string) Seen {
	const mostUnlike = 4
	at := slices.IndexFunc(s.Candidates, func(c candidate) bool { return c.Key == s.Key })
	if at < 0 {
		return Seen{Description: Description{CSS: s.CSS, Frame: frame}, Concealed: s.Concealed, Checked: s.Checked}
	}
	self, others := s.Candidates[at], slices.Delete(slices.Clone(s.Candidates), at, at+1)
	unique := func(trait func(candidate) string) string {
		if slices.ContainsFunc(others, func(c candidate) bool { return trait(c) == trait(self) }) {
			return ""
		}
		return trait(self)
	}
	d := Description{
		Role: self.Role, Name: self.Name, Href: self.Href, CSS: s.CSS, Frame: frame,
		TestID: unique(func(c candidate) string { return c.TestID }), ID: unique(func(c candidate) string { return c.ID }),
		Field: unique(func(c candidate) string { return c.Field }),
	}
	if hasDigit(d.ID) || strings.Contains(d.ID, ":") {
		d.ID = "" // made by a framework, or by the place in a list
	}
	if self.Placeholder != self.Name {
		d.Placeholder = self.Placeholder
	}
	var twins []candidate
	for _, other := range others {
		switch {
		case !sameKind(other.Role, self.Role) || other.Blocked && !self.Blocked || self.Href != "" && other.Href == self.Href:
		case foldName(other.Name) == foldName(self.Name):
			if other.Role == self.Role {
				twins = append(twins, other)
			}
		case resembles(self.Name, other.Name) && !slices.Contains(d.Not, other.Name):
			d.Not = append(d.Not, other.Name)
		}
	}
	if len(d.Not) > mostUnlike {
		d.Not, d.Exact = nil, true
	}
	tells := func(text string) bool {
		return !slices.ContainsFunc(twins, func(twin candidate) bool { return holdsText(twin.Own, text) })
	}
	marked := d.Field != "" && kindOfRole(self.Role) == "field" || d.ID != "" || d.TestID != "" && !hasDigit(d.TestID)
	switch {
	case self.Item != nil && (twins != nil || !marked && (self.InRow || self.Role != "link")):
		texts := self.rowTexts(twins)
		if d.Within = strings.Join(texts, WithinSeparator); texts != nil {
			d.Column = self.Columns[slices.Index(self.Item, texts[0])]
		}
	case twins != nil && !marked && self.Name != "":
		d.Within = bestText(self.Own, tells)
	}
	if d.Within == "" {
		if d.Near = bestText(self.Near, tells); twins != nil {
			d.Among = len(twins) + 1
		}
		if len(self.Under) > 0 && kindOfRole(self.Role) == "action" && self.Href == "" && saysLittle(self.Name) {
			d.Under = self.Under[0]
		}
	}
	seen := Seen{Description: d, Concealed: s.Concealed, Checked: s.Checked}
	if kindOfRole(self.Role) != "field" {
		seen.Card = self.Card
	}
	return seen
}

// rowTexts names a row: by its title, or else by up to two texts that no other row has, since one
// of them may be only a state. Where each text is shared, it takes as many as tell the row apart.
func (c candidate) rowTexts(twins []candidate) []string {
	const mostTexts, longestSecond = 2, 30
	sharers := func(twins []candidate, text string) []candidate {
		return slices.DeleteFunc(slices.Clone(twins), func(twin candidate) bool { return !holdsText(twin.Own, text) })
	}
	tells := func(text string) bool { return len(sharers(twins, text)) == 0 }
	first := bestText(c.Item, tells)
	if title := bestText(c.Titles, tells); title != "" && title == first {
		return []string{title}
	}
	var texts []string
	if first != "" {
		texts = append(texts, first)
		for _, text := range c.Item {
			if len(texts) < mostTexts && text != first && tells(text) && !hasDigit(text) && hasLetter(text) && len(text) <= longestSecond {
				texts = append(texts, text)
			}
		}
		return texts
	}
	for _, text := range c.Item {
		if left := sharers(twins, text); len(left) < len(twins) {
			texts, twins = append(texts, text), left
		}
	}
	return texts
}

// bestText prefers words to figures, which change.
func bestText(texts []string, tells func(string) bool) string {
	at := slices.IndexFunc(texts, func(text string) bool { return hasLetter(text) && tells(text) })
	if at < 0 {
		at = slices.IndexFunc(texts, tells)
	}
	if at < 0 {
		return ""
	}
	return texts[at]
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// framePath is "" for the page itself.
func (d *document) framePath() string {
	return locked(d.page, func() string {
		if d.frame.parent == nil {
			return ""
		}
		return pathOfFrame(d.frame.url)
	})
}

func pathOfFrame(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Path != "" {
		return parsed.Path
	}
	return "/"
}

// A Trail collects what the targets of one call turned out to be.
type Trail struct {
	// Seen is by selector, or by "@" and the number.
	Seen map[string]Seen
	// Filled counts the fields that took their value.
	Filled int
	// Changes say, by selector, how a described element differs from its description.
	Changes map[string]string

	described map[string]element
	soughtAt  map[string]time.Time
}

type trailKey struct{}

// WithTrail has the targets that are resolved under the returned context described.
func WithTrail(ctx context.Context) (context.Context, *Trail) {
	trail := newTrail()
	return context.WithValue(ctx, trailKey{}, trail), trail
}

func newTrail() *Trail {
	return &Trail{Seen: map[string]Seen{}, Changes: map[string]string{}, described: map[string]element{}, soughtAt: map[string]time.Time{}}
}

func trailOf(ctx context.Context) (*Trail, bool) {
	if trail, kept := ctx.Value(trailKey{}).(*Trail); kept {
		return trail, true
	}
	return newTrail(), false
}

func noteFilled(ctx context.Context) {
	trail, _ := trailOf(ctx)
	trail.Filled++
}

// resolve looks for a target once, and describes it before anything is done to it. intent is "", "fill", "select" or "check".
func (p *Page) resolve(ctx context.Context, target Target, intent string) (found match, err error) {
	trail, kept := trailOf(ctx)
	if wanted, is := describedBy(target.Selector); is {
		if found, err = p.recognise(ctx, wanted, trail, target.Selector); err == nil {
			trail.Seen[target.Selector] = Seen{Description: wanted, Concealed: found.concealed(ctx)}
		}
		return found, err
	}
	found, err = p.resolveAsGiven(ctx, target, intent)
	key := target.Selector
	if target.Index != nil {
		key = "@" + strings.TrimPrefix(target.String(), "number ")
	}
	if err != nil || !kept || key == "" || trail.described[key] == found.element {
		return found, err
	}
	var seen sighting
	if found.call(ctx, &seen, "sighting") == nil { // otherwise the action meets the same failure, and words it
		trail.Seen[key], trail.described[key] = seen.describe(found.doc.framePath()), found.element
	}
	return found, nil
}

func (e element) concealed(ctx context.Context) bool {
	var f struct{ Concealed bool }
	return e.call(ctx, &f, "field") != nil || f.Concealed
}

// A Listed is an element in a list. Its key stays the same for as long as the element does.
type Listed struct{ Text, Key string }

// List returns the elements that a selector matches in the page itself, or in the frame that was entered.
func (p *Page) List(ctx context.Context, selector string) ([]Listed, error) {
	return read(ctx, p, func(ctx context.Context) (listed []Listed, err error) {
		if _, err = p.locate(ctx, selector, ""); err == nil { // it words a malformed selector
			_, selector := p.markerNamed(selector)
			err = p.topDocument().call(ctx, &listed, "listed", selector)
		}
		return listed, err
	})
}

// AwaitAddress waits until the tab's address passes a test, and returns the address that it has then.
func (p *Page) AwaitAddress(ctx context.Context, limit time.Duration, passes func(string) bool) (string, error) {
	err := p.waitFor(ctx, limit, func() bool { return passes(p.main.url) })
	return p.URL(), err
}
