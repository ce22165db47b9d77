package flow

import (
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// A Condition holds when each part that it has does.
type Condition struct {
	Text any `json:"text,omitempty"`
	// Message is how a line must begin.
	Message any `json:"message,omitempty"`
	// Visible and Hidden are a selector, or a described target.
	Visible any    `json:"visible,omitempty"`
	Hidden  any    `json:"hidden,omitempty"`
	URL     string `json:"url,omitempty"`
	// Path is the whole path of the address, in which * stands for one piece, and # for one with a number.
	Path string `json:"path,omitempty"`

	// Request is a method and a Path, of a write that the step must set off and the site must take. Download is a file that it must bring.
	Request  string `json:"request,omitempty"`
	Download bool   `json:"download,omitempty"`
	// Value alone must be true, or not empty.
	Value    any    `json:"value,omitempty"`
	Equals   any    `json:"equals,omitempty"`
	Contains any    `json:"contains,omitempty"`
	Matches  string `json:"matches,omitempty"`
	Above    any    `json:"above,omitempty"`
	Below    any    `json:"below,omitempty"`

	Not *Condition   `json:"not,omitempty"`
	All []*Condition `json:"all,omitempty"`
	Any []*Condition `json:"any,omitempty"`
}

func (c *Condition) inner() []*Condition {
	if c.Not != nil {
		return slices.Concat(c.All, c.Any, []*Condition{c.Not})
	}
	return slices.Concat(c.All, c.Any)
}

func (c *Condition) check(depth int) error {
	switch {
	case depth > maxDepth:
		return fmt.Errorf("it is nested deeper than the limit of %d", maxDepth)
	case c == nil || reflect.ValueOf(*c).IsZero():
		return errors.New("it is empty; give text, message, visible, hidden, url, path, request, download, value, not, all or any")
	case c.Request != "" && !requestForm.MatchString(c.Request):
		return errors.New("request is POST, PUT, PATCH or DELETE and a path, as in POST /orders/#")
	case c.Value == nil && (c.Equals != nil || c.Contains != nil || c.Matches != "" || c.Above != nil || c.Below != nil):
		return errors.New("it compares, but has no value")
	}
	_, err := regexp.Compile(c.Matches)
	for _, target := range []any{c.Visible, c.Hidden} {
		if _, described := target.(map[string]any); described {
			err = errors.Join(err, checkTarget(target))
		}
	}
	for _, inner := range c.inner() {
		if err == nil {
			err = inner.check(depth + 1)
		}
	}
	return err
}

func (c *Condition) readsPage() bool {
	return c != nil && (c.Text != nil || c.Message != nil || c.Visible != nil || c.Hidden != nil || c.URL != "" || c.Path != "" ||
		c.Request != "" || c.Download || slices.ContainsFunc(c.inner(), (*Condition).readsPage))
}

// generic is the condition as JSON values.
func (c *Condition) generic() (value any) {
	data, _ := textfmt.JSON(c) // it came from JSON or YAML
	_ = FromJSON(data, &value)
	return value
}

// PathPattern is the regular expression for a condition's path.
func PathPattern(path string) string {
	return "^" + strings.NewReplacer(`\*`, "[^/]*", "#", `[^/]*\d[^/]*`).Replace(regexp.QuoteMeta(strings.TrimSuffix(path, "/"))) + "/?$"
}

func pathOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Path
	}
	return ""
}

func (c *Condition) compare(values Values) (string, error) {
	expanded, err := values.Expand([]any{c.Value, c.Equals, c.Contains, c.Above, c.Below})
	if err != nil {
		return "", err
	}
	operands := expanded.([]any)
	value, equals, contains := operands[0], operands[1], operands[2]
	text := Text(value)
	holds := strings.Contains(text, Text(contains))
	if list, isList := value.([]any); isList {
		holds = slices.ContainsFunc(list, func(item any) bool { return Text(item) == Text(contains) })
	}
	is := fmt.Sprintf("%s is %s", Text(c.Value), textfmt.Quote(textfmt.Shorten(text, 200)))
	switch {
	case c.Equals != nil && text != Text(equals):
		return fmt.Sprintf("%s, and not %q", is, Text(equals)), nil
	case c.Contains != nil && !holds:
		return fmt.Sprintf("%s, which does not contain %q", is, Text(contains)), nil
	case !regexp.MustCompile(c.Matches).MatchString(text):
		return fmt.Sprintf("%s, which does not match %s", is, c.Matches), nil
	case c.Equals == nil && c.Contains == nil && c.Matches == "" && c.Above == nil && c.Below == nil &&
		slices.Contains([]string{"", "false", "0", "[]", "{}"}, text):
		return is, nil
	}
	for i, bound := range operands[3:] {
		if bound == nil {
			continue
		}
		number, badValue := strconv.ParseFloat(strings.TrimSpace(text), 64)
		limit, badBound := strconv.ParseFloat(Text(bound), 64)
		if badValue != nil || badBound != nil {
			return "", errcode.Invalid("%s, which cannot be compared with %s as a number", is, Text(bound))
		}
		if holds := []bool{number > limit, number < limit}[i]; !holds {
			return fmt.Sprintf("%s, which is not %s %s", is, []string{"above", "below"}[i], Text(bound)), nil
		}
	}
	return "", nil
}
