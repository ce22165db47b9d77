package page

// A tab behind another draws about one frame a second unless something records it. Input then waits for
// that frame, and a screenshot may never come. Bringing it to the front would disturb a person, or another session.

import (
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Recording costs power, so it ends this long after the tab's last use.
const drawingLinger = 15 * time.Second

// keepDrawing records the tab at a tiny size, unless a viewer's screencast serves already. It runs under the lock.
func (p *Page) keepDrawing() {
	switch {
	case p.viewers > 0:
	case p.drawing != nil:
		p.drawing.Reset(drawingLinger)
	default:
		p.tab.Session.Send("Page.startScreencast", cdp.Params{"format": "jpeg", "quality": 1, "maxWidth": 8, "maxHeight": 8, "everyNthFrame": 1000})
		p.drawing = time.AfterFunc(drawingLinger, p.restIfUnused)
	}
}

func (p *Page) restIfUnused() {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.drawing == nil:
	case len(p.guards) > 0:
		p.drawing.Reset(drawingLinger)
	default:
		p.stopScreencast()
	}
}

// stopScreencast ends the tab's one screencast, whoever began it. It runs under the lock.
func (p *Page) stopScreencast() {
	if p.drawing != nil {
		p.drawing.Stop()
		p.drawing = nil
	}
	p.tab.Session.Send("Page.stopScreencast", nil)
}
