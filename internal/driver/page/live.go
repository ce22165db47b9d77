package page

// A person who watches and steers from afar. Anyone may call these methods, whoever's turn it is.

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const (
	frameGap           = 66 * time.Millisecond
	firstFramePatience = 400 * time.Millisecond
	// A page that is busy, or has opened a dialog, takes input only later.
	handPatience = time.Second
)

// A Still is one JPEG of what the tab shows. Its size is the viewport's, in CSS pixels.
type Still struct {
	JPEG          []byte
	Width, Height float64
}

// Film shows the tab's picture now and whenever it changes, until ctx or the tab ends. Pictures that come
// faster than show takes them are dropped, but never the last.
func (p *Page) Film(ctx context.Context, show func(Still)) error {
	session, latest := p.tab.Session, make(chan cdp.Event, 1)
	defer session.Listen(func(event cdp.Event) {
		if event.Method != "Page.screencastFrame" {
			return
		}
		select {
		case <-latest:
		default:
		}
		latest <- cdp.Event{Params: append(cdp.Raw{}, event.Params...)}
	})()
	p.update(func() {
		p.viewers++
		// Only a fresh start brings a picture of a page at rest.
		p.stopScreencast()
		session.Send("Page.startScreencast", cdp.Params{"format": "jpeg", "quality": 70, "maxWidth": 1600, "maxHeight": 1600})
	})
	defer p.update(func() {
		if p.viewers--; p.viewers == 0 {
			p.stopScreencast()
		}
	})
	for zoom, overdue := p.zoom(ctx), time.Tick(firstFramePatience); ; {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-session.Done():
			return p.Ended()
		case <-overdue:
			if still, err := p.still(ctx); err == nil {
				overdue = nil
				show(still)
			}
		case event := <-latest:
			overdue = nil
			frame := cdp.ParamsOf[struct {
				Data     []byte
				Metadata struct{ DeviceWidth, DeviceHeight float64 }
			}](event)
			show(Still{frame.Data, frame.Metadata.DeviceWidth / zoom, frame.Metadata.DeviceHeight / zoom})
			_ = Pause(ctx, frameGap) // the next round checks ctx
		}
	}
}

// still is for a background tab at rest, whose screencast may not begin until something moves.
func (p *Page) still(ctx context.Context) (Still, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*handPatience)
	defer cancel()
	var shot struct{ Data []byte }
	if err := p.tab.Session.Call(ctx, "Page.captureScreenshot", cdp.Params{"format": "jpeg", "quality": 70}, &shot); err != nil {
		return Still{}, err
	}
	var size [2]float64 // with the scroll bars, as the picture is
	err := p.Probe(ctx, Isolated, "function(){return [innerWidth, innerHeight]}", &size)
	return Still{shot.Data, size[0], size[1]}, err
}

// zoom is what a person has set for the site in their own browser.
func (p *Page) zoom(ctx context.Context) float64 {
	var metrics struct{ CSSVisualViewport struct{ Zoom float64 } }
	if p.options.Shared {
		ctx, cancel := context.WithTimeout(ctx, handPatience)
		defer cancel()
		_ = p.tab.Session.Call(ctx, "Page.getLayoutMetrics", nil, &metrics) // most pages have none
	}
	return cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
}

// A Touch is one event of a person's mouse, keyboard or input method.
type Touch struct {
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

// Relay sends a person's input as it is, with no check before or after.
func (p *Page) Relay(ctx context.Context, touches []Touch) error {
	if err := locked(p, p.blocker); err != nil || len(touches) == 0 {
		return err
	}
	patience, cancel := context.WithTimeout(ctx, handPatience)
	defer cancel()
	var last *cdp.Pending
	for _, touch := range touches {
		last = p.tab.Session.Send(touch.command())
		edits := touch.Type == "text" || touch.Type == "keydown" && touch.Key != "Enter"
		if edits && last.Wait(patience, nil) == nil {
			p.maskFocusedPassword(patience)
		}
	}
	if err := last.Wait(patience, nil); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return cmp.Or(p.Ended(), err)
	}
	return nil
}

func (t Touch) command() (string, cdp.Params) {
	// A person at a Mac means by Command what the browser's own system may mean by Control.
	if t.Modifiers&withMeta != 0 && runtime.GOOS != "darwin" {
		t.Modifiers = t.Modifiers&^withMeta | withControl
	}
	switch t.Type {
	case "text":
		return "Input.insertText", cdp.Params{"text": t.Text}
	case "compose":
		end := len([]rune(t.Text))
		return "Input.imeSetComposition", cdp.Params{"text": t.Text, "selectionStart": end, "selectionEnd": end}
	case "keydown", "keyup":
		params := cdp.Params{"type": "keyUp", "key": t.Key, "code": t.Code, "windowsVirtualKeyCode": t.KeyCode, "modifiers": t.Modifiers}
		if t.Type == "keydown" {
			params["type"], params["commands"] = "rawKeyDown", editingCommands(key{code: t.Code}, t.Modifiers)
			if t.Text != "" {
				params["type"], params["text"], params["unmodifiedText"] = "keyDown", t.Text, t.Text
			}
		}
		return "Input.dispatchKeyEvent", params
	}
	kind := map[string]string{"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased", "wheel": "mouseWheel"}[t.Type]
	params := cdp.Params{"type": kind, "x": t.X, "y": t.Y, "button": cmp.Or(t.Button, "none"), "buttons": t.Buttons, "clickCount": t.Count, "modifiers": t.Modifiers}
	if t.Type == "wheel" {
		params["deltaX"], params["deltaY"] = t.DeltaX, t.DeltaY
	}
	if t.Buttons != 0 {
		params["force"] = 0.5
	}
	return "Input.dispatchMouseEvent", params
}

// Browse does what the address bar does, and does not wait for the page.
func (p *Page) Browse(ctx context.Context, address string) error {
	if err := p.options.Traffic.Check(address); err != nil {
		return err
	}
	var answer struct{ ErrorText string }
	if err := p.tab.Session.Call(ctx, "Page.navigate", cdp.Params{"url": address}, &answer); err != nil || answer.ErrorText == "" || answer.ErrorText == "net::ERR_ABORTED" {
		return err
	}
	return errcode.Errorf(errcode.Network, "%s did not load: %s", textfmt.Shorten(redact.Credentials(address), 200), answer.ErrorText)
}

// Step does what the buttons beside it do: -1 is back, 1 forward, and 0 reloads.
func (p *Page) Step(ctx context.Context, by int) error {
	if by == 0 {
		return p.tab.Session.Call(ctx, "Page.reload", nil, nil)
	}
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	if err := p.tab.Session.Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
		return err
	}
	at := history.CurrentIndex + by
	if at < 0 || at >= len(history.Entries) {
		return errcode.Errorf(errcode.NotFound, "the tab's history has no page in that direction")
	}
	return p.tab.Session.Call(ctx, "Page.navigateToHistoryEntry", cdp.Params{"entryId": history.Entries[at].ID}, nil)
}
