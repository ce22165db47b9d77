package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	// inputLimit is how long a page may take over one event.
	inputLimit = 10 * time.Second
	// Waiting ends this long before the call's own deadline, so that there is time to say how things stand.
	timeToReply = 3 * time.Second
)

// ActionOptions say how to act.
type ActionOptions struct {
	Patience Patience
	// Brief leaves what changed to be told by a later action.
	Brief bool
}

// An Action is one or more steps that get one reply. Each step checks its target, sends its input,
// waits for the page, and reads back what it can.
type Action struct {
	page            *Page
	options         ActionOptions
	observed        *observation
	began, deadline time.Time
	acted           *document
	said            []string
	// listsFilled is how much had been said when the last plain "filled" was, which the next can join.
	listsFilled int
	written     []element
	// answers is set by steps whose own words are the result, so that no change is no news.
	answers bool
	// introduces shows the page as new even if it has been seen.
	introduces bool
	// reveals shows what scrolling brought into the viewport.
	reveals   bool
	submits   bool
	concealed bool
	// resumes is set when input was sent before the action began, as the answer to a dialog is.
	resumes bool
	// unsubmitted is why the browser held back a form.
	unsubmitted string
}

// An Outcome is what an action led to.
type Outcome struct {
	Text       string
	URL        string
	Status     int
	Popups     []*Page
	Downloaded bool
	// Concealed is set if text went into a field whose value is never shown.
	Concealed bool
	// Untold is set if the page may have changed in ways that Text does not say.
	Untold bool
	// Refused names a write that the site turned down, or a page that it would not give.
	Refused string
	// News is the first new line that a press brought, where Text does not say what changed or is Mixed.
	News string
	// Mixed is set if Text also tells of what earlier actions changed.
	Mixed bool
}

// Do runs steps as one action. A failure's message begins with what was done before it.
func (p *Page) Do(ctx context.Context, options ActionOptions, steps func(context.Context, *Action) error) (Outcome, error) {
	a := p.newAction(ctx, options)
	return a.run(ctx, steps)
}

func (p *Page) newAction(ctx context.Context, options ActionOptions) *Action {
	a := &Action{page: p, options: options, observed: &observation{counts: map[string]int{}}, began: time.Now(), deadline: time.Now().Add(time.Hour)}
	if deadline, has := ctx.Deadline(); has {
		a.deadline = deadline.Add(-timeToReply)
	}
	p.update(func() { p.observed = a.observed })
	return a
}

func (a *Action) run(ctx context.Context, steps func(context.Context, *Action) error) (Outcome, error) {
	p := a.page
	if p.options.Shared {
		p.broadcast("Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true})
		defer p.broadcast("Page.setInterceptFileChooserDialog", cdp.Params{"enabled": false})
	}
	chooserBefore := locked(p, func() *chooser { return p.chooser })
	err := p.use(ctx, func(ctx context.Context) error { return steps(ctx, a) })
	a.stopWatching()
	if err != nil && (!a.resumes || !isInterruption(err)) {
		p.update(func() { p.observed = nil })
		if errors.Is(err, errTabClosed) || a.said == nil {
			return Outcome{Popups: a.observed.popups}, err
		}
		return Outcome{Popups: a.observed.popups}, fmt.Errorf("%s; but %w", strings.Join(a.said, "; "), err)
	}
	p.written = append(p.written, a.written...)
	changes, untold, err := "", a.options.Brief, error(nil)
	mixed := p.isUntold
	p.isUntold = p.isUntold || untold
	if !untold && p.Dialog() == nil && p.Ended() == nil && !p.IsLoading() {
		changes, err = a.changes(ctx)
	}
	news, asked := a.news(ctx, untold || mixed)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.observed = nil
	p.pressIgnored = asked && news == "" && a.observed.activity == 0 && a.observed.popups == nil && a.observed.downloads == 0
	events := a.events(chooserBefore)
	switch {
	case isInterruption(err):
	case errcode.Of(err) == errcode.BrowserCrashed:
		return Outcome{}, fmt.Errorf("%s; but %w", strings.Join(a.said, "; "), err)
	case err != nil:
		events = append(events, "what changed is not known: "+err.Error())
	case changes == "" && events == nil && !untold && !a.answers && (a.written == nil || a.submits) && a.observed.popups == nil && a.observed.downloads == 0:
		events = append(a.writes(), "nothing visible changed")
	}
	p.network.leaveBehind()
	text := strings.TrimPrefix(strings.Join(append(a.said, events...), "; ")+changes, "\n")
	return Outcome{
		Text: text, URL: p.main.url, Status: p.main.doc.status, Popups: a.observed.popups, Downloaded: p.downloaded,
		Concealed: a.concealed, Untold: untold, Refused: a.refusal(), News: news, Mixed: mixed,
	}, nil
}

// news gives a saved flow a check for a step of a chain.
func (a *Action) news(ctx context.Context, wanted bool) (line string, asked bool) {
	const limit = 500 * time.Millisecond
	p := a.page
	if !wanted || a.acted == nil || a.written != nil && !a.submits || p.Dialog() != nil || p.IsLoading() {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := a.acted.call(ctx, &line, "firstNews") // a document that has gone has none
	return line, err == nil
}

// TakeIgnored reports, once, whether the last brief action was a press that brought no line, request, page, tab or download.
func (p *Page) TakeIgnored() (ignored bool) {
	ignored, p.pressIgnored = p.pressIgnored, false
	return ignored
}

// stopWatching leaves the witnesses be while a dialog is open: the input's handler has yet to finish.
func (a *Action) stopWatching() {
	p := a.page
	var watched []*document
	p.update(func() {
		if p.dialog == nil {
			watched, p.watched = p.watched, nil
		}
	})
	for _, d := range watched {
		d.tell("endWitness")
	}
}

func (a *Action) changes(ctx context.Context) (string, error) {
	p := a.page
	return read(ctx, p, func(ctx context.Context) (string, error) {
		if err := p.until(ctx, a.framesUntilIfLeaving); err != nil {
			return "", err
		}
		if d := p.mainDocument(); d.unreachable {
			p.seen = nil
			return "", nil
		}
		v, err := p.look(ctx, element{})
		if err != nil {
			return "", err
		}
		if a.introduces {
			p.seen = nil
		}
		if a.reveals && p.seen != nil {
			// What comes into the viewport is news, unless a reply has shown it already.
			p.seen.lines = p.withoutUnshown(p.seen.lines, v)
		}
		return p.tell(v), nil
	})
}

// events words what happened beside the changes to the page. It runs under the lock.
func (a *Action) events(chooserBefore *chooser) (events []string) {
	const mostListed = 3
	p := a.page
	if why := a.observed.popupRefusal; why != "" {
		events = append(events, "the page opened a tab, which was closed: "+why)
	}
	for _, r := range a.observed.requests {
		event := ""
		switch label := r.label(p.main.doc.origin); {
		case !r.isData() || r.doc.frame != p.main && r.doc != a.acted:
		case r.status >= 400:
			event = fmt.Sprintf("%s %d", label, r.status)
		case r.failure != "" && r.status == 0:
			event = fmt.Sprintf("%s failed (%s)", label, r.failure)
		case !r.finished && r.status == 0:
			event = label + " is still unanswered"
		}
		if event != "" && len(events) < mostListed && !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	switch d := p.main.doc; {
	case errors.Is(p.ended, errTabClosed):
		events = append(events, "the tab closed")
	case p.dialog != nil:
		events = append(events, p.dialog.String())
	case p.main.going != nil && p.main.going.started:
		events = append(events, "still waiting for "+textfmt.Shorten(p.main.going.url, 200))
	case d.unreachable && slices.Contains(a.observed.loaded, d):
		events = append(events, p.loadFailure(p.main.url, d).Error())
	case a.options.Brief && slices.Contains(a.observed.loaded, d):
		events = append(events, "now at "+(&view{url: textfmt.Shorten(p.main.url, 80), status: d.status, parsed: true}).header())
	case p.chooser != nil && p.chooser != chooserBefore:
		events = append(events, "a file chooser opened; give it files with "+command.Mention("upload"))
	}
	return events
}

// refusal leaves out other sites' requests, and one that the page made again with success. It runs under the lock.
func (a *Action) refusal() string {
	main := a.page.main
	if d := main.doc; slices.Contains(a.observed.loaded, d) && d.status >= 400 {
		return fmt.Sprintf("%s answered with HTTP %d", textfmt.Shorten(main.url, 200), d.status)
	}
	for i, r := range a.observed.requests {
		madeGood := func(later *request) bool {
			return later.method == r.method && later.url == r.url && later.status/100 == 2
		}
		if r.isData() && r.method != "GET" && r.status >= 400 && !r.background && urlmatch.SameSite(r.url, r.doc.origin) && !slices.ContainsFunc(a.observed.requests[i:], madeGood) {
			return fmt.Sprintf("%s answered with HTTP %d", r.label(main.doc.origin), r.status)
		}
	}
	return ""
}

// writes lists what the server accepted, which is the only sign of an action that shows nothing.
func (a *Action) writes() []string {
	for _, r := range a.observed.requests {
		if r.isData() && r.method != "GET" && r.status != 0 && strings.HasPrefix(r.url, r.doc.origin+"/") {
			return []string{fmt.Sprintf("%s %d", r.label(a.page.main.doc.origin), r.status)}
		}
	}
	return nil
}

func (a *Action) say(format string, args ...any) {
	a.said = append(a.said, fmt.Sprintf(format, args...))
}

// Show makes the reply show the page as if it were new.
func (a *Action) Show() { a.introduces, a.answers = true, true }

// Within ends the action's waiting after that long.
func (a *Action) Within(limit time.Duration) {
	a.deadline = earliest(a.deadline, time.Now().Add(limit))
}

// Look does nothing, so that the reply tells what has changed since the last one.
func (a *Action) Look() { a.answers = true }
