package action

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Typing more than this key by key, as a second try, would take many seconds.
const maxRetyped = 400

func fillText(ctx context.Context, a *Action, f field, entry Entry, options FillOptions) (holds string, err error) {
	text := strings.ReplaceAll(entry.Value, "\r\n", "\n")
	if f.Kind == singleLine && strings.Contains(text, "\n") {
		return "", errcode.Invalid("%s takes one line, and the value has a line break; to press Enter after it, set submit", f.Title)
	}
	if entry.Secret != "" {
		if err := admitSecret(ctx, f, entry); err != nil {
			return "", err
		}
	}
	n := need{Focus: "all", Edit: true}
	if options.Append {
		n.Focus = "end"
	}
	ready, err := a.prepare(ctx, f.Match, n)
	if err != nil {
		return "", err
	}
	f.Concealed, a.concealed = ready.Concealed, a.concealed || ready.Concealed
	edit := textEdit{field: f, what: "the text for " + f.Title, text: text, before: ready.Value, wanted: text, options: options}
	if options.Append {
		edit.wanted = ready.Value + text
	}
	var got reading
	if f.Kind == codeEditor {
		edit.wanted, got, err = pasteCode(ctx, a, edit)
	} else {
		got, err = enterText(ctx, a, edit)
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
	return got.Value, recordFill(a, f, edit.wanted, edit.before, got)
}

// admitSecret lets a secret into a field only where its domain allows, and conceals the field from then on.
func admitSecret(ctx context.Context, f field, entry Entry) error {
	if !urlmatch.CoversURL(entry.Domains, f.Doc.Origin) {
		return errcode.Errorf(errcode.SecurityDeny, "the secret %q is only for %s, and this field is in a frame of %s",
			entry.Secret, strings.Join(entry.Domains, ", "), textfmt.Quote(f.Doc.Origin))
	}
	f.Doc.NoteSecret()
	return f.Call(ctx, nil, "conceal")
}

// A textEdit is text on its way into a focused field.
type textEdit struct {
	field
	// what names the input in a failure's message.
	what string
	// text is what to send. before is what the field held, and wanted what it must hold.
	text, before, wanted string
	options              FillOptions
}

func (e textEdit) isLost(got reading) bool {
	return judge(e.wanted, got.Value, e.before, e.Kind) == lost
}

// enterText inserts the text whole, which is fast, and types it key by key if the field loses it that way.
func enterText(ctx context.Context, a *Action, e textEdit) (got reading, err error) {
	switch {
	case e.text == "" && (e.before == "" || e.options.Append):
	case e.text == "":
		err = a.deliver(ctx, e.what, a.keyboard.Press("Backspace")...)
	case e.options.ByKeys:
		err = typeKeys(ctx, a, e.what, e.text, e.options.Delay)
	default:
		err = a.deliver(ctx, e.what, a.keyboard.InsertWithKey(e.text)...)
	}
	if err != nil {
		return got, err
	}
	got, err = e.read(ctx)
	canRetype := !e.options.ByKeys && got.Connected && e.text != "" && utf8.RuneCountInString(e.wanted) <= maxRetyped &&
		(e.Kind == singleLine || !strings.Contains(e.wanted, "\n"))
	if err != nil || !canRetype || !e.isLost(got) {
		return got, err
	}
	// An editor that draws its own text may do so only in a later animation frame.
	got, err = readSettled(ctx, a, e.field, e.what, got)
	if err != nil || !e.isLost(got) {
		return got, err
	}
	return retype(ctx, a, e, got)
}

func retype(ctx context.Context, a *Action, e textEdit, got reading) (reading, error) {
	var problem string
	if err := e.Call(ctx, &problem, "refocus", true); err != nil || problem != "" {
		return got, err
	}
	if got.Value != "" {
		if err := a.deliver(ctx, e.what, a.keyboard.Press("Backspace")...); err != nil {
			return got, err
		}
	}
	if err := typeKeys(ctx, a, e.what, e.wanted, 0); err != nil {
		return got, err
	}
	return e.read(ctx)
}
