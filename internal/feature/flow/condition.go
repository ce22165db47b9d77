package flow

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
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
		return errors.New("it is empty; give text, message, visible, hidden, url, path, value, not, all or any")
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
	return c != nil && (c.Text != nil || c.Message != nil || c.Visible != nil || c.Hidden != nil || c.URL != "" || c.Path != "" || slices.ContainsFunc(c.inner(), (*Condition).readsPage))
}

// generic is the condition as JSON values.
func (c *Condition) generic() (value any) {
	data, _ := textfmt.JSON(c) // it came from JSON or YAML
	_ = FromJSON(data, &value)
	return value
}

// unmet says which part does not hold after waiting that long for the page, or returns "".
func (r *runner) unmet(ctx context.Context, s *scope, c *Condition, patience time.Duration) (string, error) {
	if c.Path != "" {
		if why, err := r.unmetPath(ctx, s, c.Path, patience); why != "" || err != nil {
			return why, err
		}
	}
	for _, args := range c.waits() {
		args["timeout"] = patience.Milliseconds()
		_, _, err := r.call(ctx, s, &Step{Command: "wait", Args: args})
		if errcode.Of(err) == errcode.Timeout && ctx.Err() == nil {
			return err.Error(), nil
		} else if err != nil {
			return "", err
		}
	}
	if c.Value != nil {
		if why, err := c.compare(s.values); why != "" || err != nil {
			return why, err
		}
	}
	for _, part := range c.All {
		if why, err := r.unmet(ctx, s, part, patience); why != "" || err != nil {
			return why, err
		}
	}
	if c.Not != nil {
		if ceased, err := r.ceases(ctx, s, c.Not, patience); !ceased || err != nil {
			return "this holds, and must not: " + Text(c.Not.generic()), err
		}
	}
	return r.unmetAny(ctx, s, c.Any, patience)
}

func (r *runner) ceases(ctx context.Context, s *scope, c *Condition, patience time.Duration) (bool, error) {
	const interval = 100 * time.Millisecond
	for end := time.Now().Add(patience); ; {
		if why, err := r.unmet(ctx, s, c, 0); why != "" || err != nil || !c.readsPage() || !time.Now().Before(end) {
			return why != "", err
		}
		if err := clock.Sleep(ctx, interval); err != nil {
			return false, err
		}
	}
}

// unmetAny gives each part a short turn, so that the first does not use up the time of all.
func (r *runner) unmetAny(ctx context.Context, s *scope, parts []*Condition, patience time.Duration) (string, error) {
	const turn = 250 * time.Millisecond
	for end := time.Now().Add(patience); len(parts) > 0; {
		var reasons []string
		for _, part := range parts {
			why, err := r.unmet(ctx, s, part, min(patience, turn))
			if why == "" || err != nil {
				return "", err
			}
			reasons = append(reasons, why)
		}
		if !time.Now().Before(end) || !slices.ContainsFunc(parts, (*Condition).readsPage) {
			return strings.Join(reasons, ", and "), nil
		}
	}
	return "", nil
}

// waits are the parameters of the wait commands that test the page.
func (c *Condition) waits() (waits []map[string]any) {
	if c.URL != "" {
		waits = append(waits, map[string]any{"url": c.URL})
	}
	if c.Text != nil {
		waits = append(waits, map[string]any{"text": c.Text})
	}
	if c.Message != nil {
		waits = append(waits, map[string]any{"message": c.Message})
	}
	for i, target := range []any{c.Visible, c.Hidden} {
		key := "selector"
		if _, described := target.(map[string]any); described {
			key = "target"
		}
		if target != nil {
			waits = append(waits, map[string]any{key: target, "state": []string{"visible", "hidden"}[i]})
		}
	}
	return waits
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

func (r *runner) unmetPath(ctx context.Context, s *scope, path string, patience time.Duration) (string, error) {
	expanded, err := s.values.Expand(path)
	tab := r.Tab()
	if err != nil || tab == nil {
		return "no page is open", err
	}
	pattern := regexp.MustCompile(PathPattern(strings.ToValidUTF8(Text(expanded), "")))
	fits := func(address string) bool { return pattern.MatchString(pathOf(address)) }
	if address, err := tab.AwaitAddress(ctx, patience, fits); err != nil || !fits(address) {
		return fmt.Sprintf("the page is at %s, and not at %s", textfmt.Shorten(pathOf(address), 200), expanded), err
	}
	return "", nil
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
	case c.Equals == nil && c.Contains == nil && c.Matches == "" && c.Above == nil && c.Below == nil && slices.Contains([]string{"", "false", "0", "[]", "{}"}, text):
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
