package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	mostMessages   = 1000
	longestMessage = 2000
)

// A Message is a line of the console, or an exception that nothing caught.
type Message struct {
	Level  string `json:"level"`
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
	// The rest is for callers that tell tabs apart.
	Args         []string  `json:"-"`
	Time         time.Time `json:"-"`
	URL          string    `json:"-"`
	Line, Column int       `json:"-"` // from 0

	tab, load string // the tab, and the page that it showed
}

func (m Message) String() string {
	return strings.TrimSpace(m.Level + " " + textfmt.Quote(m.Text) + " " + m.Source)
}

// A Console keeps the newest messages of a session's pages. The zero value is off, since a page can
// detect that its console is being read.
type Console struct {
	mu       sync.Mutex
	on       bool
	messages []*Message
	dropped  int
}

// TurnOn makes the pages that are opened from now on report to the console.
func (c *Console) TurnOn() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.on = true
}

func (c *Console) isOn() bool {
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.on
}

// Read returns the messages, and how many older ones were dropped.
func (c *Console) Read(thenClear bool) (messages []Message, dropped int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, message := range c.messages {
		messages = append(messages, *message)
	}
	if dropped = c.dropped; thenClear {
		c.messages, c.dropped = nil, 0
	}
	return messages, dropped
}

// Messages returns what this tab has logged: since its page loaded, or with all, before that too.
// dropped counts the session's messages that are no longer kept.
func (p *Page) Messages(all bool) (messages []Message, dropped int) {
	load := p.loadID()
	messages, dropped = p.options.Console.Read(false)
	return slices.DeleteFunc(messages, func(m Message) bool { return m.tab != p.ID() || !all && m.load != load }), dropped
}

// ClearMessages forgets what this tab has logged.
func (p *Page) ClearMessages() {
	c := p.options.Console
	c.mu.Lock()
	defer c.mu.Unlock()
	c.messages = slices.DeleteFunc(c.messages, func(m *Message) bool { return m.tab == p.ID() })
}

func (p *Page) loadID() string { return locked(p, func() string { return p.main.doc.loader }) }

// ListenToConsole makes an open page report too, beginning with what its document has logged so far.
func (p *Page) ListenToConsole(ctx context.Context) error {
	return p.use(ctx, func(ctx context.Context) error {
		p.update(func() { p.listensToConsole = true })
		d := p.mainDocument()
		if err := d.await(ctx, p.broadcast("Runtime.enable", nil), nil); err != nil {
			return err
		}
		// Its answer comes after those that describe the logged objects.
		return d.command(ctx, "Runtime.evaluate", cdp.Params{"expression": "0"}, nil)
	})
}

type loggedValue struct {
	remoteObject
	Preview *struct {
		Properties []struct{ Name, Type, Value string }
		Overflow   bool
	}
}

func (v loggedValue) String() string {
	var text string
	if v.Type == "string" && cdp.Decode(v.Value, &text) == nil {
		return text
	}
	if v.Preview == nil || v.Type != "object" || v.Subtype != "" && v.Subtype != "array" {
		return cmp.Or(v.Description, string(v.Value), v.Type)
	}
	var members []string
	for _, property := range v.Preview.Properties {
		if text = property.Value; property.Type == "string" {
			text = textfmt.Quote(text)
		}
		if v.Subtype != "array" {
			text = property.Name + ": " + text
		}
		members = append(members, text)
	}
	if v.Preview.Overflow {
		members = append(members, "…")
	}
	if v.Subtype == "array" {
		return "[" + strings.Join(members, ", ") + "]"
	}
	return "{" + strings.Join(members, ", ") + "}"
}

func (c *Console) hear(p *Page, session *cdp.Session, event cdp.Event) {
	if c == nil {
		return
	}
	e := cdp.ParamsOf[struct {
		Type       string
		Timestamp  float64
		Args       []loggedValue
		StackTrace struct {
			CallFrames []struct {
				URL                      string
				LineNumber, ColumnNumber int
			}
		}
		ExceptionDetails *exception
	}](event)
	message := &Message{Level: e.Type, Time: time.UnixMilli(int64(e.Timestamp)), tab: p.ID(), load: p.loadID()}
	place := func(url string, line, column int) {
		if message.URL, message.Line, message.Column = textfmt.Shorten(url, 200), line, column; url != "" {
			message.Source = fmt.Sprintf("%s:%d", textfmt.Shorten(url, 200), line+1)
		}
	}
	word := func() {
		parts := make([]string, len(e.Args))
		for i, arg := range e.Args {
			parts[i] = strings.Clone(textfmt.Shorten(arg.String(), longestMessage))
		}
		message.Text, message.Args = strings.Clone(textfmt.Shorten(strings.Join(parts, " "), longestMessage)), parts
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	word()
	for i, arg := range e.Args {
		// What was logged before we listened comes without a description of its members.
		if arg.Type == "object" && arg.ObjectID != "" && arg.Preview == nil {
			session.Then("Runtime.callFunctionOn", cdp.Params{"objectId": arg.ObjectID, "functionDeclaration": "function(){return this}", "generatePreview": true, "objectGroup": "console"},
				func(raw cdp.Raw, _ error) {
					var answer struct{ Result loggedValue }
					c.mu.Lock()
					defer c.mu.Unlock()
					if cdp.Decode(raw, &answer) == nil {
						e.Args[i] = answer.Result
						word()
					}
				})
		}
		if arg.ObjectID != "" {
			session.Send("Runtime.releaseObject", cdp.Params{"objectId": arg.ObjectID})
		}
	}
	if frames := e.StackTrace.CallFrames; len(frames) > 0 {
		place(frames[0].URL, frames[0].LineNumber, frames[0].ColumnNumber)
	}
	if thrown := e.ExceptionDetails; thrown != nil {
		message.Level, message.Text = "exception", textfmt.Shorten(thrown.String(), longestMessage)
		place(thrown.URL, thrown.LineNumber, thrown.ColumnNumber)
	}
	if c.messages = append(c.messages, message); len(c.messages) > mostMessages {
		c.messages, c.dropped = c.messages[1:], c.dropped+1
	}
}
