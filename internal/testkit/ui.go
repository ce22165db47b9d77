package testkit

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// ScreenshotsVariable names a folder for the pictures that [UI.Inspect] takes. Without it, none are taken.
const ScreenshotsVariable = "DECKHAND_TEST_SCREENSHOTS"

// A UI is the web application as a person uses it. Its methods name an element by its label or its
// text, or by CSS after "css=". They wait for it, and send trusted input.
type UI struct{ *View }

// UI opens the application in a tab, by the link that `deckhand ui` prints.
func (c *Chrome) UI() UI {
	c.T.Helper()
	return opened(c.Open(c.user.Run("ui", "--print-url")))
}

// SidePanel opens the application in the browser's real side panel.
func (c *Chrome) SidePanel() UI {
	c.T.Helper()
	// Only a page of the extension can open it, and only on a gesture.
	opener := c.Open(relay.Origin + "ui/index.html#/settings")
	opener.Eval(`chrome.windows.getCurrent().then(({id}) => chrome.sidePanel.open({windowId: id}))`)
	panel := c.Find(relay.Origin + "ui/index.html")
	opener.Close()
	return opened(panel)
}

func opened(view *View) UI {
	view.chrome.T.Helper()
	ui := UI{view}
	ui.Do(protocol.EmulationSetFocusEmulationEnabled{Enabled: true})
	ui.Await(`document.querySelector('main .view') !== null`)
	return ui
}

// until shows what the page said, should the wait fail.
func (u UI) until(what, expression string) (value string) {
	u.chrome.T.Helper()
	defer func() {
		if value == "" {
			text, _ := u.evaluate(`document.body.innerText`)
			u.chrome.T.Logf("the page says:\n%s", text)
			u.keepPicture("failed-" + filepath.Base(u.chrome.T.Name()))
		}
	}()
	Eventually(u.chrome.T, what, func() bool {
		value, _ = u.evaluate("(" + expression + ") || ''") // a page that is still on its way throws
		return value != ""
	})
	return value
}

// Await is [View.Await], but shows what the page said if it gives up.
func (u UI) Await(expression string) {
	u.chrome.T.Helper()
	u.until(expression, "String(await ("+expression+")) === 'true'")
}

func literal(text string) string {
	quoted, _ := json.Marshal(text) // a string
	return string(quoted)
}

const findElement = `(name => {
	const root = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document;
	const names = e => [e.ariaLabel, e.labels?.[0]?.innerText.split('\n')[0], e.innerText?.split('\n')[0], e.innerText]
		.map(text => text?.trim());
	const found = name.startsWith('css=') ? [...root.querySelectorAll(name.slice(4))]
		: name.startsWith('field=') ? [...root.querySelectorAll('input, textarea')].filter(e => names(e).includes(name.slice(6)))
		: [...root.querySelectorAll('a, button, input, select, textarea, summary, [role], [tabindex]')]
			.filter(e => names(e).includes(name));
	return found.find(e => e.checkVisibility() && !e.disabled && e.ariaBusy !== 'true');
})`

// A Point is a place in the viewport.
type Point struct{ X, Y float64 }

// Place waits until an element stands still and uncovered, and returns its middle.
func (u UI) Place(name string) (middle Point) {
	u.chrome.T.Helper()
	found := u.until(name+" can be clicked", `await (async e => {
		e.scrollIntoView({block: 'nearest'});
		const middle = () => { const box = e.getBoundingClientRect(); return {X: box.x + box.width / 2, Y: box.y + box.height / 2}; };
		const before = JSON.stringify(middle());
		await new Promise(requestAnimationFrame);
		return before === JSON.stringify(middle()) && e.contains(document.elementFromPoint(middle().X, middle().Y)) && before;
	})(`+findElement+`(`+literal(name)+`))`)
	u.chrome.check(json.Unmarshal([]byte(found), &middle))
	return middle
}

// Mouse sends one event of the left button: mousePressed, mouseMoved with it held, or mouseReleased.
func (u UI) Mouse(kind string, at Point) {
	u.chrome.T.Helper()
	u.Do(protocol.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, Button: "left", ClickCount: 1})
}

// ClickAt clicks a place.
func (u UI) ClickAt(at Point) {
	u.chrome.T.Helper()
	u.Mouse("mousePressed", at)
	u.Mouse("mouseReleased", at)
}

// Click clicks an element.
func (u UI) Click(name string) {
	u.chrome.T.Helper()
	u.ClickAt(u.Place(name))
}

// DoubleClick sends the second click only once `between` has returned, as it comes after the page has answered the first.
func (u UI) DoubleClick(name string, between func()) {
	u.chrome.T.Helper()
	at := u.Place(name)
	u.ClickAt(at)
	between()
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		u.Do(protocol.InputDispatchMouseEvent{Type: kind, X: at.X, Y: at.Y, Button: "left", ClickCount: 2})
	}
}

// Drag moves the mouse from one place to another with its button held.
func (u UI) Drag(from, to Point) {
	u.chrome.T.Helper()
	u.Mouse("mousePressed", from)
	for _, part := range []float64{0.2, 0.6, 1} {
		u.Mouse("mouseMoved", Point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part})
	}
	u.Mouse("mouseReleased", to)
}

// Fill replaces a field's text.
func (u UI) Fill(name, text string) {
	u.chrome.T.Helper()
	if !strings.HasPrefix(name, "css=") {
		name = "field=" + name
	}
	u.Click(name)
	u.Eval(`document.activeElement.select()`)
	u.Do(protocol.InputInsertText{Text: text})
}

// Upload gives a file input a file.
func (u UI) Upload(name, path string) {
	u.chrome.T.Helper()
	u.Place(name)
	find := protocol.RuntimeEvaluate{Expression: findElement + "(" + literal(name) + ")"}
	input, err := find.Call(context.Background(), timeLimited{u.Session})
	u.chrome.check(err)
	u.Do(protocol.DOMSetFileInputFiles{ObjectID: input.Result.ObjectID, Files: []string{path}})
}

// Dismiss closes the notices.
func (u UI) Dismiss() {
	u.chrome.T.Helper()
	u.Eval(`document.querySelectorAll('.notices button').forEach(button => button.click())`)
}

// Choose picks the option of a select that has this text or value.
func (u UI) Choose(name, option string) {
	u.chrome.T.Helper()
	u.until(name+" offers "+option, `((e, wanted) => {
		[...e.options].find(o => o.text === wanted || o.value === wanted).selected = true;
		return e.dispatchEvent(new Event('change', {bubbles: true}));
	})(`+findElement+`(`+literal(name)+`), `+literal(option)+`)`)
}

// Press presses a key, such as "a", "Enter" or "Control+z".
func (u UI) Press(chord string) {
	u.chrome.T.Helper()
	parts := strings.Split(chord, "+")
	key, modifiers := parts[len(parts)-1], 0
	for _, held := range parts[:len(parts)-1] {
		modifiers |= map[string]int{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}[held]
	}
	code, text := key, map[string]string{"Enter": "\r"}[key]
	number := map[string]int{"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "Delete": 46}[key]
	if upper := strings.ToUpper(key); len(key) == 1 {
		code, number, text = "Key"+upper, int(upper[0]), key
	}
	if modifiers&^8 != 0 {
		text = ""
	}
	for _, kind := range []string{"keyDown", "keyUp"} {
		u.Do(protocol.InputDispatchKeyEvent{
			Type: kind, Key: key, Code: code, WindowsVirtualKeyCode: number, Text: text, Modifiers: modifiers,
		})
	}
}

// Sees waits until the page shows each text.
func (u UI) Sees(texts ...string) {
	u.chrome.T.Helper()
	for _, text := range texts {
		u.until("the page shows "+text, `document.body.innerText.includes(`+literal(text)+`)`)
	}
}

// Reload returns once the new page is connected.
func (u UI) Reload() {
	u.chrome.T.Helper()
	u.Eval(`(globalThis.isOld = true, location.reload())`)
	u.Await(`!globalThis.isOld && document.querySelector('main .view') !== null`)
}

// Text is all that the page shows.
func (u UI) Text() string {
	u.chrome.T.Helper()
	return u.Eval(`document.body.innerText`)
}

// Value is what a field holds.
func (u UI) Value(name string) string {
	u.chrome.T.Helper()
	u.Place("field=" + name)
	return u.Eval(findElement + "(" + literal("field="+name) + ").value")
}

// Inspect fails the test if axe-core finds anything serious or the view is wider than the window, in either
// theme, wide or at 360 px. It needs `npm ci`.
func (u UI) Inspect(name string) {
	t := u.chrome.T
	t.Helper()
	if u.Eval(`typeof axe`) == "undefined" {
		u.Do(protocol.RuntimeEvaluate{Expression: u.axeSource()})
	}
	for _, variant := range []struct {
		theme string
		width int
		axe   bool // each theme and each width once
	}{{"light", 1280, true}, {"dark", 1280, false}, {"light", 360, false}, {"dark", 360, true}} {
		folder, label := os.Getenv(ScreenshotsVariable), fmt.Sprintf("%s-%s-%d", name, variant.theme, variant.width)
		if !variant.axe && folder == "" {
			continue
		}
		u.Do(protocol.EmulationSetDeviceMetricsOverride{Width: variant.width, Height: 760, DeviceScaleFactor: 1, Mobile: false})
		u.Do(protocol.EmulationSetEmulatedMedia{Features: []protocol.EmulationMediaFeature{
			{Name: "prefers-color-scheme", Value: variant.theme}, {Name: "prefers-reduced-motion", Value: "reduce"},
		}})
		u.Eval(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))`)
		u.keepPicture(label)
		const overflows = `[document.documentElement, ...document.querySelectorAll('.view, dialog')]
			.some(e => e.scrollWidth > e.clientWidth)`
		if u.Eval(overflows) == "true" {
			t.Errorf("%s is wider than the window", label)
		}
		if variant.axe {
			if found := u.Eval(seriousViolations); found != "" {
				t.Errorf("axe-core on %s:\n%s", label, found)
			}
		}
	}
	u.Do(protocol.EmulationClearDeviceMetricsOverride{})
	u.Do(protocol.EmulationSetEmulatedMedia{})
}

func (u UI) keepPicture(name string) {
	if folder := os.Getenv(ScreenshotsVariable); folder != "" {
		shot, err := protocol.PageCaptureScreenshot{}.Call(context.Background(), timeLimited{u.Session})
		u.chrome.check(err)
		u.chrome.check(os.WriteFile(filepath.Join(folder, name+".png"), shot.Data, 0o600))
	}
}

const seriousViolations = `axe.run({resultTypes: ['violations'], preload: false}).then(({violations}) => violations
	.filter(v => ['serious', 'critical'].includes(v.impact))
	.flatMap(v => v.nodes.map(n => v.id + ': ' + n.html + '\n' + n.failureSummary)).join('\n'))`

func (u UI) axeSource() string {
	u.chrome.T.Helper()
	dir, err := os.Getwd()
	u.chrome.check(err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if source, err := os.ReadFile(filepath.Join(dir, "node_modules", "axe-core", "axe.min.js")); err == nil {
			return string(source)
		}
	}
	u.chrome.T.Fatal("axe-core is not installed; run npm ci")
	return ""
}
