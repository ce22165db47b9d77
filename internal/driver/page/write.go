package page

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// Typing more than this key by key, as a second try, would take many seconds.
const longestRetyped = 400

func (a *Action) write(ctx context.Context, f field, entry Entry, options FillOptions) (string, error) {
	text, n := strings.ReplaceAll(entry.Value, "\r\n", "\n"), need{Focus: "all", Edit: true}
	if f.Kind == "line" && strings.Contains(text, "\n") {
		return "", errcode.Invalid("%s takes one line, and the value has a line break; to press Enter after it, set submit", f.Title)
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
	// An editor that draws its own text may do so only in a later frame.
	if got, err = a.readSettled(ctx, f, what, got); err != nil || judge(wanted, got.Value, before, f.Kind) != lost {
		return got, err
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
	return wanted, got, cmp.Or(err, a.deliver(ctx, what, p.hit(ctx, "ArrowRight")...))
}

// copyAll selects all of a focused code editor and returns its text, of which it draws only a part.
func (a *Action) copyAll(ctx context.Context, editor element, what string) (text string, err error) {
	if err = cmp.Or(a.deliver(ctx, what, a.page.hit(ctx, "ControlOrMeta+a")...), editor.doc.call(ctx, nil, "nextFrame")); err == nil {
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
