package content

import (
	"context"
	"errors"
	"fmt"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

const (
	maxExtractedFrames = 10
	maxExtractedText   = 120_000 // characters of each frame
)

var errNotAllowed = errors.New("that is not a page to read")

// Extracted is what a page says, without its fields, menus and footers.
type Extracted struct{ URL, Title, Text string }

// ExtractScript is an expression for an isolated world, whose value is the [Extracted] of its document.
func ExtractScript() string { return injected.Call(injected.ExtractText, maxExtractedText) }

// ExtractText reads a tab and the frames in its process, as far as allowed lets it. It needs no [page.Page] and
// enables no CDP domain, so it disturbs neither an action that is under way nor a person who is reading.
func ExtractText(ctx context.Context, tab *cdp.Session, allowed func(address string) bool) (Extracted, error) {
	tree, err := protocol.PageGetFrameTree{}.Call(ctx, tab)
	if err != nil {
		return Extracted{}, err
	}
	whole, err := extractFrame(ctx, tab, tree.FrameTree.Frame, allowed)
	if err != nil {
		return Extracted{}, err
	}
	allowedOrInline := func(address string) bool { return address == "about:srcdoc" || allowed(address) }
	queue := tree.FrameTree.ChildFrames
	for i := 0; i < min(len(queue), maxExtractedFrames); i++ {
		if part, err := extractFrame(ctx, tab, queue[i].Frame, allowedOrInline); err == nil { // frames come and go
			whole.Text += "\n" + part.Text
			queue = append(queue, queue[i].ChildFrames...)
		}
	}
	return whole, nil
}

func extractFrame(ctx context.Context, tab *cdp.Session, frame protocol.PageFrame, allowed func(string) bool) (text Extracted, err error) {
	if !allowed(frame.URL) {
		return text, errNotAllowed
	}
	world, err := protocol.PageCreateIsolatedWorld{FrameID: frame.ID, WorldName: page.WorldPrefix + "reader"}.Call(ctx, tab)
	if err != nil {
		return text, err
	}
	answer, err := protocol.RuntimeEvaluate{
		Expression: ExtractScript(), ContextID: world.ExecutionContextID, ReturnByValue: true, Silent: true,
	}.Call(ctx, tab)
	if err != nil {
		return text, err
	}
	if answer.ExceptionDetails != nil {
		return text, fmt.Errorf("deckhand's script failed on this page: %s", page.Thrown(answer.ExceptionDetails))
	}
	// The frame may have moved on since it was listed.
	if err := cdp.Decode(answer.Result.Value, &text); err != nil || !allowed(text.URL) {
		return Extracted{}, errors.Join(err, errNotAllowed)
	}
	return text, nil
}
