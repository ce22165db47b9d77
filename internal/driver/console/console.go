// Package console keeps the console messages and uncaught exceptions of a session's pages.
package console

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const maxMessages = 1000

// A Log keeps the newest messages. The zero value is off, since a page can detect that its console is being read.
type Log struct {
	on atomic.Bool

	mu       sync.Mutex
	messages []*Message
	dropped  int
}

// TurnOn makes the pages that are attached from now on report to the log.
func (l *Log) TurnOn() { l.on.Store(true) }

// IsOn reports whether it has been turned on.
func (l *Log) IsOn() bool { return l.on.Load() }

// Read returns the messages, and how many older ones were dropped.
func (l *Log) Read(thenClear bool) (messages []Message, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, message := range l.messages {
		messages = append(messages, *message)
	}
	dropped = l.dropped
	if thenClear {
		l.messages, l.dropped = nil, 0
	}
	return messages, dropped
}

func (l *Log) add(message *Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.messages = append(l.messages, message)
	if len(l.messages) > maxMessages {
		l.messages = l.messages[1:]
		l.dropped++
	}
}

// A Listener is one page's part in a log.
type Listener struct {
	log     *Log
	page    *page.Page
	enabled atomic.Bool
}

// Attach adds a page that has not started.
func (l *Log) Attach(p *page.Page) *Listener {
	listener := &Listener{log: l, page: p}
	listener.enabled.Store(l.IsOn())
	p.Observe(page.Hooks{Event: listener.onEvent, Attach: func(session *cdp.Session) {
		if listener.enabled.Load() {
			protocol.RuntimeEnable{}.Send(session)
		}
	}})
	return listener
}

// Enable makes the page report, beginning with what its document has logged so far.
func (l *Listener) Enable(ctx context.Context) error {
	return l.page.Use(ctx, func(ctx context.Context) error {
		l.enabled.Store(true)
		for _, session := range l.page.Sessions() {
			if session != l.page.Session() {
				protocol.RuntimeEnable{}.Send(session)
			}
		}
		caller := l.page.MainDocument().CDP()
		if err := (protocol.RuntimeEnable{}).Call(ctx, caller); err != nil {
			return err
		}
		// Its answer comes after those that describe the logged objects.
		_, err := protocol.RuntimeEvaluate{Expression: "0"}.Call(ctx, caller)
		return err
	})
}

// Messages returns what the tab has logged: since its page loaded, or with all, before that too.
// dropped counts the session's messages that are no longer kept.
func (l *Listener) Messages(all bool) (messages []Message, dropped int) {
	loader := l.page.MainDocument().State().Loader
	messages, dropped = l.log.Read(false)
	return slices.DeleteFunc(messages, func(m Message) bool { return m.tab != l.page.ID() || !all && m.loader != loader }), dropped
}

// Clear forgets what the tab has logged.
func (l *Listener) Clear() {
	l.log.mu.Lock()
	defer l.log.mu.Unlock()
	l.log.messages = slices.DeleteFunc(l.log.messages, func(m *Message) bool { return m.tab == l.page.ID() })
}

func (l *Listener) onEvent(session *cdp.Session, event cdp.Event) {
	switch event.Method {
	case protocol.EventRuntimeConsoleAPICalled:
		e := cdp.ParamsOf[protocol.RuntimeConsoleAPICalled](event)
		message := l.newMessage(e.Type, e.Timestamp)
		message.setArgs(e.Args)
		if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
			top := e.StackTrace.CallFrames[0]
			message.setSource(top.URL, top.LineNumber, top.ColumnNumber)
		}
		l.log.add(message)
		l.previewAndRelease(session, message, slices.Clone(e.Args))
	case protocol.EventRuntimeExceptionThrown:
		e := cdp.ParamsOf[protocol.RuntimeExceptionThrown](event)
		message, thrown := l.newMessage("exception", e.Timestamp), &e.ExceptionDetails
		message.Text, message.Args = textfmt.Shorten(page.Thrown(thrown), maxMessageLength), []string{}
		message.setSource(thrown.URL, thrown.LineNumber, thrown.ColumnNumber)
		l.log.add(message)
	}
}

func (l *Listener) newMessage(level string, millis float64) *Message {
	return &Message{Level: level, Time: time.UnixMilli(int64(millis)), tab: l.page.ID(), loader: l.page.MainDocument().State().Loader}
}

// previewAndRelease asks for the members of objects that were logged before Runtime was enabled, which come without them.
func (l *Listener) previewAndRelease(session *cdp.Session, message *Message, args []protocol.RuntimeRemoteObject) {
	for i, arg := range slices.Clone(args) {
		if arg.ObjectID == "" {
			continue
		}
		if arg.Type == "object" && arg.Preview == nil {
			protocol.RuntimeCallFunctionOn{
				ObjectID: arg.ObjectID, FunctionDeclaration: "function(){return this}", GeneratePreview: true, ObjectGroup: "console",
			}.Then(session, func(answer protocol.RuntimeCallFunctionOnResult, err error) {
				if err != nil {
					return
				}
				l.log.mu.Lock()
				defer l.log.mu.Unlock()
				args[i] = answer.Result
				message.setArgs(args)
			})
		}
		protocol.RuntimeReleaseObject{ObjectID: arg.ObjectID}.Send(session)
	}
}
