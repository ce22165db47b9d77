package xiaohongshu

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
)

// timeAfterLoading is kept back from the time-out, for the last load and what follows it.
const timeAfterLoading = 20 * time.Second

// A discussion is the comments that a note's page has loaded.
type discussion struct {
	List  []Comment
	Ended bool // no further thread is to come

	tab    *tab
	noteID string
	folded int // the threads that have more replies to show
	// cutShort says why loading stopped before the end.
	cutShort string
}

// all lists the comments and their replies, in the page's order.
func (d *discussion) all() (all []Comment) {
	for _, thread := range d.List {
		all = append(append(all, thread), thread.Replies...)
	}
	return all
}

func (d *discussion) find(fits func(Comment) bool) *Comment {
	all := d.all()
	if at := slices.IndexFunc(all, fits); at >= 0 {
		return &all[at]
	}
	return nil
}

func (d *discussion) isComplete() bool {
	lacksReplies := func(thread Comment) bool { return len(thread.Replies) < thread.ReplyCount }
	return d.Ended && d.folded == 0 && !slices.ContainsFunc(d.List, lacksReplies)
}

// await reads the comments until done. If none come, that is a reason to stop, and no failure.
func (d *discussion) await(ctx context.Context, done func() bool) error {
	_, err := d.tab.await(ctx, "load the comments", dataTimeout, []string{selCommentsEnd, selMoreReplies}, func(v *view) (bool, error) {
		before := len(d.all())
		if err := d.tab.state(ctx, d, "comments", d.noteID); err != nil {
			return false, err
		}
		d.Ended, d.folded = d.Ended || v.shows(selCommentsEnd), len(v.visible(selMoreReplies))
		// The view is older than the list, so it is trusted only once the list has stayed the same.
		return len(d.all()) == before && done(), nil
	})
	if isMissing(err) {
		d.cutShort, err = "the site sent no more comments", nil
	}
	return err
}

// start waits for the comments that come without scrolling.
func (d *discussion) start(ctx context.Context) error {
	return d.await(ctx, func() bool { return len(d.List) > 0 || d.Ended })
}

// loadUntil opens threads and scrolls until enough, the end, or a bound.
func (d *discussion) loadUntil(ctx context.Context, enough func() bool) error {
	settings := d.tab.op.Settings()
	deadline, _ := ctx.Deadline()
	for !enough() && d.cutShort == "" && (!d.Ended || d.folded > 0) {
		loaded, folded, ended := len(d.all()), d.folded, d.Ended
		switch {
		case loaded >= settings.XHSMaxComments:
			d.cutShort = fmt.Sprintf("loading stopped at %d comments; the setting xhs_max_comments is %d", loaded, settings.XHSMaxComments)
			return nil
		case time.Until(deadline) < timeAfterLoading:
			d.cutShort = fmt.Sprintf("loading stopped at %d comments, as time ran out", loaded)
			return nil
		case settings.XHSWriteGap > 0:
			if err := clock.Sleep(ctx, settings.XHSScrollGap); err != nil {
				return err
			}
		}
		d.tab.op.Report(command.Progress{Message: fmt.Sprintf("%d comments loaded", loaded)})
		if err := d.askForMore(ctx); err != nil {
			return err
		}
		if err := d.await(ctx, func() bool { return len(d.all()) > loaded || d.folded < folded || d.Ended != ended }); err != nil {
			return err
		}
	}
	return nil
}

func (d *discussion) askForMore(ctx context.Context) error {
	if d.folded > 0 {
		return d.tab.click(ctx, "open a thread", first(selMoreReplies))
	}
	return d.tab.act(ctx, "scroll the comments", func(ctx context.Context, a *action.Action) error {
		const toTheEnd, aLittleBack = 1 << 24, -200
		scroller := first(selCommentScroller)
		moved, err := a.Scroll(ctx, scroller, false, toTheEnd, 0)
		if err != nil || moved != 0 {
			return err
		}
		// Only a movement makes the page load more, so go back a little and scroll again.
		if _, err := a.Scroll(ctx, scroller, false, aLittleBack, 0); err != nil {
			return err
		}
		_, err = a.Scroll(ctx, scroller, false, toTheEnd, 0)
		return err
	})
}
