package page

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
)

// An Entry is a value for a field of any kind.
type Entry struct {
	Target Target
	Value  string
	// Secret, if set, names a stored value, which only frames of the domains may get.
	Secret  string
	Domains []string
}

// FillOptions say how to enter values.
type FillOptions struct {
	Append bool
	// ByKeys sends a key event for each character, Gap apart.
	ByKeys bool
	Gap    time.Duration
	Submit bool

	// several is set when something follows in the same call, so that nobody can choose a suggestion or check the field in between.
	several bool
}

// A field is what a target means when it is given a value.
type field struct {
	match              `json:"-"`
	ID                 int
	Kind, Title, Value string
	Concealed          bool
	// Suggests marks a text field with a list of options, and Searches one whose text is no more than a search among them.
	Suggests, Searches bool
	// Clamps marks a number that the page brings within its range once the field is left.
	Clamps, InForm bool
	// Face is the choice, or the prompt, beside a field that Searches.
	Face string
}

// A writing is a value that went into a field, kept to be checked again.
type writing struct {
	field
	holds string
}

type reading struct {
	Value     string
	Connected bool
	Limit     int
}

func (f field) show(value string) string {
	if f.Concealed {
		return textfmt.Count(utf8.RuneCountInString(value), "character")
	}
	return textfmt.Quote(textfmt.Shorten(value, 100))
}

// onField waits for a target and runs use on the field that it is, labels or wraps.
func (a *Action) onField(ctx context.Context, target Target, intent string, use func(field) error) error {
	return a.find(ctx, target, intent, func(found match) error {
		f := field{match: found}
		if err := found.call(ctx, &f, "field"); err != nil {
			return err
		}
		f.id = f.ID
		return use(f)
	})
}

// Fill gives each field its value, and then submits their form if asked to.
func (a *Action) Fill(ctx context.Context, entries []Entry, options FillOptions) error {
	var writings []writing
	var last field
	options.several = len(entries) > 1 || options.Submit
	for i, entry := range entries {
		err := a.onField(ctx, entry.Target, "fill", func(f field) error {
			last, f.Concealed = f, f.Concealed || entry.Secret != ""
			a.page.maskPassword(last, entry.Value)
			holds, err := a.enter(ctx, f, entry, options)
			a.page.maskPassword(last, holds)
			if isLast := i == len(entries)-1; err == nil && holds != "" && f.Kind == "line" && (!isLast || f.Clamps || options.Submit && f.InForm) {
				holds, err = a.leave(ctx, f, holds, isLast && !options.Submit)
			}
			if err == nil && holds != "" {
				writings = append(slices.DeleteFunc(writings, func(w writing) bool { return w.element == f.element }), writing{f, holds})
			}
			return err
		})
		if err != nil {
			return err
		}
		noteFilled(ctx)
	}
	// One field's change often resets another.
	for _, w := range writings {
		var now reading
		if w.element != last.element && w.call(ctx, &now, "read") == nil && now.Connected && judge(w.holds, now.Value, "", w.Kind) == lost {
			return notActionable(w.Title, "lost its value when a later field was filled; fill that one first")
		}
	}
	if options.Submit {
		return a.submit(ctx, last)
	}
	return nil
}

// leave takes the focus from a field and reads it again: many check, correct or commit their text only then.
// A lone text field is not left, since that would close its suggestions and keep Enter from reaching it.
func (a *Action) leave(ctx context.Context, f field, holds string, returns bool) (string, error) {
	if f.call(ctx, nil, "leave") != nil {
		return holds, nil // what keeps the page from answering is met by the next step
	}
	got, err := a.readSettled(ctx, f, "the text for "+f.Title, reading{Value: holds})
	if returns {
		_ = f.call(ctx, nil, "refocus", false) // only a convenience
	}
	shown := f.show(got.Value)
	switch result := judge(holds, got.Value, "", f.Kind); {
	case err != nil:
		return "", err
	case result == lost:
		return "", notActionable(f.Title, "did not keep that when it was left, and now holds %s", shown)
	case result == reformatted:
		a.say("%s now holds %s", f.Title, shown)
	}
	return got.Value, nil
}

// enter returns the text that the field holds afterwards, if it is one that holds text.
func (a *Action) enter(ctx context.Context, f field, entry Entry, options FillOptions) (string, error) {
	takesText := slices.Contains([]string{"line", "lines", "rich", "code"}, f.Kind)
	switch {
	case entry.Secret != "" && !takesText:
		return "", notActionable(f.Title, "is no text field, so it cannot take a secret")
	case f.Searches && entry.Value == "":
		return "", a.clearChoices(ctx, f)
	case f.Suggests && f.Kind == "line" && !options.ByKeys && entry.Secret == "" && entry.Value != "":
		return a.writeAndChoose(ctx, f, entry, options)
	case takesText:
		return a.write(ctx, f, entry, options)
	case f.Kind == "format":
		return "", a.setFormatted(ctx, f, entry.Value)
	case f.Kind == "select", f.Kind == "dropdown":
		return "", a.choose(ctx, f, []string{entry.Value})
	case f.Kind == "slider":
		return "", a.slide(ctx, f, entry.Value)
	case f.Kind == "file":
		return "", notActionable(f.Title, "takes files; use "+command.Mention("upload"))
	case f.Kind == "toggle":
		value := strings.ToLower(entry.Value)
		on, off := slices.Contains([]string{"true", "on", "yes", "1", "checked"}, value), slices.Contains([]string{"false", "off", "no", "0", "unchecked", ""}, value)
		if !on && !off {
			return "", errcode.Invalid("%s takes true or false", f.Title)
		}
		return "", a.toggle(ctx, f, on)
	}
	return "", notActionable(f.Title, "is no field; if it opens one, click it first")
}

// admit lets a secret into a field only where its domain allows, and hides the field from then on.
func (a *Action) admit(ctx context.Context, f field, entry Entry) error {
	if !urlmatch.CoversURL(entry.Domains, f.doc.origin) {
		return errcode.Errorf(errcode.SecurityDeny, "the secret %q is only for %s, and this field is in a frame of %s", entry.Secret, strings.Join(entry.Domains, ", "), textfmt.Quote(f.doc.origin))
	}
	a.page.update(func() { f.doc.holdsSecret = true })
	return f.call(ctx, nil, "conceal")
}

func (a *Action) setFormatted(ctx context.Context, f field, value string) error {
	if _, err := a.prepare(ctx, f.match, need{Focus: "only", Edit: true}); err != nil {
		return err
	}
	var problem string
	var got reading
	if err := f.call(ctx, &problem, "setFormatted", value); err != nil {
		return err
	}
	if problem != "" {
		return errcode.Invalid("%s %s", f.Title, problem)
	}
	got, err := a.readSettled(ctx, f, "the value for "+f.Title, reading{Value: value})
	if err != nil {
		return err
	}
	return a.sayWritten(f, judge(value, got.Value, "", f.Kind), value, got)
}

// HoldsSecret reports whether a stored secret was typed into one of the page's documents. Anyone may call it.
func (p *Page) HoldsSecret() bool {
	return locked(p, func() bool {
		return p.ended == nil && slices.ContainsFunc(p.main.below(), func(f *frame) bool { return f.doc.holdsSecret })
	})
}
