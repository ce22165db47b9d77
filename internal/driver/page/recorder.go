package page

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

const (
	recorderWorld   = "deckhand recorder"
	recorderBinding = "reportGesture"
)

// A Gesture is something that a person did, as the command that would do it again.
type Gesture struct {
	Command string
	Args    map[string]any
	// Goal is where a drag ended.
	Target, Goal *Seen
	// Tab counts the tabs in the order in which the recording met them. From and To are its addresses.
	Tab      int
	From, To string

	key int // the target, in its document
}

// A Recorder hears what a person does in the pages of one session. The zero value is off.
type Recorder struct {
	mu       sync.Mutex
	began    time.Time
	gestures []Gesture
	missed   []string
	tabs     []*Page
	scripts  map[*cdp.Session]string
	// led holds the tabs whose next navigation is the page's own doing.
	led    map[*Page]bool
	popups int // that have been announced, and have not come yet
}

// Start begins in pages, the current one first.
func (r *Recorder) Start(ctx context.Context, pages []*Page) (err error) {
	r.mu.Lock()
	r.began, r.scripts, r.led, r.tabs, r.popups = time.Now(), map[*cdp.Session]string{}, map[*Page]bool{}, pages[:1:1], 0
	r.mu.Unlock()
	for _, p := range pages {
		for _, session := range p.cdpSessions() {
			if pending := r.listenIn(p, session); pending != nil && p == pages[0] && session == p.tab.Session {
				err = pending.Wait(ctx, nil)
			}
		}
	}
	return err
}

func (p *Page) cdpSessions() (sessions []*cdp.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for session := range p.sessions {
		sessions = append(sessions, session)
	}
	return sessions
}

// listenIn puts js/record.js into every document of a session, before the page's own scripts. A binding needs Runtime.
func (r *Recorder) listenIn(p *Page, session *cdp.Session) *cdp.Pending {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	_, listens := r.scripts[session]
	if r.began.IsZero() || listens {
		r.mu.Unlock()
		return nil
	}
	if r.scripts[session] = ""; r.popups > 0 && !slices.Contains(r.tabs, p) {
		// A flow follows its action into the tab that it opens, as the person did.
		r.popups, r.tabs, r.led[p] = r.popups-1, append(r.tabs, p), true
		if len(r.gestures) > 0 {
			r.gestures[len(r.gestures)-1].Tab = len(r.tabs) - 1
			r.gestures[len(r.gestures)-1].To = r.gestures[len(r.gestures)-1].From
		}
	}
	r.mu.Unlock()
	session.Send("Runtime.enable", nil)
	session.Send("Runtime.addBinding", cdp.Params{"name": recorderBinding, "executionContextName": recorderWorld})
	source := injected.Call(injected.Recorder, recorderBinding)
	return session.Then("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": source, "worldName": recorderWorld, "runImmediately": true}, func(raw cdp.Raw, _ error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.scripts != nil {
			r.scripts[session] = cdp.ParamsOf[struct{ Identifier string }](cdp.Event{Params: raw}).Identifier
		}
	})
}

// Status says since when the recorder is on, which is the zero time if it is off, and what it has heard.
func (r *Recorder) Status() (began time.Time, gestures []Gesture) {
	r.mu.Lock()
	began, gestures = r.began, slices.Clone(r.gestures)
	tabs := slices.Clone(r.tabs)
	r.mu.Unlock()
	if last := len(gestures) - 1; last >= 0 && gestures[last].To == "" {
		gestures[last].To = tabs[gestures[last].Tab].URL()
	}
	return began, gestures
}

// Missed names what the person did that no command could do again.
func (r *Recorder) Missed() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.missed)
}

// Stop forgets the recording, and takes the listeners out of documents to come.
func (r *Recorder) Stop() {
	r.mu.Lock()
	scripts, tabs := r.scripts, r.tabs
	r.began, r.gestures, r.missed, r.scripts, r.tabs = time.Time{}, nil, nil, nil, nil
	r.mu.Unlock()
	for session, script := range scripts {
		session.Send("Page.removeScriptToEvaluateOnNewDocument", cdp.Params{"identifier": script})
		session.Send("Runtime.removeBinding", cdp.Params{"name": recorderBinding})
		if len(tabs) > 0 && !tabs[0].options.Console.isOn() {
			session.Send("Runtime.disable", nil)
		}
	}
}

// hear runs before the page has taken in the event, so that the address is still the old one.
func (r *Recorder) hear(p *Page, event cdp.Event) {
	heard := []string{"Runtime.bindingCalled", "Page.windowOpen", "Page.frameRequestedNavigation", "Page.frameNavigated", "Page.javascriptDialogClosed"}
	if r == nil || !slices.Contains(heard, event.Method) {
		return
	}
	address, dialog := p.URL(), p.Dialog()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.began.IsZero() {
		return
	}
	e := cdp.ParamsOf[struct {
		Name, Payload, FrameID, Disposition, UserInput string
		Result                                         bool
		Frame                                          struct{ ID, URL, URLFragment string }
	}](event)
	switch event.Method {
	case "Page.windowOpen":
		r.popups++
	case "Page.frameRequestedNavigation":
		r.led[p] = r.led[p] || e.FrameID == p.tab.MainFrame() && e.Disposition == "currentTab"
		if e.Disposition == "newTab" || e.Disposition == "newWindow" {
			r.popups = max(r.popups, 1)
		}
	case "Page.frameNavigated":
		if e.Frame.ID != p.tab.MainFrame() || !strings.HasPrefix(e.Frame.URL, "http") {
			return
		}
		if !r.led[p] {
			r.add(p, Gesture{Command: "goto", Args: map[string]any{"url": e.Frame.URL + e.Frame.URLFragment}, From: address})
		}
		delete(r.led, p)
	case "Page.javascriptDialogClosed":
		answer := map[string]any{"accept": e.Result}
		if e.UserInput != "" {
			answer["text"] = e.UserInput
		}
		if dialog != nil && dialog.Type != "alert" {
			answer["message"] = dialog.Message
		}
		r.add(p, Gesture{Command: "dialog", Args: answer, From: address})
	default:
		var reported struct {
			Command, Frame string
			Args           map[string]any
			Sighting, Goal *sighting
		}
		if e.Name != recorderBinding || json.Unmarshal([]byte(e.Payload), &reported) != nil {
			return
		}
		gesture := Gesture{Command: reported.Command, Args: reported.Args, From: address}
		if reported.Sighting != nil {
			gesture.Target, gesture.key = new(reported.Sighting.describe(reported.Frame)), reported.Sighting.Key
		}
		if reported.Goal != nil {
			gesture.Goal = new(reported.Goal.describe(reported.Frame))
		}
		if what, _ := reported.Args["unrecorded"].(string); what != "" && !slices.Contains(r.missed, what) {
			r.missed = append(r.missed, what)
		}
		r.add(p, gesture)
	}
}

// add merges a gesture with the last one where a person would call them one.
func (r *Recorder) add(p *Page, g Gesture) {
	if g.Tab = slices.Index(r.tabs, p); g.Tab < 0 {
		g.Tab, r.tabs = len(r.tabs), append(r.tabs, p)
		if g.Command != "goto" {
			r.gestures = append(r.gestures, Gesture{Command: "new-tab", Args: map[string]any{"url": g.From}, Tab: g.Tab})
		} else {
			g.Command = "new-tab"
		}
	}
	if len(r.gestures) == 0 {
		if g.Command != "drag" && g.Command != "retract" && g.Command != "dblclick" { // their press came before the start
			r.gestures = append(r.gestures, g)
		}
		return
	}
	last := &r.gestures[len(r.gestures)-1]
	if last.To == "" {
		if last.To = last.From; last.Tab == g.Tab && g.Command != "dialog" {
			last.To = g.From
		}
	}
	continues := last.Tab == g.Tab && last.Command == g.Command && last.key == g.key && (g.Target == nil || last.Target.Frame == g.Target.Frame && last.Target.CSS == g.Target.CSS)
	switch {
	case continues && (g.Command == "fill" || g.Command == "select"):
		*last = g
	case continues && g.Command == "scroll" && last.Args["direction"] == g.Args["direction"]:
		last.Args = map[string]any{"direction": g.Args["direction"], "distance": distanceOf(*last) + distanceOf(g)}
	case g.Command == "drag", g.Command == "retract":
		r.amendPress(g)
	case g.Command == "dblclick":
		if n := len(r.gestures); n > 1 && last.Command == "click" && r.gestures[n-2].Command == "click" {
			r.gestures = r.gestures[:n-1]
			r.gestures[n-2].Command, r.gestures[n-2].To = g.Command, ""
		}
	case last.Tab != g.Tab && g.Command != "new-tab":
		r.gestures = append(r.gestures, Gesture{Command: "switch-tab", Args: map[string]any{"index": g.Tab}, Tab: g.Tab}, g)
	default:
		r.gestures = append(r.gestures, g)
	}
}

// amendPress takes the last click for what it turned out to be: the start of a drag, or nothing.
func (r *Recorder) amendPress(g Gesture) {
	at := len(r.gestures) - 1
	for at > 0 && r.gestures[at].Command == "scroll" {
		at--
	}
	switch press := &r.gestures[at]; {
	case press.Command != "click":
	case g.Goal != nil:
		press.Command, press.Args, press.Goal = g.Command, nil, g.Goal
	default:
		r.gestures = slices.Delete(r.gestures, at, at+1)
	}
}

func distanceOf(g Gesture) float64 {
	distance, _ := g.Args["distance"].(float64)
	return distance
}
