// Package recorder notes what a person does in the pages of a session.
package recorder

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/console"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

const (
	world   = page.WorldPrefix + "recorder"
	binding = "reportGesture"
)

// A Recorder records one session. The zero value is off.
type Recorder struct {
	// Console, if set, is the session's log, which needs CDP's Runtime to stay enabled while it is on.
	Console *console.Log

	mu    sync.Mutex
	began time.Time
	log   gestureLog
	// missed names what the person did that no action could do again.
	missed []string
	// scripts has the id of the preloaded script in each CDP session.
	scripts map[*cdp.Session]string
	// pageLed holds the tabs whose next navigation is the page's own doing.
	pageLed map[*page.Page]bool
	// popupsDue counts those that have been announced, and have not come yet.
	popupsDue int
}

// Attach lets the recorder follow a page that has not started, whenever it is on.
func (r *Recorder) Attach(p *page.Page) {
	p.Observe(page.Hooks{
		Attach: func(session *cdp.Session) { r.inject(p, session) },
		Event:  func(_ *cdp.Session, event cdp.Event) { r.onEvent(p, event) },
	})
}

// Start begins in pages, the current one first.
func (r *Recorder) Start(ctx context.Context, pages []*page.Page) error {
	r.mu.Lock()
	r.began, r.log, r.popupsDue = time.Now(), gestureLog{tabs: pages[:1:1]}, 0
	r.scripts, r.pageLed = map[*cdp.Session]string{}, map[*page.Page]bool{}
	r.mu.Unlock()
	return pages[0].Use(ctx, func(ctx context.Context) error {
		var inCurrent []*cdp.Pending
		for _, p := range pages {
			for _, session := range p.Sessions() {
				sent := r.inject(p, session)
				if sent != nil && session == pages[0].Session() {
					inCurrent = append(inCurrent, sent)
				}
			}
		}
		return cdp.WaitAll(ctx, inCurrent...)
	})
}

// inject puts the recorder's script into every document of a session, before the page's own scripts.
// It returns nil if the recorder is off, or the session has it already.
func (r *Recorder) inject(p *page.Page, session *cdp.Session) *cdp.Pending {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, has := r.scripts[session]; has || r.began.IsZero() {
		return nil
	}
	r.scripts[session] = ""
	if r.popupsDue > 0 && !slices.Contains(r.log.tabs, p) {
		r.popupsDue--
		r.pageLed[p] = true
		r.log.followInto(p)
	}
	protocol.RuntimeEnable{}.Send(session) // a binding needs it
	protocol.RuntimeAddBinding{Name: binding, ExecutionContextName: world}.Send(session)
	add := protocol.PageAddScriptToEvaluateOnNewDocument{
		Source: injected.Call(injected.Recorder, binding), WorldName: world, RunImmediately: true,
	}
	return add.Then(session, func(added protocol.PageAddScriptToEvaluateOnNewDocumentResult, _ error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.scripts != nil {
			r.scripts[session] = added.Identifier
		}
	})
}

// Status says since when the recorder is on, which is the zero time if it is off, and what it has recorded.
func (r *Recorder) Status() (began time.Time, gestures []Gesture) {
	r.mu.Lock()
	defer r.mu.Unlock()
	gestures = slices.Clone(r.log.gestures)
	if last := len(gestures) - 1; last >= 0 && gestures[last].To == "" {
		gestures[last].To = r.log.tabs[gestures[last].Tab].URL()
	}
	return r.began, gestures
}

// Missed names what the person did that no action could do again.
func (r *Recorder) Missed() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.missed)
}

// Stop forgets the recording, and takes the script out of documents to come.
func (r *Recorder) Stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for session, script := range r.scripts {
		protocol.PageRemoveScriptToEvaluateOnNewDocument{Identifier: script}.Send(session)
		protocol.RuntimeRemoveBinding{Name: binding}.Send(session)
		if r.Console == nil || !r.Console.IsOn() {
			protocol.RuntimeDisable{}.Send(session)
		}
	}
	r.began, r.log, r.missed, r.scripts = time.Time{}, gestureLog{}, nil, nil
}

// onEvent runs before the page has taken the event in, so that the address and the dialog are still the old ones.
func (r *Recorder) onEvent(p *page.Page, event cdp.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.began.IsZero() || event.Method == protocol.EventPageScreencastFrame {
		return
	}
	switch e := protocol.Parse(event).(type) {
	case protocol.PageWindowOpen:
		r.popupsDue++
	case protocol.PageFrameRequestedNavigation:
		r.pageLed[p] = r.pageLed[p] || e.FrameID == p.MainFrame().ID && e.Disposition == "currentTab"
		if e.Disposition == "newTab" || e.Disposition == "newWindow" {
			r.popupsDue = max(r.popupsDue, 1)
		}
	case protocol.PageFrameNavigated:
		if e.Frame.ID != p.MainFrame().ID || !strings.HasPrefix(e.Frame.URL, "http") {
			return
		}
		if !r.pageLed[p] {
			r.log.add(p, Gesture{Kind: Navigate, Args: map[string]any{"url": e.Frame.URL + e.Frame.URLFragment}, From: p.URL()})
		}
		delete(r.pageLed, p)
	case protocol.PageJavascriptDialogClosed:
		r.log.add(p, Gesture{Kind: answerDialog, Args: dialogArgs(p.Dialog(), e), From: p.URL()})
	case protocol.RuntimeBindingCalled:
		if e.Name == binding {
			r.onReport(p, e.Payload)
		}
	}
}

func dialogArgs(dialog *page.Dialog, e protocol.PageJavascriptDialogClosed) map[string]any {
	args := map[string]any{"accept": e.Result}
	if e.UserInput != "" {
		args["text"] = e.UserInput
	}
	if dialog != nil && dialog.Type != "alert" {
		args["message"] = dialog.Message
	}
	return args
}

// onReport takes a gesture from the recorder's script.
func (r *Recorder) onReport(p *page.Page, payload string) {
	var report struct {
		Kind           Kind `json:"command"`
		Frame          string
		Args           map[string]any
		Sighting, Goal *locator.Sighting
	}
	if json.Unmarshal([]byte(payload), &report) != nil {
		return
	}
	gesture := Gesture{Kind: report.Kind, Args: report.Args, From: p.URL()}
	if report.Sighting != nil {
		gesture.Target, gesture.elementID = new(report.Sighting.Describe(report.Frame)), report.Sighting.Key
	}
	if report.Goal != nil {
		gesture.Goal = new(report.Goal.Describe(report.Frame))
	}
	if what, _ := report.Args["unrecorded"].(string); what != "" && !slices.Contains(r.missed, what) {
		r.missed = append(r.missed, what)
	}
	r.log.add(p, gesture)
}
