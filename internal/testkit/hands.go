package testkit

import (
	"context"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// Shift is that key, among the modifiers of an input event.
const Shift = 8

func (v *View) input(method string, params cdp.Params) {
	v.chrome.T.Helper()
	v.chrome.check(v.Call(context.Background(), method, params, nil))
}

// Go takes the tab to an address, as the person would, and waits for its page.
func (v *View) Go(address string) {
	v.chrome.T.Helper()
	v.input("Page.navigate", cdp.Params{"url": address})
	v.Await(fmt.Sprintf(`location.href.startsWith(%q) && document.readyState === 'complete'`, address))
}

// PointAt moves the person's mouse to the middle of an element, and says where that is.
func (v *View) PointAt(selector string) (x, y float64) {
	v.chrome.T.Helper()
	centre := v.Eval(fmt.Sprintf(`(r => [r.x + r.width / 2, r.y + r.height / 2].join(' '))(document.querySelector(%q).getBoundingClientRect())`, selector))
	_, err := fmt.Sscan(centre, &x, &y)
	v.chrome.check(err)
	v.input("Input.dispatchMouseEvent", cdp.Params{"type": "mouseMoved", "x": x, "y": y})
	return x, y
}

// ClickOn clicks an element, as the person would.
func (v *View) ClickOn(selector string, modifiers int) {
	v.chrome.T.Helper()
	x, y := v.PointAt(selector)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		v.input("Input.dispatchMouseEvent", cdp.Params{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "modifiers": modifiers})
	}
}

// Press presses a key that types nothing, as the person would.
func (v *View) Press(key string, modifiers int) {
	v.chrome.T.Helper()
	for _, kind := range []string{"rawKeyDown", "keyUp"} {
		v.input("Input.dispatchKeyEvent", cdp.Params{"type": kind, "key": key, "modifiers": modifiers})
	}
}

// Type puts text where the focus is.
func (v *View) Type(text string) {
	v.chrome.T.Helper()
	v.input("Input.insertText", cdp.Params{"text": text})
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
		var tree cdp.Raw
		return v.Call(context.Background(), "DOM.getDocument", cdp.Params{"depth": -1, "pierce": true}, &tree) == nil && strings.Contains(string(tree), text)
	})
}
