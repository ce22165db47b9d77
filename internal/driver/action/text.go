package action

import (
	"context"
	"errors"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// maxTyped is the longest text that is typed. A longer one is inserted whole, as a person would paste it.
const maxTyped = 200

// Rich text editors turn typed marks such as * and / into formats and menus, so they get keys only for plain words.
func isPlainWords(text string) bool {
	const maxLength = 40
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != ' ' && r != ',' }
	return text != "" && utf8.RuneCountInString(text) <= maxLength && !strings.ContainsFunc(text, isMark)
}

// A method is a way to get text into a field. It is chosen before anything is sent, and never followed by another.
type method int

const (
	byKeys method = iota
	byInsertion
	// byPaste falls back to lines with Shift+Enter between them if no script takes the paste, since then it does nothing.
	byPaste
)

// A textEdit is text on its way into a field.
type textEdit struct {
	field
	// what names the input in a failure's message.
	what string
	// text is what to send. before is what the field held, and wanted what it must hold.
	text, before, wanted string
	// html is the same text with its formats, or "".
	html    string
	method  method
	options FillOptions
}

func chooseMethod(ctx context.Context, e textEdit) (method, error) {
	hasLines := strings.Contains(e.text, "\n")
	switch {
	case e.Kind == codeEditor, e.html != "", e.Kind == richText && hasLines && !e.options.ByKeys:
		return byPaste, nil
	case e.options.ByKeys, e.IsSink:
		return byKeys, nil
	case hasLines, utf8.RuneCountInString(e.text) > maxTyped, e.Kind == richText && !isPlainWords(e.text):
		return byInsertion, nil
	}
	// Only a listener can tell keys from an insertion, which is one event in place of dozens.
	listens, err := e.Doc.HasListener(ctx, "keydown", "keypress", "keyup", "beforeinput", "textInput", "input")
	if listens {
		return byKeys, err
	}
	return byInsertion, err
}

// focusForText chooses the method, and focuses the field under a guard that keeps the focus there.
func focusForText(ctx context.Context, a *Action, e *textEdit) (err error) {
	e.method, err = chooseMethod(ctx, *e)
	if err != nil {
		return err
	}
	keys := map[method]int{byKeys: max(utf8.RuneCountInString(e.text), 1), byInsertion: 1, byPaste: 0}[e.method]
	n := need{Focus: "all", Edit: true, Force: e.options.force, Keys: keys}
	if e.options.Append {
		n.Focus = "end"
	}
	ready, err := a.prepare(ctx, e.Match, n)
	if err != nil {
		return err
	}
	e.Concealed, e.before, e.wanted = ready.Concealed, ready.Value, e.text
	if e.options.Append {
		e.wanted = e.before + e.text
	}
	if e.Kind == richText {
		return e.Doc.NextFrame(ctx) // editors learn of the selection from a later event
	}
	return nil
}

func fillText(ctx context.Context, a *Action, f field, entry Entry, options FillOptions) (holds string, err error) {
	edit := textEdit{field: f, what: "the text for " + f.Title, text: strings.ReplaceAll(entry.Value, "\r\n", "\n"), options: options}
	if options.HTML {
		if f.Kind != richText {
			return "", errcode.Invalid("%s takes plain text, not HTML", f.Title)
		}
		edit.html, edit.text = cleanHTML(entry.Value)
	}
	if f.Kind == singleLine && strings.Contains(edit.text, "\n") {
		return "", errcode.Invalid("%s takes one line, and the value has a line break; to press Enter after it, set submit", f.Title)
	}
	if err := admitSecret(ctx, f.Element, entry); err != nil {
		return "", err
	}
	if err := focusForText(ctx, a, &edit); err != nil {
		return "", err
	}
	a.concealed = a.concealed || edit.Concealed
	requestsBefore := len(a.observer.requests.List())
	var got reading
	var typed typing
	if f.Kind == codeEditor {
		edit.wanted, got, err = pasteCode(ctx, a, edit)
	} else {
		typed, err = enterText(ctx, a, edit)
		if err == nil {
			got, err = edit.read(ctx)
		}
	}
	if got.Concealed && !edit.Concealed { // a field that hides its text by CSS shows that only once it has some
		edit.Concealed, a.concealed = true, true
		a.passwords.noteValue(edit.field, edit.text)
	}
	if err == nil {
		got, err = readSettled(ctx, a, f, edit.what, got)
	}
	if page.IsInterruption(err) || errors.Is(err, page.ErrGone) {
		a.record(Step{Kind: Fill, Outcome: MaybeDone, Target: f.Title})
		_, err = a.settle(ctx)
		return "", err
	}
	if err != nil {
		return "", err
	}
	if edit.html != "" && core(got.Value) == core(edit.wanted) {
		edit.wanted = got.Value // the editor decides where markup breaks its lines
	}
	isLost := judge(edit.wanted, got.Value, edit.before, f.Kind) == lost
	if isLost && wasConsumed(ctx, edit, typed, got, a.observer.requests.List()[requestsBefore:]) {
		left := edit.valueOf(strings.TrimSpace(got.Value))
		a.record(Step{Kind: Fill, Outcome: Done, Target: f.Title, Consumed: true, Holds: &left})
		return "", nil
	}
	if typed.Moves < 2 { // otherwise no one field has the text
		holds = got.Value
	}
	return holds, recordFill(a, edit.field, edit.wanted, edit.before, got)
}

// admitSecret lets a secret into a field only where its domain allows, and conceals the field from then on.
func admitSecret(ctx context.Context, into page.Element, entry Entry) error {
	if entry.Secret == "" {
		return nil
	}
	if !urlmatch.CoversURL(entry.Domains, into.Doc.Origin) {
		return errcode.Errorf(errcode.SecurityDeny, "the secret %q is only for %s, and this field is in a frame of %s",
			entry.Secret, strings.Join(entry.Domains, ", "), textfmt.Quote(into.Doc.Origin))
	}
	into.Doc.NoteSecret()
	return into.Call(ctx, nil, "conceal")
}

// enterText sends the text, once.
func enterText(ctx context.Context, a *Action, e textEdit) (typed typing, err error) {
	switch {
	case e.text == "" && e.html == "" && (e.before == "" || e.options.Append):
		return typed, nil
	case e.text == "" && e.html == "":
		return typed, a.deliver(ctx, e.what, a.keyboard.Press("Backspace")...)
	case e.method == byKeys:
		return typeKeys(ctx, a, e.what, e.text, e.options.Delay)
	case e.method == byPaste:
		return typed, pasteText(ctx, a, e)
	}
	if err := a.deliver(ctx, e.what, a.keyboard.InsertWithKey(e.text)...); err != nil {
		return typed, err
	}
	return afterKey(ctx, a, e.what, 1, 1)
}

func pasteText(ctx context.Context, a *Action, e textEdit) error {
	var pasted bool
	a.inputSent = true
	if err := e.Call(ctx, &pasted, "paste", e.text, e.html); err != nil || pasted {
		return err
	}
	if e.html != "" {
		return notActionable(e.Title, "does not take pasted HTML")
	}
	// An editor that waits for the browser's own paste has moved the focus to catch it.
	if err := e.Doc.NextFrame(ctx); err != nil {
		return err
	}
	// No count of keys ends the guard, so that it holds to the last line.
	n := need{Focus: "all", Force: true, Keys: math.MaxInt32}
	if e.options.Append {
		n.Focus = "end"
	}
	if _, err := a.prepare(ctx, e.Match, n); err != nil {
		return final(err)
	}
	defer e.Doc.CallAsync("endTyping")
	for i, line := range strings.Split(e.text, "\n") {
		if i > 0 {
			if err := breakLine(ctx, a, e); err != nil {
				return err
			}
		}
		if line == "" {
			continue
		}
		if err := a.deliver(ctx, e.what, a.keyboard.InsertText(line)); err != nil {
			return err
		}
	}
	_, err := afterKey(ctx, a, e.what, 1, 1)
	return err
}

// breakLine presses Shift+Enter, since Enter alone sends a chat's message. An editor of several lines that ignores that gets Enter.
func breakLine(ctx context.Context, a *Action, e textEdit) error {
	var before, after string
	if err := e.Call(ctx, &before, "markup"); err != nil {
		return err
	}
	if err := a.deliver(ctx, e.what, a.keyboard.Press("Shift+Enter")...); err != nil || !e.IsMultiline {
		return err
	}
	if err := e.Call(ctx, &after, "markup"); err != nil || after != before {
		return err
	}
	return a.deliver(ctx, e.what, a.keyboard.Press("Enter")...)
}
