package page

import (
	"context"
	"encoding/base64"
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// CaptureOptions say which of a tab's requests to keep, and for how long.
type CaptureOptions struct {
	// Static keeps pictures, fonts, styles, scripts and media too.
	Static bool
	// LargestBody is how much of each response to keep. Bodies are taken at once, so they outlast their page.
	LargestBody int
	Most        int
	// It ends after Longest, or after Quiet without a request unless that is 0.
	Longest, Quiet time.Duration
}

// Captured is what a capture kept.
type Captured struct {
	CaptureOptions
	Began, Ended time.Time
	// EndedBy is "time" or "quiet" if it ended by itself.
	EndedBy   string
	Full      bool
	Exchanges []*Exchange
	Bodies    map[*Exchange]Body
}

// A Body is a response's.
type Body struct {
	Data []byte
	Cut  bool
}

// A capture is guarded by its page's lock.
type capture struct {
	Captured
	last     time.Time
	events   []loggedEvent
	early    map[string]loggedEvent // headers that came before their request
	kept     map[string]bool
	bodies   map[string]Body
	fetching int
}

// StartCapture begins to keep the tab's requests, in place of any kept before.
func (p *Page) StartCapture(options CaptureOptions) {
	now := time.Now()
	p.update(func() {
		p.recording = &capture{
			Captured: Captured{CaptureOptions: options, Began: now}, last: now,
			early: map[string]loggedEvent{}, kept: map[string]bool{}, bodies: map[string]Body{},
		}
	})
}

// CaptureBegan is when the capture began that has not been stopped, or the zero time.
func (p *Page) CaptureBegan() time.Time {
	return locked(p, func() time.Time {
		if p.recording == nil {
			return time.Time{}
		}
		return p.recording.Began
	})
}

// StopCapture ends a capture, which must have begun.
func (p *Page) StopCapture(ctx context.Context) Captured {
	_ = p.waitFor(ctx, frameAnswerLimit, func() bool { return p.recording.fetching == 0 }) // a body that has not come is left out
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.recording
	if p.recording = nil; !c.isOver() {
		c.Ended = time.Now()
	}
	c.Exchanges, c.Bodies = exchangesOf(c.events), map[*Exchange]Body{}
	for _, x := range c.Exchanges {
		if body, has := c.bodies[x.id]; has {
			c.Bodies[x] = body
		}
	}
	return c.Captured
}

func (c *capture) isOver() bool {
	end, cause := c.Began.Add(c.Longest), "time"
	if quiet := c.last.Add(c.Quiet); c.Quiet > 0 && quiet.Before(end) {
		end, cause = quiet, "quiet"
	}
	if time.Now().After(end) {
		c.Ended, c.EndedBy = end, cause
	}
	return c.EndedBy != ""
}

func (c *capture) hear(p *Page, session *cdp.Session, name string, event cdp.Event) {
	if c == nil || !isLogged(name) || c.isOver() {
		return
	}
	c.last = time.Now()
	e, logged := cdp.ParamsOf[struct{ RequestID, Type string }](event), loggedEvent{session: session, name: name, params: event.Params}
	switch id := e.RequestID; {
	case c.kept[id]:
		if c.events = append(c.events, logged); name == "loadingFinished" && c.LargestBody > 0 {
			c.takeBody(p, session, id)
		}
	case name == "requestWillBeSentExtraInfo" && !c.Full:
		c.early[id] = logged
	case name != "requestWillBeSent", !c.Static && slices.Contains([]string{"Image", "Font", "Stylesheet", "Script", "Media"}, e.Type):
		delete(c.early, id)
	case len(c.kept) >= c.Most:
		c.Full = true
	default:
		if headers, came := c.early[id]; came {
			c.events = append(c.events, headers)
		}
		c.kept[id], c.events = true, append(c.events, logged)
	}
}

func (c *capture) takeBody(p *Page, session *cdp.Session, id string) {
	c.fetching++
	session.Then("Network.getResponseBody", cdp.Params{"requestId": id}, func(raw cdp.Raw, err error) {
		answer := cdp.ParamsOf[struct {
			Body          string
			Base64Encoded bool
		}](cdp.Event{Params: raw})
		data := []byte(answer.Body)
		if answer.Base64Encoded {
			data, err = base64.StdEncoding.DecodeString(answer.Body)
		}
		p.update(func() {
			if c.fetching--; err == nil {
				c.bodies[id] = Body{slices.Clone(data[:min(len(data), c.LargestBody)]), len(data) > c.LargestBody}
			}
		})
	})
}
