package locator

import (
	"encoding/json"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/snapshot"
)

// DescribedPrefix begins a selector that is a [Description] in JSON.
const DescribedPrefix = "described="

// A Description tells an element in several ways, so that it is found again after its page has changed.
type Description struct {
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	// Words are those of its text on which a click must land.
	Words string `json:"words,omitempty"`
	// Within is text that must stand with the element, as a row's title does with its buttons. " | " parts several.
	Within string `json:"within,omitempty"`
	// Column heads the cell that holds the first of those texts.
	Column string `json:"column,omitempty"`
	// Cell heads the element's own column, where a row has several of its name.
	Cell string `json:"cell,omitempty"`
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

// WithinSeparator stands between the texts of [Description.Within].
const WithinSeparator = snapshot.CellSeparator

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
	if d.Cell != "" {
		title += " in the column " + textfmt.Quote(d.Cell)
	}
	for _, trait := range [][2]string{{"near", d.Near}, {"under", d.Under}, {"href", d.Href}, {"test_id", d.TestID}, {"frame", d.Frame}} {
		if d.Conditions[trait[0]] != "" {
			title += " " + trait[0] + " " + textfmt.Quote(textfmt.Shorten(trait[1], 60))
		}
	}
	return title
}

func parseDescription(selector string) (d Description, ok bool) {
	text, ok := strings.CutPrefix(selector, DescribedPrefix)
	return d, ok && json.Unmarshal([]byte(text), &d) == nil
}
