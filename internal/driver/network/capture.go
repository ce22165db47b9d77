package network

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// CaptureOptions say which of a tab's requests to keep, and for how long.
type CaptureOptions struct {
	// Static keeps images, fonts, styles, scripts and media too.
	Static bool
	// MaxBody is how much of each response to keep. Bodies are taken at once, so they outlast their page.
	MaxBody     int
	MaxRequests int
	// It ends after MaxTime, or after IdleTimeout without a request unless that is 0.
	MaxTime, IdleTimeout time.Duration
}

// A CaptureEnd is why a capture ended by itself.
type CaptureEnd int

// The reasons. The zero value is a capture that was stopped.
const (
	ByMaxTime CaptureEnd = iota + 1
	ByIdleTimeout
)

// Captured is what a capture kept.
type Captured struct {
	CaptureOptions
	Began, Ended time.Time
	EndedBy      CaptureEnd
	// Full is set if requests were left out for MaxRequests.
	Full     bool
	Requests []Request
	// Bodies is by the index in Requests.
	Bodies map[int]Body
}

// A Body is a response's.
type Body struct {
	Data []byte
	Cut  bool
}

type capture struct {
	page        *page.Page
	began       time.Time
	unsubscribe func()

	mu       sync.Mutex
	captured Captured
	last     time.Time
	indexes  map[int]int // by serial
	fetching int
}

// StartCapture begins to keep the tab's requests, in place of any kept before.
func (m *Monitor) StartCapture(options CaptureOptions) {
	now := time.Now()
	c := &capture{
		page: m.page, began: now, last: now, indexes: map[int]int{},
		captured: Captured{CaptureOptions: options, Began: now, Bodies: map[int]Body{}},
	}
	c.unsubscribe = m.Traffic.Subscribe(m.page, c.onRequest)
	if old := m.swapCapture(c); old != nil {
		old.unsubscribe()
	}
}

// CaptureBegan is when the capture began that has not been stopped, or the zero time.
func (m *Monitor) CaptureBegan() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.capture == nil {
		return time.Time{}
	}
	return m.capture.began
}

// StopCapture ends a capture, which must have begun.
func (m *Monitor) StopCapture(ctx context.Context) Captured {
	c := m.swapCapture(nil)
	_ = m.page.WaitFor(ctx, page.FrameTimeout, c.hasAllBodies) // a body that has not come is left out
	c.unsubscribe()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.endIfDue() {
		c.captured.Ended = time.Now()
	}
	captured := c.captured
	captured.Requests, captured.Bodies = slices.Clone(captured.Requests), maps.Clone(captured.Bodies)
	return captured
}

func (m *Monitor) swapCapture(c *capture) (old *capture) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, m.capture = m.capture, c
	return old
}

func (c *capture) hasAllBodies() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.fetching == 0
}

// endIfDue runs under the lock.
func (c *capture) endIfDue() (ended bool) {
	end, reason := c.began.Add(c.captured.MaxTime), ByMaxTime
	if idle := c.last.Add(c.captured.IdleTimeout); c.captured.IdleTimeout > 0 && idle.Before(end) {
		end, reason = idle, ByIdleTimeout
	}
	if time.Now().After(end) {
		c.captured.Ended, c.captured.EndedBy = end, reason
	}
	return c.captured.EndedBy != 0
}

func (c *capture) onRequest(stage Stage, r Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if stage == DataReceived || c.endIfDue() {
		return
	}
	c.last = time.Now()
	index, isKept := c.indexes[r.serial]
	isStatic := slices.Contains([]string{"Image", "Font", "Stylesheet", "Script", "Media"}, r.Type)
	switch {
	case isKept:
		c.captured.Requests[index] = r
		if stage == Ended && r.Failure == "" && c.captured.MaxBody > 0 {
			c.fetchBody(index, r)
		}
	case stage != Sent, isStatic && !c.captured.Static:
	case len(c.indexes) >= c.captured.MaxRequests:
		c.captured.Full = true
	default:
		c.indexes[r.serial] = len(c.captured.Requests)
		c.captured.Requests = append(c.captured.Requests, r)
	}
}

func (c *capture) fetchBody(index int, r Request) {
	c.fetching++
	protocol.NetworkGetResponseBody{RequestID: r.id}.Then(r.session, func(result protocol.NetworkGetResponseBodyResult, err error) {
		var data []byte
		if err == nil {
			data, err = cdp.Bytes(result.Body, result.Base64Encoded)
		}
		defer c.page.Wake()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.fetching--
		if limit := c.captured.MaxBody; err == nil {
			c.captured.Bodies[index] = Body{slices.Clone(data[:min(len(data), limit)]), len(data) > limit}
		}
	})
}
