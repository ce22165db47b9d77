package locator

import (
	"slices"
	"strings"
	"unicode"

	"github.com/deckhand/deckhand/internal/driver/page"
)

// A candidate is an element as injected/src/describe.js reports it.
type candidate struct {
	Key                                      int
	Role, Name, ID, Field, Href, Placeholder string
	TestID                                   string `json:"test_id"`
	Near, Own, Item, Titles, Under, Card     []string
	Columns                                  []string // of the texts in Item
	Placed, Blocked, InRow                   bool
	// Cell heads the column that holds it.
	Cell string
	// Parameters are those that a script may read from a link in a row.
	Parameters string
	// LongItem is set if its row begins before the texts in Item do.
	LongItem bool

	doc   *page.Document
	frame string
}

// A Sighting is an element among those that it could be mistaken for, as the injected script reports it.
type Sighting struct {
	Key          int
	CSS          string
	Concealed    bool
	Checked      *bool
	Words, State string
	InDialog     bool
	Candidates   []candidate
}

// A Described is an element that was acted on.
type Described struct {
	Description
	// Concealed marks a field whose value is never shown.
	Concealed bool
	// Checked is how a checkbox or switch stood before.
	Checked *bool
	// Card holds the texts in the row or card of a button, link or toggle, which say what it acts on.
	Card []string
	// State is how a control that a click toggles stood before, and Reached how it stood afterwards, if that differs.
	State, Reached string
	// InDialog marks a control of a dialog that the page draws.
	InDialog bool
	// IsUnique is set if no other element had its role and name.
	IsUnique bool
}

// Describe keeps only what tells the element from the others that are there now.
func (s Sighting) Describe(frame string) Described {
	const maxNot = 4
	at := slices.IndexFunc(s.Candidates, func(c candidate) bool { return c.Key == s.Key })
	if at < 0 {
		return Described{Description: Description{CSS: s.CSS, Frame: frame, Words: s.Words}, Concealed: s.Concealed, Checked: s.Checked}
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
	if foldName(s.Words) != foldName(self.Name) {
		d.Words = s.Words
	}
	if unique(func(c candidate) string { return foldName(stableName(c.Name)) }) != "" {
		d.Name = stableName(self.Name)
	}
	if VolatileAt(d.TestID) >= 0 {
		d.TestID = ""
	}
	if hasDigit(d.ID) || strings.ContainsAny(d.ID, ":«") || strings.Contains(d.ID, "_r_") {
		d.ID = "" // made by a framework, or by the place in a list
	}
	if self.Placeholder != self.Name {
		d.Placeholder = self.Placeholder
	}
	var twins []candidate
	for _, other := range others {
		switch {
		case !sameKind(other.Role, self.Role) || other.Blocked && !self.Blocked || self.isSameLink(other):
		case foldName(other.Name) == foldName(self.Name):
			if other.Role == self.Role {
				twins = append(twins, other)
			}
		case resembles(self.Name, other.Name) && !slices.Contains(d.Not, other.Name):
			d.Not = append(d.Not, other.Name)
		}
	}
	if len(d.Not) > maxNot {
		d.Not, d.Exact = nil, true
	}
	isUnique := twins == nil
	inOtherColumn := func(twin candidate) bool { return self.Cell != "" && twin.Cell != "" && twin.Cell != self.Cell }
	if slices.ContainsFunc(twins, inOtherColumn) && self.Href == "" {
		d.Cell, twins = stableName(self.Cell), slices.DeleteFunc(twins, inOtherColumn)
	}
	self = self.withoutVolatileContext(twins)
	tells := func(text string) bool {
		return !slices.ContainsFunc(twins, func(twin candidate) bool { return holdsText(twin.Own, text) })
	}
	marked := d.Field != "" && kindOfRole(self.Role) == "field" || d.ID != "" || d.TestID != "" && !hasDigit(d.TestID)
	// A form that stands in a row, as an inline editor does, has no title near its fields.
	inForm := self.LongItem && self.Name != "" && kindOfRole(self.Role) == "field"
	switch {
	case self.Item != nil && (twins != nil || !marked && !inForm && (self.InRow || self.Role != "link")):
		texts := self.rowTexts(twins)
		d.Within = strings.Join(texts, WithinSeparator)
		if texts != nil {
			d.Column = self.Columns[slices.Index(self.Item, texts[0])]
		}
	case twins != nil && !marked && self.Name != "":
		d.Within = bestText(self.Own, tells)
	}
	if d.Within != "" && slices.ContainsFunc(twins, standsWith(d.WithinTexts())) {
		d.Among = len(twins) + 1
	}
	if d.Within == "" {
		d.Near = bestText(self.Near, tells)
		if twins != nil {
			d.Among = len(twins) + 1
		}
		if len(self.Under) > 0 && kindOfRole(self.Role) == "action" && self.Href == "" && saysLittle(self.Name) {
			d.Under = self.Under[0]
		}
	}
	described := Described{
		Description: d, Concealed: s.Concealed, Checked: s.Checked, State: s.State, InDialog: s.InDialog, IsUnique: isUnique,
	}
	if kindOfRole(self.Role) != "field" {
		described.Card = self.Card
	}
	return described
}

// standsWith tests whether all of these texts are a candidate's own.
func standsWith(texts []string) func(candidate) bool {
	return func(c candidate) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !holdsText(c.Own, text) })
	}
}

// isSameLink reports whether two links are one choice.
func (c candidate) isSameLink(other candidate) bool {
	return c.Href != "" && c.Href == other.Href && (c.Parameters == other.Parameters || c.Parameters == "" || other.Parameters == "")
}

// rowTexts names a row: by its title, or else by up to two texts that no other row has, since one
// of them may be only a state. Where each text is shared, it takes as many as tell the row apart.
func (c candidate) rowTexts(twins []candidate) []string {
	const maxTexts, maxSecondLength = 2, 30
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
			if len(texts) < maxTexts && text != first && tells(text) && !hasDigit(text) && hasLetter(text) && len(text) <= maxSecondLength {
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
