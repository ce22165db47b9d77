// Package page drives one tab: what it shows, what can be done to it, and when it has finished
// reacting. A page's methods are for one caller at a time, except where they say otherwise.
package page

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Options are what the pages of one session have in common.
type Options struct {
	Numbers   *Numbers
	Emulation Emulation
	// TrackTimers wraps setTimeout and Response's readers in the page, so that an action waits for the timers it starts.
	TrackTimers bool
	// Shared means that a person uses the browser too, whose file choosers must still open.
	Shared bool
	// The rest may be nil.
	Traffic   *Traffic
	Console   *Console
	Recorder  *Recorder
	Storage   StorageWatcher
	Additions Additions
	Redactor  *redact.Redactor // learns what is typed into password fields
}

// A Page is one tab.
type Page struct {
	tab     *browser.Tab
	options Options
	channel string // the event name on which our two worlds talk
	started *cdp.Pending

	mu         sync.Mutex
	changed    chan struct{} // closed and replaced whenever anything below changes
	guards     map[*context.CancelCauseFunc]bool
	sessions   map[*cdp.Session]bool
	frames     map[string]*frame
	main       *frame
	scope      *frame // where selectors and scripts run, if not everywhere
	ended      error
	dialog     *Dialog
	chooser    *chooser
	dragged    cdp.Raw
	downloaded bool
	breaks     int // in the extension's hold on the tab
	network    network
	observed   *observation // nil between actions
	watched    []*document  // those that have a witness
	// listensToConsole is set once Runtime is on, which a page can detect.
	listensToConsole bool
	watchedOrigins   map[string]bool
	viewers          int         // of the screencast
	drawing          *time.Timer // set while the screencast runs only to keep the tab drawing
	preloaded        map[*cdp.Session]*preloaded
	recording        *capture // of requests

	// Only the caller whose turn it is uses these.
	seen          *view
	shown         map[lineKey]bool // of the document last seen
	shownSurround map[string]bool
	written       []element // since it was last seen, by actions that said so
	pointer       point
	buttonsDown   int
	isUntold      bool // a brief action has come since it was last seen
	pressIgnored  bool
	rescales      bool // the last screenshot was not at the screen's own scale
}

// New takes over a tab. It does not wait for the browser, so an event listener may call it.
func New(tab *browser.Tab, options Options) *Page {
	p := &Page{
		tab: tab, options: options, channel: rand.Text(), changed: make(chan struct{}),
		guards: map[*context.CancelCauseFunc]bool{}, sessions: map[*cdp.Session]bool{}, frames: map[string]*frame{},
		network: newNetwork(), shown: map[lineKey]bool{}, shownSurround: map[string]bool{}, watchedOrigins: map[string]bool{}, listensToConsole: options.Console.isOn(),
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.main = p.addFrame(tab.MainFrame(), nil, tab.Session)
	p.started = p.drive(tab.Session)
	return p
}

// AwaitFrames waits until it is known what a tab shows that was open before, or for a while if it does not answer.
func (p *Page) AwaitFrames(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, frameAnswerLimit)
	defer cancel()
	_ = p.started.Wait(ctx, nil) // the command that follows meets the same failure, and words it
}

// drive sets up the tab's own session, or that of a frame in another process.
func (p *Page) drive(session *cdp.Session) *cdp.Pending {
	p.sessions[session] = true
	session.Listen(func(event cdp.Event) { p.hear(session, event) })
	return p.setUp(session)
}

// setUpAgain follows a break in the extension's hold on the tab. The page is as it was, but every handle into it is dead.
func (p *Page) setUpAgain() {
	p.breaks++
	f := p.main
	p.commit(f, p.tab.Session, frameInfo{LoaderID: f.doc.loader, Name: f.name, URL: f.url, SecurityOrigin: f.doc.origin})
	p.setUp(p.tab.Session)
}

func (p *Page) setUp(session *cdp.Session) (started *cdp.Pending) {
	session.Send("Page.enable", nil)
	started = session.Then("Page.getFrameTree", nil, func(raw cdp.Raw, _ error) {
		var answer struct{ FrameTree frameTree }
		p.update(func() {
			if cdp.Decode(raw, &answer) == nil {
				p.addTree(session, answer.FrameTree)
			} else if err := session.Err(); err != nil {
				p.sessionEnded(session)
			}
		})
	})
	session.Send("Page.setLifecycleEventsEnabled", cdp.Params{"enabled": true})
	session.Send("Network.enable", cdp.Params{"maxTotalBufferSize": 20 << 20, "maxResourceBufferSize": 10 << 20, "maxPostDataSize": 64 << 10})
	session.Send("Target.setAutoAttach", cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true})
	// Without this, a tab in the background draws no frames and takes no mouse moves.
	session.Send("Emulation.setFocusEmulationEnabled", cdp.Params{"enabled": true})
	if p.options.TrackTimers {
		session.Send("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": timerScript(p.channel), "runImmediately": p.breaks == 0})
	}
	if session == p.tab.Session {
		session.Send("Performance.enable", nil)
		session.Send("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": storeAgentScript(), "worldName": p.worldOf(p.main)})
	}
	if !p.options.Shared {
		session.Send("Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true})
	}
	if p.options.Storage != nil {
		session.Send("DOMStorage.enable", nil)
	}
	if p.listensToConsole {
		session.Send("Runtime.enable", nil)
	}
	p.options.Emulation.apply(session, Emulation{}, session == p.tab.Session)
	p.options.Traffic.intercept(session, false)
	p.options.Recorder.listenIn(p, session)
	p.preload(session)
	session.Send("Runtime.runIfWaitingForDebugger", nil)
	return started
}

func (p *Page) hear(session *cdp.Session, event cdp.Event) {
	p.options.Recorder.hear(p, event)
	switch event.Method {
	case "Fetch.requestPaused", "Fetch.authRequired":
		p.options.Traffic.decide(session, event)
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown":
		p.options.Console.hear(p, session, event)
	default:
		if !p.hearStorage(event) {
			p.update(func() { _ = p.hearNetwork(session, event) || p.hearFrames(session, event) || p.hearTab(session, event) })
		}
	}
}

func (p *Page) hearTab(session *cdp.Session, event cdp.Event) bool {
	switch event.Method {
	case cdp.Ended:
		p.sessionEnded(session)
	case "Relay.regained":
		p.setUpAgain()
	case "Inspector.targetCrashed":
		if session == p.tab.Session {
			p.end(errcode.Errorf(errcode.BrowserCrashed, "the tab crashed, and what it held is lost; open the page again"))
		}
		p.retireDocuments(session)
	case "Page.javascriptDialogOpening":
		p.dialog = new(cdp.ParamsOf[Dialog](event))
		p.interrupt()
	case "Page.javascriptDialogClosed":
		p.dialogClosed(cdp.ParamsOf[struct{ Result bool }](event).Result)
	case "Page.screencastFrame":
		session.Send("Page.screencastFrameAck", cdp.Params{"sessionId": cdp.ParamsOf[struct{ SessionID int }](event).SessionID})
	case "Page.fileChooserOpened":
		p.chooser = new(cdp.ParamsOf[chooser](event))
	case "Page.windowOpen":
		p.observed.expectPopup()
	case "Relay.popupRefused":
		if o := p.observed; o != nil {
			o.popupDue, o.popupRefusal = time.Time{}, cdp.ParamsOf[cdp.Error](event).Message
		}
	case "Input.dragIntercepted":
		p.dragged = cdp.ParamsOf[struct{ Data cdp.Raw }](event).Data
	default:
		return false
	}
	return true
}

func (p *Page) sessionEnded(session *cdp.Session) {
	delete(p.sessions, session)
	delete(p.preloaded, session)
	switch {
	case errors.Is(session.Err(), cdp.ErrClosed):
		p.end(errcode.Errorf(errcode.BrowserCrashed, "the browser has exited, and its tabs are lost; the next call starts afresh"))
	case session == p.tab.Session:
		p.end(cmp.Or(p.tab.Withdrawn(), error(errTabClosed)))
	}
	p.retireDocuments(session)
}

var errTabClosed = &errcode.Error{Code: errcode.NotFound, Message: "the tab was closed; " + command.Mention("tabs") + " lists the others"}

func (p *Page) end(cause error) {
	if p.ended == nil {
		p.ended = cause
	}
	p.interrupt()
}

// ID is the browser's name for the tab.
func (p *Page) ID() string { return p.tab.ID }

// Tab is what the page was made from.
func (p *Page) Tab() *browser.Tab { return p.tab }

// Ended says why the page cannot be used any more, or is nil. Anyone may call it.
func (p *Page) Ended() error {
	return locked(p, func() error {
		// A command can fail for this reason a moment before the event that tells of it.
		if p.ended == nil && p.tab.Session.Err() != nil {
			p.sessionEnded(p.tab.Session)
		}
		return p.ended
	})
}

// IsActing reports whether an action is under way, so that input may be an agent's. Anyone may call it.
func (p *Page) IsActing() bool { return locked(p, func() bool { return p.observed != nil }) }

// URL is the address that the tab shows. Anyone may call it.
func (p *Page) URL() string { return locked(p, func() string { return p.main.url }) }

func locked[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// update makes a change, and wakes whoever waits for one.
func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// until waits while the time that limit returns lies ahead. limit runs under the lock after every
// change, and returns the zero time once there is nothing to wait for.
func (p *Page) until(ctx context.Context, limit func() time.Time) error {
	for {
		p.mu.Lock()
		left, changed := time.Until(limit()), p.changed
		p.mu.Unlock()
		if left <= 0 {
			return context.Cause(ctx)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-changed:
		case <-time.After(left):
		}
	}
}

// waitFor waits until done, which runs under the lock, or for patience at most.
func (p *Page) waitFor(ctx context.Context, patience time.Duration, done func() bool) error {
	deadline := time.Now().Add(patience)
	return p.until(ctx, func() time.Time {
		if done() {
			return time.Time{}
		}
		return deadline
	})
}

// blocker is what keeps every command from being answered.
func (p *Page) blocker() error {
	if p.ended == nil && p.dialog != nil {
		return errcode.Errorf(errcode.DialogOpen, "%s", p.dialog)
	}
	return p.ended
}

func (p *Page) interrupt() {
	for cancel := range p.guards {
		(*cancel)(p.blocker())
	}
}

// use runs work with a context that ends as soon as a dialog opens or the tab dies.
func (p *Page) use(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	hidden := p.tab.MayBeHidden()
	p.mu.Lock()
	err := p.blocker()
	if hidden && err == nil {
		p.keepDrawing()
	}
	p.guards[&cancel] = true
	p.mu.Unlock()
	defer p.update(func() { delete(p.guards, &cancel) })
	if err != nil {
		return err
	}
	// A tab that hangs is found out by the work itself, which may be what frees it.
	starting, stop := context.WithTimeout(ctx, time.Second)
	_ = p.started.Wait(starting, nil)
	stop()
	err = work(ctx)
	if cdp.IsRefusal(err) || errors.Is(err, cdp.ErrClosed) || errors.Is(err, cdp.ErrDetached) {
		if ended := p.Ended(); ended != nil {
			return ended
		}
	}
	return err
}

// read is use for work that has a result.
func read[T any](ctx context.Context, p *Page, work func(context.Context) (T, error)) (result T, err error) {
	err = p.use(ctx, func(ctx context.Context) error {
		// A document that is replaced while it is read has a successor to read.
		for range 3 {
			if result, err = work(ctx); !errors.Is(err, errGone) {
				break
			}
		}
		return err
	})
	return result, err
}

// broadcast sends a command to the tab and to each frame in another process.
func (p *Page) broadcast(method string, params cdp.Params) (toTab *cdp.Pending) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for session := range p.sessions {
		if session != p.tab.Session {
			session.Send(method, params)
		}
	}
	return p.tab.Session.Send(method, params)
}
