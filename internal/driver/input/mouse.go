// Package input turns keys, text and mouse gestures into CDP input events. It checks nothing, and waits for no answer.
package input

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// pressure is what a mouse reports while a button is down, which drawing libraries check.
const pressure = 0.5

// A Mouse knows where the pointer is, and which buttons are down.
type Mouse struct {
	session *cdp.Session

	mu      sync.Mutex
	at      page.Point
	buttons int
}

// NewMouse makes the mouse of a tab.
func NewMouse(session *cdp.Session) *Mouse { return &Mouse{session: session} }

// Position is where the pointer was last sent.
func (m *Mouse) Position() page.Point {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.at
}

// IsDown reports whether any button is.
func (m *Mouse) IsDown() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.buttons != 0
}

// ForgetButtons takes them all for released, with no event.
func (m *Mouse) ForgetButtons() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.buttons = 0
}

// Move sends the pointer to a point.
func (m *Mouse) Move(to page.Point, modifiers Modifiers) *cdp.Pending {
	return m.dispatch("mouseMoved", to, "none", 0, modifiers)
}

// Down presses a button where the pointer is. An empty name is the left one.
func (m *Mouse) Down(button string) *cdp.Pending {
	return m.dispatch("mousePressed", m.Position(), button, 1, 0)
}

// Up releases one.
func (m *Mouse) Up(button string) *cdp.Pending {
	return m.dispatch("mouseReleased", m.Position(), button, 1, 0)
}

// DownWith presses the left button while keys are held.
func (m *Mouse) DownWith(modifiers Modifiers) *cdp.Pending {
	return m.dispatch("mousePressed", m.Position(), "left", 1, modifiers)
}

// UpWith releases it.
func (m *Mouse) UpWith(modifiers Modifiers) *cdp.Pending {
	return m.dispatch("mouseReleased", m.Position(), "left", 1, modifiers)
}

// Wheel turns the wheel where the pointer is.
func (m *Mouse) Wheel(by page.Point) *cdp.Pending {
	at := m.Position()
	return protocol.InputDispatchMouseEvent{Type: "mouseWheel", X: at.X, Y: at.Y, DeltaX: &by.X, DeltaY: &by.Y}.Send(m.session)
}

// Click writes every event at once: the press flushes the move, which alone would wait for an animation frame.
func (m *Mouse) Click(
	ctx context.Context, at page.Point, button string, count int, hold time.Duration, modifiers Modifiers,
) []*cdp.Pending {
	sent := []*cdp.Pending{m.Move(at, modifiers)}
	for n := 1; n <= max(count, 1); n++ {
		sent = append(sent, m.dispatch("mousePressed", at, button, n, modifiers))
		if hold > 0 {
			_ = clock.Sleep(ctx, hold) // the button is released either way
		}
		sent = append(sent, m.dispatch("mouseReleased", at, button, n, modifiers))
	}
	return sent
}

func (m *Mouse) dispatch(kind string, at page.Point, button string, count int, modifiers Modifiers) *cdp.Pending {
	const left, right, middle = 1, 2, 4
	button = cmp.Or(button, "left")
	bit := map[string]int{"left": left, "right": right, "middle": middle}[button]
	m.mu.Lock()
	defer m.mu.Unlock()
	m.at = at
	switch {
	case kind == "mousePressed":
		m.buttons |= bit
	case kind == "mouseReleased":
		m.buttons &^= bit
	case m.buttons&left != 0:
		button = "left"
	}
	event := protocol.InputDispatchMouseEvent{
		Type: kind, X: at.X, Y: at.Y, Button: button, Buttons: m.buttons, ClickCount: count, Modifiers: int(modifiers),
	}
	if m.buttons != 0 {
		event.Force = pressure
	}
	return event.Send(m.session)
}

// DragData is what a native drag carries.
type DragData = protocol.InputDragData

// A DragDispatcher sends one kind of drag event: dragEnter, dragOver, drop or dragCancel.
type DragDispatcher func(kind string) *cdp.Pending

// InterceptDrags has the browser report a native drag, in place of starting the system's own.
func (m *Mouse) InterceptDrags(enabled bool) {
	protocol.InputSetInterceptDrags{Enabled: enabled}.Send(m.session)
}

// InterceptedDrag returns the data of a drag that an event reports, or nil for any other event.
func InterceptedDrag(event cdp.Event) *DragData {
	if event.Method != protocol.EventInputDragIntercepted {
		return nil
	}
	return new(cdp.ParamsOf[protocol.InputDragIntercepted](event).Data)
}

// FileDrag is the data of files that are dragged in from outside.
func FileDrag(paths []string) *DragData {
	const copyLinkOrMove = 1 | 2 | 16
	return &DragData{Items: []protocol.InputDragDataItem{}, Files: paths, DragOperationsMask: copyLinkOrMove}
}

// DragEvents sends a native drag's events to a point.
func (m *Mouse) DragEvents(at page.Point, data *DragData) DragDispatcher {
	return func(kind string) *cdp.Pending {
		return protocol.InputDispatchDragEvent{Type: kind, X: at.X, Y: at.Y, Data: *data}.Send(m.session)
	}
}
