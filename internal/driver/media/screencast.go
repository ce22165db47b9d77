package media

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	screencastQuality = 70
	frameInterval     = 66 * time.Millisecond
	firstFrameTimeout = 400 * time.Millisecond
	// A screencast costs power, so the one that keeps a tab drawing ends this long after the tab's last use.
	keepAliveTime = 15 * time.Second
)

// A Frame is one JPEG of a screencast. Its size is the viewport's, in CSS pixels.
type Frame struct {
	JPEG          []byte
	Width, Height float64
}

// A screencast is the one that a tab can have. It serves viewers, and also keeps a background tab drawing.
//
// Chrome throttles a tab behind another to about one frame a second unless something records it. Input then waits for
// that frame, and a screenshot may never come. Bringing it to the front would disturb a person, or another session.
type screencast struct {
	page *page.Page

	mu      sync.Mutex
	viewers int
	uses    int
	// keepAlive is set while the screencast runs only to keep the tab drawing.
	keepAlive *time.Timer
}

func newScreencast(p *page.Page) *screencast {
	s := &screencast{page: p}
	p.Observe(page.Hooks{Use: s.onUse, Event: acknowledgeFrame})
	return s
}

func acknowledgeFrame(session *cdp.Session, event cdp.Event) {
	if event.Method == protocol.EventPageScreencastFrame {
		// The acknowledgement has the event's one field that it needs, so the image is not decoded here.
		cdp.ParamsOf[protocol.PageScreencastFrameAck](event).Send(session)
	}
}

func (s *screencast) onUse() (done func()) {
	isHidden := s.page.BrowserTab().MayBeHidden()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uses++
	switch {
	case !isHidden || s.viewers > 0:
	case s.keepAlive != nil:
		s.keepAlive.Reset(keepAliveTime)
	default:
		protocol.PageStartScreencast{Format: "jpeg", Quality: new(1), MaxWidth: 8, MaxHeight: 8, EveryNthFrame: 1000}.Send(s.page.Session())
		s.keepAlive = time.AfterFunc(keepAliveTime, s.stopIfUnused)
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.uses--
	}
}

func (s *screencast) stopIfUnused() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.keepAlive == nil:
	case s.uses > 0:
		s.keepAlive.Reset(keepAliveTime)
	default:
		s.stop()
	}
}

// stop runs under the lock.
func (s *screencast) stop() {
	if s.keepAlive != nil {
		s.keepAlive.Stop()
		s.keepAlive = nil
	}
	protocol.PageStopScreencast{}.Send(s.page.Session())
}

func (s *screencast) addViewer() (remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.viewers++
	s.stop() // only a fresh start brings a frame of a page at rest
	protocol.PageStartScreencast{Format: "jpeg", Quality: new(screencastQuality), MaxWidth: 1600, MaxHeight: 1600}.Send(s.page.Session())
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.viewers--
		if s.viewers == 0 {
			s.stop()
		}
	}
}

// Screencast shows the tab now and whenever it changes, until ctx or the tab ends. Frames that come
// faster than show takes them are dropped, but never the last.
func (c *Camera) Screencast(ctx context.Context, show func(Frame)) error {
	session, latest := c.page.Session(), make(chan cdp.Event, 1)
	defer session.Listen(func(event cdp.Event) {
		if event.Method != protocol.EventPageScreencastFrame {
			return
		}
		select {
		case <-latest:
		default:
		}
		latest <- cdp.Event{Params: slices.Clone(event.Params)}
	})()
	defer c.screencast.addViewer()()
	zoom, overdue := c.zoom(ctx), time.Tick(firstFrameTimeout)
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-session.Done():
			return c.page.Ended()
		case <-overdue:
			if frame, err := c.singleFrame(ctx); err == nil {
				overdue = nil
				show(frame)
			}
		case event := <-latest:
			overdue = nil
			frame := cdp.ParamsOf[protocol.PageScreencastFrame](event)
			show(Frame{frame.Data, frame.Metadata.DeviceWidth / zoom, frame.Metadata.DeviceHeight / zoom})
			_ = clock.Sleep(ctx, frameInterval) // the next round checks ctx
		}
	}
}

// singleFrame is for a background tab at rest, whose screencast may not begin until something moves.
func (c *Camera) singleFrame(ctx context.Context) (Frame, error) {
	ctx, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	jpeg, err := c.ViewportJPEG(ctx, screencastQuality)
	if err != nil {
		return Frame{}, err
	}
	var size [2]float64 // with the scroll bars, as the image is
	err = c.page.MainDocument().Probe(ctx, page.Isolated, "function(){return [innerWidth, innerHeight]}", &size)
	return Frame{jpeg, size[0], size[1]}, err
}

func (c *Camera) zoom(ctx context.Context) float64 {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	layout, _ := c.page.MainDocument().Layout(ctx) // it gives 1 for a page that does not answer
	return layout.Zoom
}
