package network

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/urlmatch"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Nothing in a WebSocket or an event stream pairs an answer with its question, or marks its end. So how long an action
// waits depends on what the page shows meanwhile.
const (
	// answerTimeout bounds the whole exchange, and is used up only while the page shows nothing, or says that it is busy.
	answerTimeout = 5 * time.Second
	// ackTimeout follows an acknowledgement: a message, or a write's response, that showed nothing.
	ackTimeout = 2 * time.Second
	// shownTimeout is for input that has had a visible effect already, and may get no answer at all.
	shownTimeout = time.Second
	// MessageGap is the silence that ends an answer.
	MessageGap = 400 * time.Millisecond
	// ignoredTimeout is for a kind of message that was waited for in vain before.
	ignoredTimeout = 150 * time.Millisecond
	// After this many waits in vain in a row, all messages count as that kind, if their input has had a visible effect.
	maxMisses = 2
	// A shape that keeps coming for this long is a ticker which the input started.
	tickerAge = 1500 * time.Millisecond
	// The page can show a message before we hear of it.
	eventDelay = 100 * time.Millisecond
)

var (
	// Many protocols bracket a long answer with states, such as Jupyter's busy and idle.
	statesWork = regexp.MustCompile(`(?i)(state|status)"\s*:\s*"(busy|running|pending|queued|processing|started|working|in.progress)"`)
	statesAny  = regexp.MustCompile(`(?i)(state|status)"\s*:\s*"`)
	isAck      = regexp.MustCompile(`(?i)^(.{0,60}\W)?(ack|acknowledged|accepted|received|queued)(\W.{0,60})?$`)
)

// Progress is what the page has shown since the input.
type Progress struct {
	// Changed is when its content last changed, or the zero time.
	Changed time.Time
	// Busy is set for what looks like a spinner, and Working if the page states that its server is at work.
	Busy, Working bool
	// Evident is set if the input is its own effect, as typing is.
	Evident bool
}

func (p Progress) hasEffect() bool { return p.Evident || !p.Changed.IsZero() }

// An exchange is what one input sent, and what came back.
type exchange struct {
	began time.Time
	// questions holds the shapes of the frames that were sent.
	questions map[string]bool
	// opened lists the channels that the input opened, while they are open.
	opened []*channel
	writes []*Tracked
	// blind is set if a channel is so chatty that the answer may have passed for chatter.
	blind bool

	firstAnswer, lastAnswer time.Time
	longestGap              time.Duration
	// firstSeen is when each shape of answer first came.
	firstSeen      map[string]time.Time
	working, acked bool
}

// exchanges tells the messages that answer an input from those that come anyway. The monitor's lock guards it.
type exchanges struct {
	// current is nil unless an input's answer may still come.
	current *exchange
	// sessions are those whose messages are taken for the input's. It is nil once the page has finished reacting.
	sessions []*cdp.Session
	// ignored holds the shapes of the questions and writes that led to nothing.
	ignored map[string]bool
	// misses counts such waits in a row, by [Progress.Evident]: a page may answer presses, and not typing.
	misses   map[bool]int
	lastNews time.Time
}

// prompted returns the exchange to which something that the page does now belongs, or nil.
func (x *exchanges) prompted(session *cdp.Session, now time.Time) *exchange {
	if !slices.Contains(x.sessions, session) {
		return nil
	}
	if x.current == nil {
		x.current = &exchange{questions: map[string]bool{}, firstSeen: map[string]time.Time{}}
	}
	x.current.began = now
	return x.current
}

func (x *exchanges) onOpened(c *channel, now time.Time) {
	if e := x.prompted(c.session, now); e != nil {
		e.opened = append(e.opened, c)
	}
}

func (x *exchanges) onClosed(c *channel) {
	if e := x.current; e != nil {
		e.opened = slices.DeleteFunc(e.opened, func(other *channel) bool { return other == c })
	}
}

func (x *exchanges) onSent(c *channel, m message) {
	if !c.sent.expects(m) {
		if e := x.prompted(c.session, m.at); e != nil {
			if len(e.questions) < maxShapes {
				e.questions[m.shape] = true
			}
			e.blind = e.blind || c.isChatty(m.at)
			return
		}
	}
	c.sent.note(m)
	if e := x.current; e != nil && c.sent.expects(m) {
		delete(e.questions, m.shape) // a heartbeat that happened to follow the input
	}
}

func (x *exchanges) onReceived(c *channel, m message) {
	if c.received.expects(m) {
		c.received.note(m)
		return
	}
	x.lastNews = m.at
	e := x.current
	if e == nil || c.isChatty(m.at) || e.isTicker(m) {
		c.noteUnprompted(m)
		if e == nil && !c.isChatty(m.at) {
			clear(x.ignored) // it may be a late answer
		}
		return
	}
	if e.firstAnswer.IsZero() {
		e.firstAnswer = m.at
	} else if e.lastAnswer.After(e.began) && !e.acked {
		e.longestGap = max(e.longestGap, m.at.Sub(e.lastAnswer))
	}
	if _, seen := e.firstSeen[m.shape]; !seen {
		e.firstSeen[m.shape] = m.at
	}
	e.lastAnswer, e.acked = m.at, isAck.MatchString(m.text)
	if statesAny.MatchString(m.text) {
		e.working = statesWork.MatchString(m.text)
	}
}

func (e *exchange) isTicker(m message) bool {
	first, seen := e.firstSeen[m.shape]
	return seen && m.at.Sub(first) > tickerAge
}

// noteWrite takes a write to the page's own site for a question, if a channel is open on which its answer could come.
func (m *Monitor) noteWrite(r *Tracked) {
	if len(m.channels) == 0 || !r.IsData() || r.Method == http.MethodGet || r.Background || !urlmatch.SameSite(r.URL, r.Doc.Origin) {
		return
	}
	if e := m.exchanges.prompted(r.session, r.began); e != nil {
		e.writes = append(e.writes, r)
	}
}

func (e *exchange) shapes() []string {
	shapes := slices.Collect(maps.Keys(e.questions))
	for _, write := range e.writes {
		shapes = append(shapes, write.shapeKey())
	}
	return shapes
}

// expectsNothing reports whether such input has been waited on in vain before, as with a socket that only collects statistics.
func (x *exchanges) expectsNothing(shown Progress) bool {
	shapes := x.current.shapes()
	wasIgnored := shapes != nil && !slices.ContainsFunc(shapes, func(shape string) bool { return !x.ignored[shape] })
	return !shown.Busy && (wasIgnored || shown.hasEffect() && x.misses[shown.Evident] >= maxMisses)
}

// deadline also reports whether the answer has been shown, so that only its further parts are waited for.
func (x *exchanges) deadline(shown Progress) (deadline time.Time, isAnswered bool) {
	e := x.current
	timeout := e.timeout(shown.hasEffect(), shown.Busy)
	if x.expectsNothing(shown) {
		timeout = min(timeout, ignoredTimeout)
	}
	deadline = clock.Later(e.began, e.lastAnswer).Add(timeout)
	isAnswered = !e.firstAnswer.IsZero() && shown.Changed.After(e.firstAnswer.Add(-eventDelay))
	switch {
	case e.working, shown.Working && len(e.questions) > 0:
		deadline = e.began.Add(answerTimeout)
	case isAnswered && len(e.questions)+len(e.writes)+len(e.opened) == 0: // its stream has ended
		deadline = time.Time{}
	case isAnswered && !shown.Busy && !e.acked:
		deadline = clock.Later(e.began, e.lastAnswer).Add(min(max(MessageGap, e.longestGap*3/2), shownTimeout))
	}
	return clock.Earlier(deadline, e.began.Add(answerTimeout)), isAnswered
}

// timeout is how long to wait for the next message, while no answer has been shown in full.
func (e *exchange) timeout(hasEffect, isBusy bool) time.Duration {
	isAsked, hasMessage := len(e.questions) > 0, !e.firstAnswer.IsZero()
	isEmpty := func(write *Tracked) bool {
		return write.Status == http.StatusAccepted || write.Status == http.StatusNoContent
	}
	isTaken := func(write *Tracked) bool { return write.Status/100 == 2 }
	switch {
	case !isAsked && len(e.opened) == 0 && !slices.ContainsFunc(e.writes, isTaken):
		return 0
	case isBusy && !hasMessage:
		return answerTimeout
	case isBusy, e.acked:
		return ackTimeout
	case hasEffect && !isAsked && !hasMessage && len(e.opened) == 0 && !slices.ContainsFunc(e.writes, isEmpty):
		return 0 // the write's response was its answer
	case hasEffect, e.blind:
		return shownTimeout
	case isAsked && !hasMessage:
		return answerTimeout
	}
	return ackTimeout
}

// ExpectMessages takes what the page sends from now on for the effect of input to a document.
func (w *Watch) ExpectMessages(acted *page.Document) {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	w.monitor.exchanges.sessions = []*cdp.Session{acted.Session, acted.Page.Session()}
}

// BeginAnswer is called once the page has finished reacting to the input. It reports whether an answer may come on a channel.
func (w *Watch) BeginAnswer() bool {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	w.monitor.exchanges.sessions = nil
	return w.monitor.exchanges.current != nil
}

// AnswerDeadline is how long to wait for that answer.
func (w *Watch) AnswerDeadline(shown Progress) (deadline time.Time) {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	if x := &w.monitor.exchanges; x.current != nil {
		deadline, _ = x.deadline(shown)
	}
	return deadline
}

// EndAnswer ends the wait, and learns from it.
func (w *Watch) EndAnswer(shown Progress) {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	x := &w.monitor.exchanges
	e := x.current
	if e == nil {
		return
	}
	_, isAnswered := x.deadline(shown)
	isOwed := !e.blind && (!shown.hasEffect() || !x.expectsNothing(shown))
	x.current = nil
	if x.ignored == nil || len(x.ignored) > maxShapes {
		x.ignored, x.misses = map[string]bool{}, map[bool]int{}
	}
	for _, shape := range e.shapes() {
		x.ignored[shape] = !isAnswered && !e.blind
	}
	w.delivery = Delivery{}
	if len(e.questions) > 0 {
		w.delivery = Delivery{Sent: true, Unanswered: e.firstAnswer.IsZero() && isOwed, Working: e.working || shown.Working}
	}
	if isAnswered {
		clear(x.misses)
	} else if w.delivery.Sent && !e.blind {
		x.misses[shown.Evident]++
	}
}

// A Delivery is what became of the WebSocket messages that an action's last input sent.
type Delivery struct {
	Sent       bool
	Unanswered bool
	// Working is set if the server's last word was that it is still at work.
	Working bool
}

// Delivery is the zero value if no message was sent.
func (w *Watch) Delivery() Delivery {
	w.monitor.mu.Lock()
	defer w.monitor.mu.Unlock()
	return w.delivery
}
