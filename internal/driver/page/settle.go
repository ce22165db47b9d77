package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

// The longest waits. Each ends as soon as the event that it waits for has come.
const (
	navigationLimit = 20 * time.Second
	// A page can ask for a navigation that never starts.
	startLimit = time.Second
	// Frames that the action did not touch are mostly advertisements.
	otherFrameLimit = 1500 * time.Millisecond
	// Scripts often start on load, which one slow picture can put off for ever.
	loadLimit     = 500 * time.Millisecond
	popupLimit    = 2 * time.Second
	downloadLimit = 5 * time.Second
	restLimit     = 3 * time.Second
	restAfterLoad = 1500 * time.Millisecond
	settleLimit   = 12 * time.Second
	mostRounds    = 12
)

// An observation is what has happened since an action began. It is guarded by the page's lock, and
// its methods do nothing on nil, which stands for the time between actions.
type observation struct {
	// activity rises with everything that may be followed by more.
	activity int
	requests []*request
	counts   map[string]int // of the requests that have ended, by address
	fresh    []*document    // not yet seen at rest
	loaded   []*document

	popups                []*Page
	popupRefusal          string
	popupDue, downloadDue time.Time
	downloads             int
}

func (o *observation) stir() {
	if o != nil {
		o.activity++
	}
}

func (o *observation) started(r *request) {
	if o != nil && !r.background {
		o.requests = append(o.requests, r)
		o.activity++
	}
}

func (o *observation) committed(d *document) {
	if o != nil {
		o.fresh, o.loaded = append(o.fresh, d), append(o.loaded, d)
		o.activity++
		clear(o.counts)
	}
}

func (o *observation) expectPopup() {
	if o != nil && o.popups == nil && o.popupRefusal == "" {
		o.popupDue = time.Now().Add(popupLimit)
	}
}

func (o *observation) expectDownload() {
	if o != nil && o.downloads == 0 && o.downloadDue.IsZero() {
		o.downloadDue = time.Now().Add(downloadLimit)
	}
}

// NotePopup tells the page of a tab that it opened, and reports whether an action was running.
// Anyone may call it.
func (p *Page) NotePopup(popup *Page) (inAction bool) {
	p.update(func() {
		if inAction = p.observed != nil; inAction {
			p.observed.popups, p.observed.popupDue = append(p.observed.popups, popup), time.Time{}
		}
	})
	return inAction
}

// NoteDownload tells the page that one of its frames began a download. Anyone may call it.
func (p *Page) NoteDownload(frameID string) {
	p.update(func() {
		if f := p.frames[frameID]; f != nil && f.going != nil && (f.going.request == nil || f.going.request.status != 0) {
			f.going = nil
		}
		if p.downloaded = true; p.observed != nil {
			p.observed.downloads, p.observed.downloadDue = p.observed.downloads+1, time.Time{}
		}
	})
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// loadingUntil is how long to wait for a frame to get its document and parse it.
func (f *frame) loadingUntil(limit, afterParsing time.Duration) time.Time {
	switch d := f.doc; {
	case f.going != nil && f.going.started:
		return f.going.since.Add(limit)
	case f.going != nil && time.Since(f.going.since) < startLimit:
		return f.going.since.Add(startLimit)
	case d.life.Err() != nil || d.loaded:
		return time.Time{}
	case d.parsed.IsZero():
		return d.born.Add(min(limit, navigationLimit/2))
	default:
		return d.parsed.Add(afterParsing)
	}
}

func (a *Action) framesUntil() (until time.Time) {
	for _, f := range a.page.frames {
		limit := otherFrameLimit
		if f == a.page.main || a.acted != nil && f == a.acted.frame {
			limit = navigationLimit
		}
		until = latest(until, f.loadingUntil(limit, loadLimit))
	}
	return earliest(until, a.deadline)
}

// A report is what a document's witness saw of our input.
type report struct {
	// Press is "", "hit", or why the press was held back.
	Press                                                 string
	Hovered, Keyed, Dropped, TakesDrop, Edited, Downloads bool
	// IgnoresBodies is set if the page is known to have read no response's body meanwhile.
	IgnoresBodies bool
	Invalid       []struct {
		ID            int
		Title, Reason string
	}
}

// settle waits until the page has finished reacting. It returns nil if the document that took the
// input could not be asked, because it was replaced, or a dialog opened, or the tab closed itself.
func (a *Action) settle(ctx context.Context) (*report, error) {
	p, o := a.page, a.observed
	var seen *report
	var limit time.Time
	err := p.until(ctx, a.framesUntilIfLeaving)
	for round := 0; err == nil && round < mostRounds && !p.IsLoading(); round++ {
		if round == 0 {
			limit = earliest(time.Now().Add(settleLimit), a.deadline)
		}
		before := locked(p, func() int { return o.activity })
		var now *report
		if now, err = a.rest(ctx); now != nil {
			if seen = now; now.Press != "" && now.Press != "hit" {
				break
			}
		}
		if err == nil {
			err = p.until(ctx, func() time.Time {
				if now != nil && now.Downloads {
					o.expectDownload()
				}
				until := latest(o.popupDue, o.downloadDue)
				for _, r := range o.requests {
					// An answer brings another round, which shows whether the page has begun to read it.
					r.unread = now != nil && now.IgnoresBodies && r.doc == a.acted && r.isAnsweredWrite()
					if !r.unread {
						until = latest(until, r.waitUntil())
					}
				}
				return latest(earliest(until, limit), a.framesUntil())
			})
		}
		if locked(p, func() bool { return o.activity == before || time.Now().After(limit) && o.fresh == nil }) {
			break
		}
	}
	if isInterruption(err) {
		err = nil
	}
	return seen, err
}

// framesUntilIfLeaving lets the witness be asked at once, unless the browser would hold the question back.
func (a *Action) framesUntilIfLeaving() time.Time {
	if a.page.main.going == nil && len(a.observed.fresh) == 0 {
		return time.Time{}
	}
	return a.framesUntil()
}

// isInterruption reports whether err is an end that input may well lead to.
func isInterruption(err error) bool {
	return errcode.Of(err) == errcode.DialogOpen || errors.Is(err, errTabClosed)
}

// rest waits for the timers, frames and animations of each document that may be reacting.
func (a *Action) rest(ctx context.Context) (seen *report, err error) {
	p := a.page
	p.mu.Lock()
	fresh := a.observed.fresh
	a.observed.fresh = nil
	for _, d := range fresh {
		if d.life.Err() == nil && !d.unreachable && !slices.Contains(p.watched, d) {
			p.watched = append(p.watched, d)
		}
	}
	watched := slices.DeleteFunc(slices.Clone(p.watched), func(d *document) bool { return d.life.Err() != nil || d.frame != p.main && d.frame.going != nil })
	p.mu.Unlock()

	var mu sync.Mutex
	var resting sync.WaitGroup
	for _, d := range watched {
		resting.Go(func() {
			isNew, matters, limit, ctx := slices.Contains(fresh, d), d == a.acted || d.frame == p.main, restLimit, ctx
			if isNew || !matters {
				limit = restAfterLoad
			}
			if !matters {
				var cancel func()
				ctx, cancel = context.WithTimeout(ctx, frameAnswerLimit)
				defer cancel()
			}
			var answer *report
			failure := d.call(ctx, &answer, "rest", limit.Milliseconds(), isNew)
			mu.Lock()
			defer mu.Unlock()
			if d == a.acted {
				seen = answer
			}
			if matters && failure != nil && !errors.Is(failure, errGone) && (ctx.Err() != nil || !p.IsLoading()) {
				err = failure
			}
		})
	}
	resting.Wait()
	return seen, cmp.Or(context.Cause(ctx), err)
}

// watch makes the other documents on show note what the coming input sets off in them.
func (a *Action) watch(acted *document) {
	const mostWatched = 8
	p := a.page
	a.acted = acted
	others := []*document{}
	p.mu.Lock()
	for f := acted.frame.parent; f != nil; f = f.parent {
		others = append(others, f.doc)
	}
	if p.seen != nil && len(p.frames) > 1 {
		for _, l := range p.seen.lines {
			if l.doc != acted && l.distance == 0 && len(others) < mostWatched && !slices.Contains(others, l.doc) {
				others = append(others, l.doc)
			}
		}
	}
	for _, d := range append(others, acted) {
		if !slices.Contains(p.watched, d) {
			p.watched = append(p.watched, d)
		}
	}
	clear(a.observed.counts)
	p.mu.Unlock()
	for _, d := range others {
		d.tell("watch")
	}
}
