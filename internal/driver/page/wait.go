package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

// A Condition is what to wait for. Every part that is given must hold at once.
type Condition struct {
	Text string
	// Message is how a line must begin, to the letter, so that "Saved" is not found in "Not saved".
	Message string
	Target  Target
	// State is visible (if empty), hidden, attached, detached or enabled. It applies to Text and Target.
	State string
	// URL is a part of the address, or with *, a pattern for the whole of it.
	URL         string
	NetworkIdle bool
}

// WaitFor waits until a condition holds.
func (a *Action) WaitFor(ctx context.Context, condition Condition, limit time.Duration) error {
	p, began := a.page, time.Now()
	err := p.persist(ctx, Patience{Limit: limit, Exact: true}, func() error {
		unmet, err := p.unmet(ctx, condition)
		if errors.Is(err, errGone) {
			unmet, err = "the page is still changing", nil
		}
		if err != nil || unmet == "" {
			return err
		}
		return obstacle{error: errcode.Errorf(errcode.Timeout, "after %s, %s", limit, unmet)}
	})
	if err == nil {
		a.say("the condition holds, after %d ms", time.Since(began).Milliseconds())
		a.answers = true
	}
	return err
}

// unmet says which part of a condition does not hold, or returns "".
func (p *Page) unmet(ctx context.Context, c Condition) (string, error) {
	wantsGone := c.State == "hidden" || c.State == "detached"
	switch address := p.URL(); {
	case c.URL != "" && !MatchesURL(c.URL, address):
		return "the address is " + textfmt.Shorten(address, 200), nil
	case c.NetworkIdle && locked(p, p.idleFrom).After(time.Now()):
		return "the network is not idle", nil
	case p.IsLoading() && (c.Text+c.Message != "" || !c.Target.IsZero()):
		return "the tab is still waiting for its next page", nil
	}
	scope := element{doc: p.topDocument()}
	if c.Message != "" {
		if lines, err := p.saying(ctx, scope, c.Message); err != nil || lines == nil {
			return "no line of the page begins with " + textfmt.Quote(c.Message), err
		}
	}
	if !c.Target.IsZero() {
		state, found, err := p.stateOf(ctx, c.Target)
		holds := map[string]bool{
			"": state.Visible, "visible": state.Visible, "hidden": !state.Visible, "attached": found.doc != nil, "detached": found.doc == nil,
			"enabled": state.Visible && !state.Disabled,
		}[c.State]
		switch {
		case err != nil:
			return "", err
		case c.Text != "" && found.doc != nil:
			scope = found
		case !holds:
			return fmt.Sprintf("%s is not %s", c.Target, cmp.Or(c.State, "visible")), nil
		default:
			return "", nil
		}
	}
	if c.Text == "" {
		return "", nil
	}
	switch shown, err := p.shows(ctx, scope, c.Text); {
	case err != nil || shown != wantsGone:
		return "", err
	case shown:
		return "the page still shows " + textfmt.Quote(c.Text), nil
	default:
		return "the page does not show " + textfmt.Quote(c.Text), nil
	}
}

type elementState struct{ Visible, Disabled bool }

// stateOf returns no element for a target that matches nothing.
func (p *Page) stateOf(ctx context.Context, target Target) (state elementState, _ element, err error) {
	found, err := p.resolve(ctx, target, "")
	switch errcode.Of(err) {
	case "", errcode.Ambiguous:
		err = found.call(ctx, &state, "state")
	case errcode.SelectorNotFound:
		return state, element{}, nil
	case errcode.StaleRef:
		if l, issued := p.options.Numbers.lookup(*target.Index); issued && (l.doc == nil || l.doc.page == p) {
			return state, element{}, nil
		}
	}
	if errors.Is(err, errGone) {
		return state, element{}, nil
	}
	return state, found.element, err
}

// shows looks in the lines, which hold names and values, and then in the running text, which a link does not break.
func (p *Page) shows(ctx context.Context, scope element, text string) (bool, error) {
	fold := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	v, err := p.look(ctx, scope)
	if err != nil {
		return false, err
	}
	escaped := strings.Trim(textfmt.Quote(fold(text)), `"`)
	if slices.ContainsFunc(v.lines, func(l line) bool {
		_, name, state := l.parts()
		_, value, _ := strings.Cut(state, `value="`)
		value, _, _ = strings.Cut(value, `"`)
		return strings.Contains(strings.ToLower(name+value), escaped)
	}) {
		return true, nil
	}
	running, err := p.content(ctx, scope, "text")
	return strings.Contains(fold(running), fold(text)), err
}

// Saying lists the lines that begin with a message.
func (p *Page) Saying(ctx context.Context, message string) ([]string, error) {
	return read(ctx, p, func(ctx context.Context) (lines []string, err error) {
		return p.saying(ctx, element{doc: p.topDocument()}, message)
	})
}

func (p *Page) saying(ctx context.Context, scope element, message string) (lines []string, err error) {
	v, err := p.look(ctx, scope)
	if err != nil {
		return nil, err
	}
	start := strings.TrimSuffix(textfmt.Quote(message), `"`)
	for _, l := range v.lines {
		if _, name, _ := l.parts(); strings.HasPrefix(name, start) || strings.Contains(name, WithinSeparator+start[1:]) {
			lines = append(lines, name)
		}
	}
	return lines, nil
}

// MatchesURL reports whether an address holds pattern, or fits it as a whole if it has a *.
func MatchesURL(pattern, address string) bool {
	if !strings.Contains(pattern, "*") {
		return strings.Contains(address, pattern)
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + "$").MatchString(address)
}
