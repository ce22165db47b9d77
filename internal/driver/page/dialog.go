package page

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// A Dialog is an alert, confirm, prompt or beforeunload, which stops the page until it is answered.
type Dialog struct{ Type, Message, DefaultPrompt string }

func (d *Dialog) title() string {
	if d.Type == "beforeunload" {
		return "the page's question whether to leave and lose changes"
	}
	return d.Type + " " + textfmt.Quote(textfmt.Shorten(d.Message, 500))
}

func (d *Dialog) String() string {
	return fmt.Sprintf("%s is open; answer it with %s", d.title(), command.Mention("dialog"))
}

// Dialog returns the one that is open, or nil. Anyone may call it.
func (p *Page) Dialog() *Dialog { return locked(p, func() *Dialog { return p.dialog }) }

// AwaitAnswer waits until no dialog is open, the tab has ended, or the limit has passed. Anyone may call it.
func (p *Page) AwaitAnswer(ctx context.Context, limit time.Duration) error {
	return p.waitFor(ctx, limit, func() bool { return p.dialog == nil || p.ended != nil })
}

func (p *Page) dialogClosed(accepted bool) {
	if going := p.main.going; going != nil && p.dialog != nil && p.dialog.Type == "beforeunload" {
		if going.since = time.Now(); !accepted {
			p.main.going = nil
		}
	}
	p.dialog = nil
}

// Dismiss answers the open dialog, and says what it did. Anyone may call it. text nil takes a prompt's default.
func (p *Page) Dismiss(ctx context.Context, accept bool, text *string) (string, error) {
	dialog := p.Dialog()
	switch {
	case dialog == nil:
		return "", errcode.Errorf(errcode.NotFound, "no alert, confirm or prompt is open; a dialog that the page draws itself is answered with %s", command.Mention("click"))
	case text == nil:
		text = &dialog.DefaultPrompt
	case dialog.Type != "prompt" && *text != "":
		return "", errcode.Invalid("%s takes no text", dialog.title())
	}
	if err := p.tab.Session.Call(ctx, "Page.handleJavaScriptDialog", cdp.Params{"accept": accept, "promptText": *text}, nil); err != nil {
		return "", cmp.Or(p.Ended(), err)
	}
	verb := "dismissed "
	if accept {
		verb = "accepted "
	}
	return verb + dialog.title(), p.waitFor(ctx, time.Second, func() bool { return p.dialog != dialog })
}

// ExpectDialog fails if a dialog opens whose text begins otherwise.
func (p *Page) ExpectDialog(ctx context.Context, start string, limit time.Duration) error {
	_ = p.waitFor(ctx, limit, func() bool { return p.blocker() != nil }) // if none comes, Dismiss says so
	if dialog := p.Dialog(); dialog != nil && !strings.HasPrefix(dialog.Message, start) {
		return errcode.Errorf(errcode.DialogOpen, "%s does not begin with %s, so it was not answered", dialog.title(), textfmt.Quote(start))
	}
	return nil
}

// Answer is Dismiss, and then what the page made of the answer.
func (p *Page) Answer(ctx context.Context, options ActionOptions, accept bool, text *string) (Outcome, error) {
	a := p.newAction(ctx, options)
	// One that a timer raises may not be there yet. If none comes, Dismiss says so.
	_ = p.waitFor(ctx, options.Patience.Limit, func() bool { return p.blocker() != nil })
	said, err := p.Dismiss(ctx, accept, text)
	if err != nil {
		p.update(func() { p.observed = nil })
		return Outcome{}, err
	}
	a.say("%s", said)
	a.answers, a.resumes = true, true
	return a.run(ctx, func(ctx context.Context, a *Action) error {
		p.update(func() {
			if len(p.watched) == 0 {
				p.watched = append(p.watched, p.main.doc)
			}
		})
		_, err := a.settle(ctx)
		return err
	})
}
