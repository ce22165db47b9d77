package page

import (
	"context"
	"errors"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const (
	// AnswerTimeout is how long a page may be too busy to answer before it counts as hung.
	AnswerTimeout = 12 * time.Second
	// FrameTimeout keeps one hung advertisement from hiding the page around it.
	FrameTimeout = 3 * time.Second
	// hangTimeout is how long a page may ignore us before a navigation ends its script.
	hangTimeout = 2 * time.Second
)

var (
	// ErrNoAnswer is the cause to give a context that limits the wait for a command.
	ErrNoAnswer = errors.New("no answer")
	// ErrHung means that a tab cannot be freed, and must be replaced.
	ErrHung = errors.New("the tab hangs")
)

// ExplainSilence says why a command got no answer. The browser holds back every command while it waits for a server.
func (p *Page) ExplainSilence() error {
	if navigation := p.MainFrame().Navigation(); navigation.Started {
		err := errcode.Errorf(errcode.Timeout, "the tab is still waiting for %s", textfmt.Shorten(navigation.URL, 200))
		return errcode.Suggest(errcode.WaitOrLeave, err)
	}
	if p.options.Shared && p.MainDocument().State().Loader == "" {
		return errcode.Suggest(errcode.LeavePage, errcode.Errorf(errcode.Timeout,
			"the tab has not answered since deckhand came to it; it may show an alert from before then, which only a person can answer"))
	}
	return errcode.Suggest(errcode.StopScript,
		errcode.Errorf(errcode.Timeout, "the page is too busy to answer, perhaps in an endless script"))
}

// StopHungScript ends a load or a script that keeps the page from answering, and reports whether it was a script.
func (p *Page) StopHungScript(ctx context.Context) (stopped bool, err error) {
	if p.Dialog() != nil || p.Ended() != nil {
		return false, nil
	}
	if p.IsLoading() {
		protocol.PageStopLoading{}.Send(p.Session())
	}
	ping := protocol.RuntimeEvaluate{Expression: "0"}.Send(p.Session())
	answers := func() bool {
		limited, cancel := context.WithTimeout(ctx, hangTimeout)
		defer cancel()
		return !errors.Is(ping.Wait(limited, nil), context.DeadlineExceeded) || p.Dialog() != nil
	}
	if answers() {
		return false, ctx.Err()
	}
	protocol.RuntimeTerminateExecution{}.Send(p.Session())
	if !answers() {
		return false, ErrHung
	}
	return true, ctx.Err()
}
