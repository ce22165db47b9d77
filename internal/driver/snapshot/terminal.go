package snapshot

import (
	"context"

	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// xterm.js may draw on a canvas, and leaves no way from its element to its buffer but the closures of its listeners.
// linkTerminal finds the terminal there, and has the element answer an event with the lines on the screen.
const linkTerminal = `function (element, event) {
	const variables = Array.from(this).slice(0, 2).flatMap(scope => Object.values(scope.object));
	const terminal = variables.find(value => value?.element === element && value.buffer?.lines && value.rows);
	if (terminal) element.addEventListener(event, () => {
		const {lines, ydisp} = terminal.buffer;
		let screen = '';
		for (let y = ydisp; y < ydisp + terminal.rows && y < lines.length; y++) {
			screen += (y > ydisp && !lines.get(y).isWrapped ? '\n' : '') + lines.get(y).translateToString(true);
		}
		element.dispatchEvent(new CustomEvent(event + '!', {detail: screen}));
	});
	return !!terminal;
}`

// linkTerminals links those that the last snapshot met, and reports whether it found any. The rest are read from their elements.
func linkTerminals(ctx context.Context, doc *page.Document) (linked bool) {
	defer doc.Release()
	terminals, _ := doc.CallForNodes(ctx, "takeUnlinked") // the next call meets the same failure
	for _, terminal := range terminals {
		found, _ := doc.SearchClosures(ctx, terminal.ID, linkTerminal, injected.TerminalEvent)
		linked = linked || found
	}
	return linked
}
