package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/cdp"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/domain"
)

// Typing more than this key by key, as a second try, would take many seconds.
const longestRetyped = 400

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
		return Count(utf8.RuneCountInString(value), "character")
	}
	return Quote(Shorten(value, 100))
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
			holds, err := a.enter(ctx, f, entry, options)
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
			return "", command.Invalid("%s takes true or false", f.Title)
		}
		return "", a.toggle(ctx, f, on)
	}
	return "", notActionable(f.Title, "is no field; if it opens one, click it first")
}

// admit lets a secret into a field only where its domain allows, and hides the field from then on.
func (a *Action) admit(ctx context.Context, f field, entry Entry) error {
	if !domain.CoversURL(entry.Domains, f.doc.origin) {
		return command.Errorf(command.SecurityDeny, "the secret %q is only for %s, and this field is in a frame of %s", entry.Secret, strings.Join(entry.Domains, ", "), Quote(f.doc.origin))
	}
	a.page.update(func() { f.doc.holdsSecret = true })
	return f.call(ctx, nil, "conceal")
}

func (a *Action) write(ctx context.Context, f field, entry Entry, options FillOptions) (string, error) {
	text, n := strings.ReplaceAll(entry.Value, "\r\n", "\n"), need{Focus: "all", Edit: true}
	if f.Kind == "line" && strings.Contains(text, "\n") {
		return "", command.Invalid("%s takes one line, and the value has a line break; to press Enter after it, set submit", f.Title)
	}
	if entry.Secret != "" {
		if err := a.admit(ctx, f, entry); err != nil {
			return "", err
		}
	}
	if options.Append {
		n.Focus = "end"
	}
	ready, err := a.prepare(ctx, f.match, n)
	if err != nil {
		return "", err
	}
	f.Concealed, a.concealed = ready.Concealed, a.concealed || ready.Concealed
	what, wanted := "the text for "+f.Title, text
	if options.Append {
		wanted = ready.Value + text
	}
	var got reading
	if f.Kind == "code" {
		wanted, got, err = a.writeCode(ctx, f, what, text, options.Append)
	} else {
		got, err = a.writeText(ctx, f, what, text, wanted, ready.Value, options)
	}
	if err == nil {
		got, err = a.readSettled(ctx, f, what, got)
	}
	if isInterruption(err) || errors.Is(err, errGone) {
		a.say("typed into %s, but could not read it back", f.Title)
		_, err = a.settle(ctx)
		return "", err
	}
	if err != nil {
		return "", err
	}
	return got.Value, a.sayWritten(f, judge(wanted, got.Value, ready.Value, f.Kind), wanted, got)
}

// writeText inserts the text whole, which is fast, and types it key by key if the field loses it that way.
func (a *Action) writeText(ctx context.Context, f field, what, text, wanted, before string, options FillOptions) (got reading, err error) {
	p := a.page
	switch last, _ := utf8.DecodeLastRuneInString(text); {
	case text == "" && (before == "" || options.Append):
	case text == "":
		err = a.deliver(ctx, what, p.hit(ctx, "Backspace")...)
	case options.ByKeys:
		err = a.typeKeys(ctx, what, text, options.Gap)
	default:
		// Suggestions and counters listen for keys. One that could be a command, such as Enter, is not sent.
		k := keyTyping(last)
		if core(k.text) == "" || k.code == "" {
			k = key{name: "Unidentified", number: 229}
		}
		err = a.deliver(ctx, what, p.keyEvent("rawKeyDown", k, 0), p.insert(text), p.keyEvent("keyUp", k, 0))
	}
	if err == nil {
		err = f.call(ctx, &got, "read")
	}
	if err != nil {
		return got, err
	}
	length := utf8.RuneCountInString(wanted)
	if judge(wanted, got.Value, before, f.Kind) != lost || options.ByKeys || !got.Connected || text == "" || length > longestRetyped || f.Kind != "line" && strings.Contains(wanted, "\n") {
		return got, nil
	}
	var problem string
	if err := f.call(ctx, &problem, "refocus", true); err != nil || problem != "" {
		return got, err
	}
	if got.Value != "" {
		err = a.deliver(ctx, what, p.hit(ctx, "Backspace")...)
	}
	if err == nil {
		err = a.typeKeys(ctx, what, wanted, 0)
	}
	if err == nil {
		err = f.call(ctx, &got, "read")
	}
	return got, err
}

// writeCode pastes, since a code editor would indent typed text and close its brackets.
func (a *Action) writeCode(ctx context.Context, f field, what, text string, appends bool) (wanted string, got reading, err error) {
	p := a.page
	if wanted, err = a.copyAll(ctx, f.element, what); !appends {
		wanted = ""
	}
	wanted += text
	var pasted bool
	if err == nil && wanted != "" {
		err = f.call(ctx, &pasted, "paste", wanted)
	}
	switch {
	case err != nil:
	case wanted == "":
		err = a.deliver(ctx, what, p.hit(ctx, "Backspace")...)
	case !pasted:
		err = a.deliver(ctx, what, p.insert(wanted))
	}
	if err == nil {
		_, err = a.settle(ctx)
	}
	if err == nil {
		got.Value, err = a.copyAll(ctx, f.element, what)
	}
	if wanted == "" {
		got.Value = strings.TrimSpace(got.Value) // with nothing selected, editors copy the line
	}
	return wanted, got, errOr(err, a.deliver(ctx, what, p.hit(ctx, "ArrowRight")...))
}

// copyAll selects all of a focused code editor and returns its text, of which it draws only a part.
func (a *Action) copyAll(ctx context.Context, editor element, what string) (text string, err error) {
	if err = errOr(a.deliver(ctx, what, a.page.hit(ctx, "ControlOrMeta+a")...), editor.doc.call(ctx, nil, "nextFrame")); err == nil {
		err = editor.call(ctx, &text, "copy")
	}
	return text, err
}

// readSettled reads a field again once the page is at rest, since a script may undo the input.
// A field that has left the page took what it held with it.
func (a *Action) readSettled(ctx context.Context, f field, what string, atOnce reading) (reading, error) {
	if _, err := a.settle(ctx); err != nil {
		return atOnce, afterInput(what, err)
	}
	var now reading
	if f.Kind == "code" || f.call(ctx, &now, "read") != nil || !now.Connected {
		return atOnce, nil
	}
	return now, nil
}

func (a *Action) sayWritten(f field, result verdict, wanted string, got reading) error {
	shown := f.show(got.Value)
	switch {
	case result == kept && a.listsFilled == len(a.said) && a.listsFilled > 0:
		a.said[a.listsFilled-1] += ", " + f.Title
	case result == kept:
		a.say("filled %s", f.Title)
		a.listsFilled = len(a.said)
	case result == reformatted:
		a.say("filled %s, which now holds %s", f.Title, shown)
	case got.Limit > 0 && utf8.RuneCountInString(wanted) > got.Limit:
		return notActionable(f.Title, "takes at most %d characters, and now holds %s", got.Limit, shown)
	default:
		return notActionable(f.Title, "did not keep the text, and now holds %s", shown)
	}
	a.written = append(a.written, f.element)
	return nil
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
		return command.Invalid("%s %s", f.Title, problem)
	}
	got, err := a.readSettled(ctx, f, "the value for "+f.Title, reading{Value: value})
	if err != nil {
		return err
	}
	return a.sayWritten(f, judge(value, got.Value, "", f.Kind), value, got)
}

func (a *Action) submit(ctx context.Context, f field) error {
	button := element{doc: f.doc}
	if err := f.call(ctx, &button.id, "submitter"); err != nil {
		return fmt.Errorf("the form was not submitted: %w", err)
	}
	requestsBefore := locked(a.page, func() int { return len(a.observed.requests) })
	var seen *report
	var err error
	switch {
	case button.id != 0:
		var ready prepared
		if ready, seen, err = a.clickQuietly(ctx, Target{found: button}, ClickOptions{}); err == nil {
			a.say("clicked %s", ready.Title)
		}
	case f.Kind == "line" || f.Kind == "format":
		var sent []*cdp.Pending
		if _, err = a.ready(ctx, Target{found: f.element}, need{Focus: "end"}); err == nil {
			sent = a.page.hit(ctx, "Enter")
			if seen, err = a.send(ctx, "Enter", sent...); err == nil {
				a.say("pressed Enter")
			}
		}
	default:
		return notActionable(f.Title, "is in no form with one submit button; click the one that sends it")
	}
	if refusal := seen.refusal(); refusal != "" {
		return command.Errorf(command.NotActionable, "%s", refusal)
	}
	var complaints []string
	if a.submits = true; err == nil && !a.page.IsLoading() && !a.wasAccepted(requestsBefore) && f.call(ctx, &complaints, "complaints") == nil && len(complaints) > 0 {
		return command.Errorf(command.NotActionable, "the page did not accept the form: %s", strings.Join(complaints, ", "))
	}
	return err
}

// wasAccepted reports whether a server has taken a write since that many requests were made.
func (a *Action) wasAccepted(since int) bool {
	return locked(a.page, func() bool {
		return slices.ContainsFunc(a.observed.requests[since:], func(r *request) bool { return r.method != "GET" && r.status < 400 && r.failure == "" })
	})
}

// HoldsSecret reports whether a stored secret was typed into one of the page's documents. Anyone may call it.
func (p *Page) HoldsSecret() bool {
	return locked(p, func() bool {
		return p.ended == nil && slices.ContainsFunc(p.main.below(), func(f *frame) bool { return f.doc.holdsSecret })
	})
}
