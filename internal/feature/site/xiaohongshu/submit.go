package xiaohongshu

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/site"
)

// A write is a click that changes something on the site.
type write struct {
	what   string // as in "the site refused the comment"
	step   string
	button string
	// calls are the ends of the paths to which the page may send it.
	calls []string
	// timeout is how long the server gets to answer.
	timeout time.Duration
	// declines, if set, reports whether the page has shown that it will send nothing.
	declines func(*view) bool
}

// A delivery is what became of a write that was not refused.
type delivery struct {
	apiResponse
	request *network.Watched // nil if the page was not seen to send it
	last    *view            // nil if the page could not be read
}

// submit clicks once, and waits for the server. An error means that the write is known not to have
// happened. Once the click is sent a cancelled call is seen through, so that its outcome is on record.
func (t *tab) submit(ctx context.Context, w write) (delivery, error) {
	if err := ctx.Err(); err != nil {
		return delivery{}, atStep(w.step, err)
	}
	if err := t.op.Writing(); err != nil {
		return delivery{}, err
	}
	mark := t.watcher.Mark()
	clickErr := t.input(ctx, clicking(first(w.button)))
	if wasNotSent(clickErr) && t.sent(mark, w.calls...) == nil {
		return delivery{}, t.explain(ctx, w.step, clickErr)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), w.timeout)
	defer cancel()
	var d delivery
	var blocker error
	// However the wait ends, the requests that were recorded by then decide the outcome.
	_, _ = t.watch(ctx, w.step, w.timeout, nil, func(v *view) (bool, error) {
		d.last = v
		if request := t.sent(mark, w.calls...); request != nil {
			return request.Ended, nil
		}
		blocker = t.blocker(v)
		return blocker != nil || w.declines != nil && w.declines(v), nil
	})
	d.request = t.sent(mark, w.calls...)
	if d.request == nil {
		if t.isWriting(mark) {
			return d, nil
		}
		return d, blocker
	}
	d.apiResponse = responseOf(*d.request)
	return d, d.refusal(w.what)
}

// isWriting reports whether the page has sent what may be the write to an address that we do not know.
func (t *tab) isWriting(mark int) bool {
	return slices.ContainsFunc(t.watcher.Since(mark), func(call network.Watched) bool {
		return call.Method == http.MethodPost && containsAny(pathOf(call), "/note", "/comment") && responseOf(call).refusal("") == nil
	})
}

// unknownReason says why an outcome is unknown.
func (d delivery) unknownReason() string {
	switch {
	case d.request == nil:
		return "the button was pressed, but the page was not seen to send anything"
	case d.status == 0:
		return "it was sent, but no answer came"
	default:
		return fmt.Sprintf("it was sent, but the answer (HTTP %d) says neither yes nor no", d.status)
	}
}

// submitOnce is submit with an entry in the journal, which stays unless the write is known not to have happened.
func (t *tab) submitOnce(
	ctx context.Context, key string, remember time.Duration, send func() (delivery, error),
) (delivery, site.Entry, error) {
	if err := ctx.Err(); err != nil {
		return delivery{}, site.Entry{}, err
	}
	entry, err := t.journal.Begin(key, remember)
	if err != nil {
		return delivery{}, entry, err
	}
	d, err := send()
	if err != nil {
		t.warnIf(t.journal.Withdraw(entry))
	}
	return d, entry, err
}

// warnIf is for a failure to record an outcome, which must not hide the outcome.
func (t *tab) warnIf(err error) {
	if err != nil {
		t.op.Note("warning: the outcome was not recorded: " + errcode.From(err).Message)
	}
}

// repetition is the parameter of a write that is recognised when it is repeated.
type repetition struct {
	AllowDuplicate bool `json:"allow_duplicate" hint:"only if the person wants it twice" help:"send it although the same was sent lately"`
}

// earlier returns the entry of the same write, or nil.
func (r repetition) earlier(op *site.Operation, key string) (*site.Entry, error) {
	if r.AllowDuplicate {
		return nil, nil
	}
	return op.Account().Journal.Find(key)
}

func alreadySent(entry *site.Entry) string {
	return fmt.Sprintf("the same was sent at %s, and was not sent again; allow_duplicate would send it",
		entry.Sent.UTC().Format(time.RFC3339))
}
