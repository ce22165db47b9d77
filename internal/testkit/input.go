package testkit

import (
	"context"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// Shift is that key, among the modifiers of an input event.
const Shift = 8

// Do gives the tab a command whose result does not matter, and waits until it is done.
func (v *View) Do(command protocol.Command) {
	v.chrome.T.Helper()
	v.chrome.check(timeLimited{v.Session}.Call(context.Background(), command.CommandName(), command, nil))
}

// Go takes the tab to an address, as the person would, and waits for its page.
func (v *View) Go(address string) {
	v.chrome.T.Helper()
	v.Do(protocol.PageNavigate{URL: address})
	v.Await(fmt.Sprintf(`location.href.startsWith(%q) && document.readyState === 'complete'`, address))
}

// PointAt moves the person's mouse to the middle of an element, and says where that is.
func (v *View) PointAt(selector string) (x, y float64) {
	v.chrome.T.Helper()
	const centreOf = `(r => [r.x + r.width / 2, r.y + r.height / 2].join(' '))(document.querySelector(%q).getBoundingClientRect())`
	centre := v.Eval(fmt.Sprintf(centreOf, selector))
	_, err := fmt.Sscan(centre, &x, &y)
	v.chrome.check(err)
	v.Do(protocol.InputDispatchMouseEvent{Type: "mouseMoved", X: x, Y: y})
	return x, y
}

// ClickOn clicks an element, as the person would.
func (v *View) ClickOn(selector string, modifiers int) {
	v.chrome.T.Helper()
	x, y := v.PointAt(selector)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		v.Do(protocol.InputDispatchMouseEvent{Type: kind, X: x, Y: y, Button: "left", ClickCount: 1, Modifiers: modifiers})
	}
}

// Press presses a key that types nothing, as the person would.
func (v *View) Press(key string, modifiers int) {
	v.chrome.T.Helper()
	for _, kind := range []string{"rawKeyDown", "keyUp"} {
		v.Do(protocol.InputDispatchKeyEvent{Type: kind, Key: key, Modifiers: modifiers})
	}
}

// Type puts text where the focus is.
func (v *View) Type(text string) {
	v.chrome.T.Helper()
	v.Do(protocol.InputInsertText{Text: text})
}

// AwaitPicker waits until the element picker shows.
func (v *View) AwaitPicker() {
	v.chrome.T.Helper()
	v.Await(`!!document.querySelector(':popover-open')`)
}

// AwaitText waits until the page holds a text, be that in a closed shadow root.
func (v *View) AwaitText(text string) {
	v.chrome.T.Helper()
	Eventually(v.chrome.T, "the page says "+text, func() bool {
		var tree cdp.Raw // searched as text
		whole := protocol.DOMGetDocument{Depth: new(-1), Pierce: true}
		return v.Call(context.Background(), whole.CommandName(), whole, &tree) == nil && strings.Contains(string(tree), text)
	})
}
