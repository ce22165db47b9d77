package page

import (
	"context"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A Dialog is an alert, confirm, prompt or beforeunload, which stops the page until it is answered.
type Dialog struct{ Type, Message, DefaultPrompt string }

func (d *Dialog) String() string {
	if d.Type == "beforeunload" {
		return "the page's question whether to leave and lose changes"
	}
	return d.Type + " " + textfmt.Quote(textfmt.Shorten(d.Message, 500))
}

// Err is the failure of whatever the dialog blocks.
func (d *Dialog) Err() error {
	return errcode.Suggest(errcode.AnswerDialog, errcode.Errorf(errcode.DialogOpen, "%s is open", d))
}

// Dialog returns the one that is open, or nil.
func (p *Page) Dialog() *Dialog { return locked(p, func() *Dialog { return p.dialog }) }

// AwaitDialog returns the open dialog, after waiting up to the timeout for one. It returns nil if none comes.
func (p *Page) AwaitDialog(ctx context.Context, timeout time.Duration) *Dialog {
	_ = p.WaitFor(ctx, timeout, func() bool { return p.Dialog() != nil || p.Ended() != nil }) // the caller's next command meets ctx's end
	return p.Dialog()
}

// AnswerDialog answers the open dialog, and returns it. A nil text takes a prompt's default.
func (p *Page) AnswerDialog(ctx context.Context, accept bool, text *string) (*Dialog, error) {
	dialog := p.Dialog()
	switch {
	case dialog == nil:
		return nil, errcode.Suggest(errcode.ClickDrawnDialog, errcode.Errorf(errcode.NotFound, "no alert, confirm or prompt is open"))
	case text == nil:
		text = &dialog.DefaultPrompt
	case dialog.Type != "prompt" && *text != "":
		return nil, errcode.Invalid("%s takes no text", dialog)
	}
	err := protocol.PageHandleJavaScriptDialog{Accept: accept, PromptText: text}.Call(ctx, p.Session())
	if err != nil {
		return nil, p.Explain(err)
	}
	return dialog, p.WaitFor(ctx, time.Second, func() bool { return p.Dialog() != dialog })
}

// onDialogClosed runs under the lock.
func onDialogClosed(p *Page, accepted bool) {
	if main := p.tree.main; main.navigation.Requested && p.dialog != nil && p.dialog.Type == "beforeunload" {
		main.navigation.since = time.Now()
		if !accepted {
			main.navigation = Navigation{}
		}
	}
	p.dialog = nil
}
