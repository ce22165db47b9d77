package input

import (
	"cmp"
	"runtime"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// An Event is one event of a person's mouse, keyboard or input method, made elsewhere.
type Event struct {
	Type      string  `json:"type" is:"required" enum:"move,down,up,wheel,keydown,keyup,compose,text"`
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	DeltaX    float64 `json:"delta_x"`
	DeltaY    float64 `json:"delta_y"`
	Button    string  `json:"button" enum:"left,middle,right"`
	Buttons   int     `json:"buttons"`
	Count     int     `json:"count"`
	Modifiers int     `json:"modifiers" help:"the sum of Alt 1, Control 2, Meta 4 and Shift 8"`
	Key       string  `json:"key"`
	Code      string  `json:"code"`
	KeyCode   int     `json:"key_code"`
	Text      string  `json:"text" help:"what a key types, what is being composed, or what is inserted"`
}

// Send sends the event as it is.
func (e Event) Send(session *cdp.Session) *cdp.Pending {
	modifiers := Modifiers(e.Modifiers)
	// A person at a Mac means by Command what the browser's own system may mean by Control.
	if modifiers&Meta != 0 && runtime.GOOS != "darwin" {
		modifiers = modifiers&^Meta | Control
	}
	switch e.Type {
	case "text":
		return protocol.InputInsertText{Text: e.Text}.Send(session)
	case "compose":
		end := utf8.RuneCountInString(e.Text)
		return protocol.InputIMESetComposition{Text: e.Text, SelectionStart: end, SelectionEnd: end}.Send(session)
	case "keydown", "keyup":
		return e.keyEvent(modifiers).Send(session)
	}
	return e.mouseEvent(modifiers).Send(session)
}

func (e Event) keyEvent(modifiers Modifiers) protocol.InputDispatchKeyEvent {
	event := protocol.InputDispatchKeyEvent{
		Type: "keyUp", Key: e.Key, Code: e.Code, WindowsVirtualKeyCode: e.KeyCode, Modifiers: int(modifiers),
	}
	if e.Type == "keydown" {
		event.Type, event.Commands = "rawKeyDown", editingCommands(e.Code, modifiers)
		if e.Text != "" {
			event.Type, event.Text, event.UnmodifiedText = "keyDown", e.Text, e.Text
		}
	}
	return event
}

func (e Event) mouseEvent(modifiers Modifiers) protocol.InputDispatchMouseEvent {
	event := protocol.InputDispatchMouseEvent{
		Type: map[string]string{"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased", "wheel": "mouseWheel"}[e.Type],
		X:    e.X, Y: e.Y, Button: cmp.Or(e.Button, "none"), Buttons: e.Buttons, ClickCount: e.Count, Modifiers: int(modifiers),
	}
	if e.Type == "wheel" {
		event.DeltaX, event.DeltaY = &e.DeltaX, &e.DeltaY
	}
	if e.Buttons != 0 {
		event.Force = pressure
	}
	return event
}
