package page

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

const (
	mostSkimmedFrames = 10
	longestSkim       = 120_000 // characters of each frame
	// A page that was parsed this long ago counts as loaded, whatever it still waits for.
	loadPatience = 5 * time.Second
)

// Skimmed is what a page says, without its fields, menus and footers.
type Skimmed struct{ URL, Title, Text string }

// SkimScript is an expression for an isolated world, whose value is a [Skimmed] of its document.
func SkimScript() string {
	return injected.Call(injected.ExtractText, longestSkim)
}

// Load names the tab's current document, and says whether that has loaded. Anyone may call it.
func (p *Page) Load() (name string, loaded bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	d := p.main.doc
	return d.loader, d.loaded || !d.parsed.IsZero() && time.Since(d.parsed) > loadPatience
}

// Skim reads a tab and the frames in its process, as far as allowed lets it. It needs no [Page] and
// turns nothing on, so it disturbs neither an action that is under way nor a person who is reading.
func Skim(ctx context.Context, tab *cdp.Session, allowed func(address string) bool) (Skimmed, error) {
	var answer struct{ FrameTree frameTree }
	if err := tab.Call(ctx, "Page.getFrameTree", nil, &answer); err != nil {
		return Skimmed{}, err
	}
	whole, err := skimFrame(ctx, tab, answer.FrameTree.Frame, allowed)
	if err != nil {
		return Skimmed{}, err
	}
	orInline := func(address string) bool { return address == "about:srcdoc" || allowed(address) }
	for queue, count := answer.FrameTree.ChildFrames, 0; len(queue) > 0 && count < mostSkimmedFrames; queue, count = queue[1:], count+1 {
		if part, err := skimFrame(ctx, tab, queue[0].Frame, orInline); err == nil { // frames come and go
			whole.Text, queue = whole.Text+"\n"+part.Text, append(queue, queue[0].ChildFrames...)
		}
	}
	return whole, nil
}

var errNotSkimmed = errors.New("that is not a page to read")

func skimFrame(ctx context.Context, tab *cdp.Session, frame frameInfo, allowed func(string) bool) (skimmed Skimmed, err error) {
	if !allowed(frame.URL) {
		return skimmed, errNotSkimmed
	}
	var world struct{ ExecutionContextID int }
	if err := tab.Call(ctx, "Page.createIsolatedWorld", cdp.Params{"frameId": frame.ID, "worldName": worldName + "reader"}, &world); err != nil {
		return skimmed, err
	}
	var answer evaluation
	if err := tab.Call(ctx, "Runtime.evaluate", cdp.Params{
		"expression": SkimScript(), "contextId": world.ExecutionContextID, "returnByValue": true, "silent": true,
	}, &answer); err != nil {
		return skimmed, err
	}
	if answer.ExceptionDetails != nil {
		return skimmed, fmt.Errorf("deckhand's script failed on this page: %s", answer.ExceptionDetails)
	}
	// The frame may have moved on since it was listed.
	if err := cdp.Decode(answer.Result.Value, &skimmed); err != nil || !allowed(skimmed.URL) {
		return Skimmed{}, errors.Join(err, errNotSkimmed)
	}
	return skimmed, nil
}
