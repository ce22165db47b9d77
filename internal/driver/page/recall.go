package page

// Walking a large page takes long, and is often asked for again at once: after a navigation, or for the next offset.
// The last walk's text serves if nothing that it rests on has changed. The browser counts each style and layout
// that it computes, and js/seen.js notices the rest.

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Below this many bytes of lines, a walk costs little more than asking whether it is needed.
const worthRecalling = 3 << 10

type renderCounts struct {
	known           bool
	styles, layouts float64
}

// A walked is the text of a walk of the whole document. The counts are from before it began.
type walked struct {
	text   string
	counts renderCounts
}

// askCounts may overtake commands that were sent before it, so whatever it must follow is awaited first.
func (d *document) askCounts() *cdp.Pending { return d.session.Send("Performance.getMetrics", nil) }

func (d *document) counts(ctx context.Context, asked *cdp.Pending) renderCounts {
	var answer metricList
	if d.await(ctx, asked, &answer) != nil {
		return renderCounts{} // the walk meets any failure that matters
	}
	metrics := answer.byName()
	styles, hasStyles := metrics["RecalcStyleCount"]
	layouts, hasLayouts := metrics["LayoutCount"]
	return renderCounts{hasStyles && hasLayouts, styles, layouts}
}

// walkOrRecall gives the agent's text for what is in e, or for its whole document if it has no id.
func (e element) walkOrRecall(ctx context.Context, markers any) (string, error) {
	d := e.doc
	recalls := e.id == 0 && markers == nil && d.frame.parent == nil
	// With a walk to recall, the counts are asked for below, once style and layout are up to date.
	var asked *cdp.Pending
	if recalls && !d.isSmall && d.walked.Load() == nil {
		asked = d.askCounts()
	}
	if err := d.learnListeners(ctx); err != nil {
		return "", err
	}
	if last := d.walked.Load(); last != nil && recalls {
		var asSeen bool
		if err := d.call(ctx, &asSeen, "isAsSeen"); err != nil {
			return "", err
		}
		if asked = d.askCounts(); asSeen && d.counts(ctx, asked) == last.counts {
			d.walked.Store(last)
			return last.text, nil
		}
	}
	var before renderCounts
	if asked != nil {
		before = d.counts(ctx, asked)
	}
	text, err := e.walk(ctx, markers, before.known)
	if recalls && err == nil {
		if d.isSmall = len(text) < worthRecalling; before.known && !d.isSmall {
			d.walked.Store(&walked{text, before})
		}
	}
	return text, err
}
